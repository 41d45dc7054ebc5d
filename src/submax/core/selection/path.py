"""The greedy path of RGM's step 2, with all that lets step 1 skip most of it."""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Doubles, FloatRows, Ints, builder, step
from submax.core.linear import copy
from submax.core.selection.objective import State, add, cover
from submax.core.selection.problem import Problem, profit

_LAP = 16


class Path(NamedTuple):
    units: Ints
    values: Doubles  # U - l of each prefix
    ceilings: Doubles  # at each prefix, no density was higher
    first_gains: Doubles  # each unit's gain at the start: a bound at every prefix
    gains: Doubles  # each unit's latest gain ...
    refreshed_at: Ints  # ... and the length of the prefix that it was computed at
    inverses: FloatRows  # `State.inverse` at the last two prefixes whose length is a multiple of `_LAP`


@builder
def empty_path(problem: Problem) -> Path:
    n, d = problem.objective.vectors.shape
    return Path(
        units=np.empty(n, np.int32),
        values=np.zeros(n + 1, np.float64),
        ceilings=np.zeros(n + 1, np.float64),
        first_gains=np.zeros(n, np.float64),
        gains=np.zeros(n, np.float64),
        refreshed_at=np.zeros(n, np.int32),
        inverses=np.empty((2 * d, d), np.float32),
    )


@step
def append(problem: Problem, state: State, path: Path, length: int, unit: int, ceiling: float) -> float:
    """Put a unit with a fresh gain on the path, and return its cost."""
    if length % _LAP == 0:
        for i in range(len(state.inverse)):
            copy(path.inverses[2 * i + length // _LAP % 2], state.inverse[i])
    add(problem.objective, state, unit)
    path.units[length], path.ceilings[length] = unit, ceiling
    path.values[length + 1] = path.values[length] + profit(problem, unit, path.gains[unit])
    return float(problem.costs[unit])


@step
def retrace(problem: Problem, state: State, path: Path, first: int, length: int) -> float:
    """Take a fresh state to the prefix `first`, and return the room that is left there."""
    room, saved = problem.budget, min(first, length - 1) // _LAP * _LAP
    if saved < max(length - 2 * _LAP, 1):
        saved = 0
    for i in range(len(state.inverse) if saved else 0):
        copy(state.inverse[i], path.inverses[2 * i + saved // _LAP % 2])
    for prefix in range(first):
        unit = path.units[prefix]
        if prefix < saved:
            cover(problem.objective, state, unit)
        else:
            add(problem.objective, state, unit)
        room -= problem.costs[unit]
    return room
