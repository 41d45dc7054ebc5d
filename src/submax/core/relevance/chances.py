"""From logits to chances, which can be summed."""

import math

import numpy as np

from submax.core.features.shape import Shape
from submax.core.jit import Bools, Doubles, FloatRows, Floats, builder, step
from submax.core.units.pieces import Pieces

ANTECEDENT_SHARE = 0.3


@step
def highest(logits: Floats, units: Bools) -> np.float32:
    """The highest value that a unit has."""
    top = np.float32(-np.inf)
    for piece in range(len(logits)):
        top = logits[piece] if units[piece] and logits[piece] > top else top
    return top


@builder
def softmax(logits: Floats, units: Bools, pieces: Pieces) -> Doubles:
    """The chances of the units, once each has had its boost."""
    chances, top, total = np.zeros(len(logits), np.float64), highest(logits, units), 0.0
    for piece in range(len(logits)):
        if units[piece]:
            chances[piece] = math.exp(max(logits[piece] - top + pieces[piece].boost, np.float32(-30)))
            total += chances[piece]
    for piece in range(len(logits)):
        chances[piece] /= total
    return chances


@step
def share_with_antecedents(shapes: FloatRows, units: Bools, chances: Doubles) -> None:
    """No submodular function can reward a pair, so "He left." shares with the sentence that says who."""
    for piece in range(len(chances) - 1):
        if units[piece] and shapes[Shape.ANAPHOR, piece + 1]:
            chances[piece] = max(chances[piece], ANTECEDENT_SHARE * chances[piece + 1])
