"""The three small networks that turn signals into logits. `benchmarks/fit` fits their weights."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, Floats, builder, constant, empty, step
from submax.core.linear import copy, multiply, padded, rectified_dot
from submax.core.relevance.signals import Signals


class Network(NamedTuple):
    """logit = linear . x + output . max(0, hidden x + biases), for the first signals x of a record."""

    linear: Floats
    hidden: Floats
    biases: Floats
    output: Floats


class Layers(NamedTuple):
    """The same, less a constant: logit = output . max(x @ weights, floors)."""

    weights: Floats
    floors: Floats
    output: Floats


class Networks(NamedTuple):
    direct: Layers
    linked: Layers
    central: Layers


def as_layers(network: Network) -> Layers:
    """The linear part is one more hidden unit, which has no floor."""
    linear, hidden, biases, output = (np.array(part, np.float32) for part in network)
    weights = np.vstack((linear, hidden)).T
    assert len(weights) % 2 == 0, "`multiply` takes signals in pairs"
    return Layers(padded(weights), padded(np.append(-np.inf, -biases)), padded(np.append(1, output)))


@constant
@cache
def networks() -> Networks:
    stored = json.loads(files("submax.core.relevance").joinpath("networks.json").read_bytes())
    return Networks(**{name: as_layers(Network(**parts)) for name, parts in stored.items()})


@builder
def judge(layers: Layers, signals: Signals, units: Bools) -> Floats:
    """Each piece's logit, which is minus infinity unless it is a unit."""
    logits = empty(len(units), np.float32)
    weights = empty(layers.weights.shape, np.float32)  # aligned, as a constant is not
    for signal in range(len(weights)):
        copy(weights[signal], layers.weights[signal])
    _judge(
        Layers(weights, layers.floors, layers.output),
        signals.view(np.float32),
        units,
        empty(len(layers.output), np.float32),
        logits,
    )
    return logits


@step
def _judge(layers: Layers, signals: Floats, units: Bools, hidden: Floats, logits: Floats) -> None:
    width = len(signals) // len(units)
    for piece in range(len(units)):
        logits[piece] = -np.inf
        if units[piece]:
            multiply(signals[piece * width :], layers.weights, hidden)
            logits[piece] = rectified_dot(layers.output, hidden, layers.floors)
