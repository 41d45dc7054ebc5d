"""The objective `U(S) - l(S)`, and the one gain computation that every solver shares.

U(S) = weight of the terms in S + diversity * logdet(I + Z_S Z_S^T) + each group's best relevance in S
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from submax.jit import Bools, Doubles, Floats, Ints, index, kernel, step
from submax.linear import dot, multiply
from submax.ragged import Ragged, row


class Objective(NamedTuple):
    """A utility and its prices, over units `0..n-1`."""

    terms: Ragged  # by unit, with none twice
    term_weights: Doubles
    vectors: Floats
    diversity: float
    relevance: Doubles
    groups: Ints  # each below n
    prices: Doubles


class State(NamedTuple):
    """All that a gain needs to know of the set S."""

    chosen: Bools
    uncovered: Doubles  # a term's weight, or 0 once S has it
    inverse: Floats  # M = (I + Z_S^T Z_S)^-1, which is d x d whatever the size of S
    group_best: Doubles
    scratch: Floats


@lru_cache(maxsize=4)
def _identity(d: int) -> Floats:
    return np.eye(d, dtype=np.float32)


def state_of(objective: Objective, units: Ints) -> State:
    """The state of the set `units`."""
    n, d = objective.vectors.shape
    state = State(
        np.zeros(n, np.bool_),
        objective.term_weights.copy(),
        _identity(d).copy(),
        np.zeros(n),
        np.empty(d, np.float32),
    )
    if len(units):
        _add_all(objective, state, units)
    return state


@step
def coverage_gain(objective: Objective, state: State, unit: int) -> float:
    total = 0.0
    for term in row(objective.terms, unit):
        total += state.uncovered[term]
    return total


@step
def _project(state: State, z: Floats) -> float:
    """Put M z in the scratch row, and return z^T M z."""
    multiply(state.inverse, z, state.scratch)
    return max(float(dot(state.scratch, z)), 0.0)


@step
def diversity_gain(objective: Objective, state: State, unit: int) -> float:
    # By the matrix determinant lemma, logdet grows by log(1 + z^T M z).
    return objective.diversity * math.log1p(_project(state, objective.vectors[unit]))


@step
def relevance_gain(objective: Objective, state: State, unit: int) -> float:
    return max(float(objective.relevance[unit] - state.group_best[objective.groups[unit]]), 0.0)


@step
def gain(objective: Objective, state: State, unit: int) -> float:
    """U(unit | S)."""
    return (
        coverage_gain(objective, state, unit)
        + diversity_gain(objective, state, unit)
        + relevance_gain(objective, state, unit)
    )


@step
def add(objective: Objective, state: State, unit: int) -> None:
    """Add a unit to S."""
    state.chosen[unit] = True
    for term in row(objective.terms, unit):
        state.uncovered[term] = 0.0
    group = objective.groups[unit]
    state.group_best[group] = max(state.group_best[group], objective.relevance[unit])
    # Sherman-Morrison: M -= (M z)(M z)^T / (1 + z^T M z)
    shrink = np.float32(1 / (1 + _project(state, objective.vectors[unit])))
    projected = state.scratch
    for i in range(len(projected)):
        line, scale = state.inverse[i], shrink * projected[i]
        for j in range(len(projected)):
            line[j] -= scale * projected[j]


@kernel
def _add_all(objective: Objective, state: State, units: Ints) -> None:
    for unit in units:
        add(objective, state, index(unit))


def itemise(objective: Objective, units: Ints, added: int) -> Doubles:
    """The coverage, diversity and relevance gain of each unit, while the first `added` join S in turn."""
    gains = np.zeros((len(objective.prices), 3))
    _itemise(objective, state_of(objective, units[:0]), units, added, gains)
    return gains


@kernel
def _itemise(objective: Objective, state: State, units: Ints, added: int, gains: Doubles) -> None:
    for k in range(len(units)):
        unit = index(units[k])
        gains[unit, 0] = coverage_gain(objective, state, unit)
        gains[unit, 1] = diversity_gain(objective, state, unit)
        gains[unit, 2] = relevance_gain(objective, state, unit)
        if k < added:
            add(objective, state, unit)
