"""The three small networks that turn signals into logits. `benchmarks/fit.py` fits their weights."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from submax.jit import Bools, Floats, kernel
from submax.linear import dot
from submax.relevance.signals import Signals


class Network(NamedTuple):
    """logit = linear . x + output . max(0, hidden x + biases), for the first signals x of a record."""

    linear: Floats
    hidden: Floats
    biases: Floats
    output: Floats


@cache
def networks() -> dict[str, Network]:
    stored = json.loads(files("submax.relevance").joinpath("networks.json").read_bytes())
    return {
        name: Network(*(np.array(parts[field], np.float32) for field in Network._fields))
        for name, parts in stored.items()
    }


def as_matrix(signals: Signals) -> Floats:
    return signals.view(np.float32).reshape(len(signals), -1)


def judge(network: Network, signals: Signals, units: Bools) -> Floats:
    """Each piece's logit, which is minus infinity unless it is a unit."""
    logits = np.empty(len(signals), np.float32)
    _judge(network, as_matrix(signals), units, logits)
    return logits


@kernel
def _judge(network: Network, signals: Floats, units: Bools, logits: Floats) -> None:
    for piece in range(len(logits)):
        logit = dot(network.linear, signals[piece])
        for h in range(len(network.biases)):
            logit += network.output[h] * max(
                dot(network.hidden[h], signals[piece]) + network.biases[h], np.float32(0)
            )
        logits[piece] = logit if units[piece] else -np.inf
