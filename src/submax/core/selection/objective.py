"""The objective `U(S) - l(S)`, and the one gain computation that every solver shares.

U(S) = weight of the terms in S + diversity * logdet(I + Z_S Z_S^T) + each group's best relevance in S
"""

import math
from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, DoubleRows, Doubles, FloatRows, Floats, Ints, builder, kernel, step
from submax.core.linear import add_scaled, copy, dot, multiply
from submax.core.ragged import Ragged, row


class Objective(NamedTuple):
    """A utility and its prices, over units `0..n-1`."""

    terms: Ragged  # by unit, with none twice
    term_weights: Doubles
    vectors: FloatRows
    diversity: float
    relevance: Doubles
    groups: Ints  # each below n
    prices: Doubles


class State(NamedTuple):
    """All that a gain needs to know of the set S."""

    chosen: Bools
    size: Ints  # one cell
    uncovered: Doubles  # a term's weight, or 0 once S has it
    inverse: FloatRows  # M = (I + Z_S^T Z_S)^-1, which is d x d whatever the size of S
    group_best: Doubles
    scratch: Floats


@builder
def state_of(objective: Objective, units: Ints) -> State:
    """The state of the set `units`."""
    n, d = objective.vectors.shape
    state = State(
        chosen=np.zeros(n, np.bool_),
        size=np.zeros(1, np.int32),
        uncovered=np.empty(len(objective.term_weights), np.float64),
        inverse=np.zeros((d, d), np.float32),
        group_best=np.zeros(n, np.float64),
        scratch=np.empty(d, np.float32),
    )
    _start(objective, state, units)
    return state


@step
def _start(objective: Objective, state: State, units: Ints) -> None:
    for term in range(len(state.uncovered)):
        state.uncovered[term] = objective.term_weights[term]
    for i in range(len(state.inverse)):
        state.inverse[i, i] = 1
    for unit in units:
        add(objective, state, unit)


@step
def coverage_gain(objective: Objective, state: State, unit: int) -> float:
    total = 0.0
    for term in row(objective.terms, unit):
        total += state.uncovered[term]
    return total


@step
def _project(state: State, z: Floats) -> float:
    """Put M z in the scratch row, and return z^T M z."""
    if state.size[0]:
        multiply(state.inverse, z, state.scratch)
    else:
        copy(state.scratch, z)
    return max(float(dot(state.scratch, z)), 0.0)


@step
def diversity_gain(objective: Objective, state: State, unit: int) -> float:
    # By the matrix determinant lemma, logdet grows by log(1 + z^T M z).
    if not len(state.scratch):
        return 0.0
    return objective.diversity * math.log(1 + _project(state, objective.vectors[unit]))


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
def cover(objective: Objective, state: State, unit: int) -> None:
    """Add a unit to S in all but `state.inverse`, which takes most of the time."""
    state.chosen[unit] = True
    state.size[0] += 1
    for term in row(objective.terms, unit):
        state.uncovered[term] = 0.0
    group = objective.groups[unit]
    state.group_best[group] = max(state.group_best[group], objective.relevance[unit])


@step
def add(objective: Objective, state: State, unit: int) -> None:
    """Add a unit to S. By Sherman-Morrison, M -= (M z)(M z)^T / (1 + z^T M z)."""
    shrink = np.float32(1 / (1 + _project(state, objective.vectors[unit])))
    for i in range(len(state.scratch)):
        add_scaled(state.inverse[i], -shrink * state.scratch[i], state.scratch)
    cover(objective, state, unit)


@kernel
def itemise(objective: Objective, units: Ints, added: int) -> DoubleRows:
    """The coverage, diversity and relevance gain of each unit, while the first `added` join S in turn."""
    gains = np.zeros((len(objective.prices), 3), np.float64)
    _itemise(objective, state_of(objective, units[:0]), units, added, gains)
    return gains


@step
def _itemise(objective: Objective, state: State, units: Ints, added: int, gains: DoubleRows) -> None:
    for k in range(len(units)):
        unit = units[k]
        gains[unit, 0] = coverage_gain(objective, state, unit)
        gains[unit, 1] = diversity_gain(objective, state, unit)
        gains[unit, 2] = relevance_gain(objective, state, unit)
        if k < added:
            add(objective, state, unit)
