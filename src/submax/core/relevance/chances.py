"""From logits to chances, which can be summed."""

import math

import numpy as np

from submax.core.jit import Bools, Doubles, Floats, kernel, step
from submax.core.relevance.signals import CentralSignals, Signals
from submax.core.units.pieces import Pieces

ANTECEDENT_SHARE = 0.3


@step
def highest(logits: Floats) -> np.float32:
    top = np.float32(-np.inf)
    for logit in logits:
        top = max(top, logit)
    return top


@kernel
def softmax(logits: Floats, pieces: Pieces) -> Doubles:
    """The chances, once each piece has had its boost."""
    chances, top, total = np.empty(len(logits), np.float64), highest(logits), 0.0
    for piece in range(len(logits)):
        chances[piece] = math.exp(float(logits[piece] - top + pieces[piece].boost))
        total += chances[piece]
    for piece in range(len(logits)):
        chances[piece] /= total
    return chances


@step
def share_with_antecedents(signals: Signals | CentralSignals, units: Bools, chances: Doubles) -> None:
    """No submodular function can reward a pair, so "He left." shares with the sentence that says who."""
    for piece in range(len(chances) - 1):
        if units[piece] and signals[piece + 1].anaphor:
            chances[piece] = max(chances[piece], ANTECEDENT_SHARE * chances[piece + 1])
