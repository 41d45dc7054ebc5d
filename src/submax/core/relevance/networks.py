"""The small networks that turn signals into logits. `benchmarks/fit` fits their weights."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, FloatRows, Floats, builder, step
from submax.core.linear import dot
from submax.errors import ModelError


class Network(NamedTuple):
    """logit = linear . x + output . max(0, hidden x + biases), for the first signals x of a record."""

    linear: Floats
    hidden: FloatRows
    biases: Floats
    output: Floats


@cache
def network(name: str, signals: tuple[str, ...]) -> Network:
    """The stored network, which must have been fitted to these signals."""
    stored = json.loads(files(__package__).joinpath("networks.json").read_bytes())[name]
    if tuple(stored.pop("signals")) != signals:
        raise ModelError(f"the {name} network was fitted to other signals: run `python -m benchmarks.fit`")
    return Network(**{part: np.array(values, np.float32) for part, values in stored.items()})


@builder
def logits_of(network: Network, signals: Floats, units: Bools) -> Floats:
    """Each piece's logit, which is minus infinity unless it is a unit."""
    logits = np.empty(len(units), np.float32)
    _apply(network, signals, units, logits)
    return logits


@step
def _apply(network: Network, signals: Floats, units: Bools, logits: Floats) -> None:
    width = len(signals) // len(units)
    for piece in range(len(units)):
        logits[piece] = -np.inf
        if units[piece]:
            x = signals[piece * width :]
            logit = dot(network.linear, x)
            for k in range(len(network.output)):
                logit += network.output[k] * max(dot(network.hidden[k], x) + network.biases[k], np.float32(0))
            logits[piece] = logit
