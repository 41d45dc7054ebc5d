"""RGM with the full scan's result and a sliver of its work.

Gains only fall as S grows, so a stale key is an upper bound and only the top of a heap needs refreshing.
The greedy path comes first. Its final value then rules out step 1 at almost every prefix.
"""

from typing import NamedTuple

import numpy as np

from submax.jit import Doubles, Ints, builder, empty, index, step, zeros
from submax.selection.heap import Heap, empty_heap, pop, push, rekey_top, top
from submax.selection.objective import State, add, gain, look_ahead, state_of
from submax.selection.problem import Problem, Solution, density, profit, recorded

TIE = 0.05
"""Once patience has run out, a density this close to the highest bound counts as the highest."""
_STRETCHES, _STRIDE, _AHEAD = 610, 377, 6  # the first two have no common factor
_MARGIN = 1.001  # for rounding


class _Path(NamedTuple):
    units: Ints
    values: Doubles  # U - l of each prefix
    ceilings: Doubles  # at each prefix, no density was higher
    first_gains: Doubles  # each unit's gain at the start: a bound at every prefix
    gains: Doubles  # each unit's latest gain ...
    seen: Ints  # ... and the length of the prefix that it was computed at


@builder
def exact_lazy(problem: Problem, patience: float) -> Solution:
    """Run RGM. After `patience` evaluations, the guarantee relaxes to 1/2 - TIE.

    Thousands of near-ties, as in templated records, all go stale at each step, and telling them
    apart takes quadratic time.
    """
    n = len(problem.costs)
    path = _Path(
        units=empty(n, np.int32),
        values=zeros(n + 1, np.float64),
        ceilings=zeros(n + 1, np.float64),
        first_gains=zeros(n, np.float64),
        gains=zeros(n, np.float64),
        seen=zeros(n, np.int32),
    )
    objective, pinned, heap = problem.objective, problem.pinned, empty_heap(n)
    length, spent = _extend(problem, state_of(objective, pinned), heap, path, patience)
    first = _first_chance(problem, path, length)
    prefix, addition, more = _augment(problem, state_of(objective, pinned), heap, path, first, length)
    return recorded(path.units, prefix, addition, spent + more)


@step
def _refresh_all(problem: Problem, state: State, heap: Heap, path: _Path, room: float, length: int) -> int:
    """Rebuild the heap from fresh gains, and return their number."""
    heap.size[0] = 0
    for unit in range(len(path.units)):
        if not state.chosen[unit] and problem.costs[unit] <= room:
            path.gains[unit], path.seen[unit] = gain(problem.objective, state, unit), length
            push(heap, density(problem, unit, path.gains[unit]), unit)
            if not length:
                path.first_gains[unit] = path.gains[unit]
    return index(heap.size[0])


@step
def _append(problem: Problem, state: State, path: _Path, length: int, unit: int, ceiling: float) -> float:
    """Put a unit with a fresh gain on the path, and return its cost."""
    add(problem.objective, state, unit)
    path.units[length], path.ceilings[length] = unit, ceiling
    path.values[length + 1] = path.values[length] + profit(problem, unit, path.gains[unit])
    return float(problem.costs[unit])


@step
def _extend(problem: Problem, state: State, heap: Heap, path: _Path, patience: float) -> tuple[int, int]:
    """Step 2, to its end. Returns the path's length and the number of evaluations."""
    room, length, misses = problem.budget, 0, 0
    evaluations = _refresh_all(problem, state, heap, path, room, length)
    while heap.size[0] and heap.keys[0] > 0:
        unit, misses = top(heap), misses + 1
        if evaluations > patience:
            length, more = _extend_in_bands(problem, state, heap, path, room, length)
            return length, evaluations + more
        if misses > 100 + heap.size[0] // 16:  # most keys are stale, and a sweep beats the heap's jumps
            evaluations, misses = evaluations + _refresh_all(problem, state, heap, path, room, length), 0
        elif problem.costs[unit] > room:
            pop(heap)
        elif path.seen[unit] < length:
            path.gains[unit], path.seen[unit] = gain(problem.objective, state, unit), length
            evaluations += 1
            rekey_top(heap, density(problem, unit, path.gains[unit]))
        else:
            room -= _append(problem, state, path, length, unit, heap.keys[0])
            pop(heap)
            length, misses = length + 1, 0
    return length, evaluations


@step
def _extend_in_bands(
    problem: Problem, state: State, heap: Heap, path: _Path, room: float, length: int
) -> tuple[int, int]:
    """Step 2 without a heap. Each sweep takes every unit whose density is within TIE of the highest bound."""
    bounds, band, ceiling, evaluations = heap.keys, heap.units, heap.keys[0], 0
    for unit in range(len(bounds)):
        bounds[unit] = 0 if state.chosen[unit] else density(problem, unit, path.gains[unit])
    while ceiling > 0:
        floor = (1 - TIE) * ceiling
        size, following = _find_band(bounds, floor, band)
        for k in range(size):
            look_ahead(problem.objective, index(band[min(k + _AHEAD, size - 1)]))
            unit = index(band[k])
            bounds[unit] = 0
            if problem.costs[unit] <= room:
                path.gains[unit], path.seen[unit] = gain(problem.objective, state, unit), length
                fresh, evaluations = density(problem, unit, path.gains[unit]), evaluations + 1
                if fresh >= floor:
                    room -= _append(problem, state, path, length, unit, ceiling)
                    length += 1
                else:
                    bounds[unit], following = fresh, max(following, fresh)
        ceiling = following
    return length, evaluations


@step
def _find_band(bounds: Doubles, floor: float, band: Ints) -> tuple[int, float]:
    """List the units from `floor` up. Returns their number, and the highest bound of the rest.

    They come in shuffled stretches, or the band that exhausts the budget would favour the start of the text.
    """
    size, following, width = 0, 0.0, len(bounds) // _STRETCHES + 1
    for turn in range(_STRETCHES):
        first = turn * _STRIDE % _STRETCHES * width
        for unit in range(first, min(first + width, len(bounds))):
            band[size] = unit
            size += bounds[unit] >= floor
            following = max(following, 0.0 if bounds[unit] >= floor else bounds[unit])
    return size, following


@step
def _first_chance(problem: Problem, path: _Path, length: int) -> int:
    """The first prefix at which step 1 might reach the path's final value.

    Where no density is above p, a unit's U(e|S) - l(e) is at most p c(e) + l(e).
    """
    cost = price = 0.0
    for unit in range(len(path.units)):
        if problem.costs[unit] <= problem.budget:
            cost, price = max(cost, problem.costs[unit]), max(price, problem.objective.prices[unit])
    prefix = 0
    while (
        prefix < length
        and path.values[prefix] + _MARGIN * (path.ceilings[prefix] * cost + price) < path.values[length]
    ):
        prefix += 1
    return prefix


@step
def _augment(
    problem: Problem, state: State, heap: Heap, path: _Path, first: int, length: int
) -> tuple[int, int, int]:
    """Step 1, at those prefixes where a bound from the same or an earlier prefix leaves it a chance."""
    room, evaluations, heap.size[0] = problem.budget, 0, 0
    for prefix in range(first):
        add(problem.objective, state, index(path.units[prefix]))
        room -= problem.costs[path.units[prefix]]
    for unit in range(len(path.units)):
        if path.seen[unit] > first:
            path.gains[unit], path.seen[unit] = path.first_gains[unit], 0
        if problem.costs[unit] <= room and not state.chosen[unit]:
            push(heap, profit(problem, unit, path.gains[unit]), unit)
    best_value, best_prefix, best_addition = path.values[length], length, -1
    for prefix in range(first, length + 1):
        while heap.size[0] and path.values[prefix] + heap.keys[0] >= best_value:
            unit = top(heap)
            if state.chosen[unit] or problem.costs[unit] > room:
                pop(heap)
            elif path.seen[unit] < prefix:
                path.seen[unit] = prefix
                rekey_top(heap, profit(problem, unit, gain(problem.objective, state, unit)))
                evaluations += 1
            else:
                value = path.values[prefix] + heap.keys[0]
                if value > best_value or prefix < best_prefix:  # of equal sets, the earliest wins
                    best_value, best_prefix, best_addition = value, prefix, unit
                break
        if prefix < length:
            add(problem.objective, state, index(path.units[prefix]))
            room -= problem.costs[path.units[prefix]]
    return best_prefix, best_addition, evaluations
