"""RGM with the full scan's result and a sliver of its work.

Gains only fall as S grows, so a stale key is an upper bound and only the top of a heap needs refreshing.
The greedy path comes first. Its final value then rules out step 1 at almost every prefix.
"""

from submax.core.jit import kernel, step
from submax.core.selection.bands import extend_in_bands
from submax.core.selection.heap import Heap, empty_heap, pop, push, rekey_top, top
from submax.core.selection.objective import State, add, gain, state_of
from submax.core.selection.path import Path, append, empty_path, retrace
from submax.core.selection.problem import Problem, Solution, density, profit, recorded

_MARGIN = 1.001  # for rounding


@kernel
def exact_lazy(problem: Problem, patience: float) -> Solution:
    """Run RGM. After `patience` evaluations it goes on in bands, and the guarantee is 1/2 - `bands.TIE`."""
    path, n = empty_path(problem), len(problem.costs)
    objective, pinned, heap = problem.objective, problem.pinned, empty_heap(n)
    length, spent = _extend(problem, state_of(objective, pinned), heap, path, patience)
    first = _first_chance(problem, path, length)
    prefix, addition, further = _augment(problem, state_of(objective, pinned), heap, path, first, length)
    return recorded(path.units, prefix, addition, spent + further)


@step
def _refresh_all(problem: Problem, state: State, heap: Heap, path: Path, room: float, length: int) -> int:
    """Rebuild the heap from fresh gains, and return their number."""
    heap.size[0] = 0
    for unit in range(len(path.units)):
        if not state.chosen[unit] and problem.costs[unit] <= room:
            path.gains[unit], path.refreshed_at[unit] = gain(problem.objective, state, unit), length
            push(heap, density(problem, unit, path.gains[unit]), unit)
            if not length:
                path.first_gains[unit] = path.gains[unit]
    return int(heap.size[0])


@step
def _extend(problem: Problem, state: State, heap: Heap, path: Path, patience: float) -> tuple[int, int]:
    """Step 2, to its end. Returns the path's length and the number of evaluations."""
    room, length, misses = problem.budget, 0, 0
    evaluations = _refresh_all(problem, state, heap, path, room, length)
    while heap.size[0] and heap.keys[0] > 0:
        unit, misses = top(heap), misses + 1
        if evaluations > patience:
            length, further = extend_in_bands(problem, state, heap, path, room, length)
            return length, evaluations + further
        if misses > 100 + heap.size[0] // 16:  # most keys are stale, and a sweep beats the heap's jumps
            evaluations, misses = evaluations + _refresh_all(problem, state, heap, path, room, length), 0
        elif problem.costs[unit] > room:
            pop(heap)
        elif path.refreshed_at[unit] < length:
            path.gains[unit], path.refreshed_at[unit] = gain(problem.objective, state, unit), length
            evaluations += 1
            rekey_top(heap, density(problem, unit, path.gains[unit]))
        else:
            room -= append(problem, state, path, length, unit, heap.keys[0])
            pop(heap)
            length, misses = length + 1, 0
    return length, evaluations


@step
def _first_chance(problem: Problem, path: Path, length: int) -> int:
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
    problem: Problem, state: State, heap: Heap, path: Path, first: int, length: int
) -> tuple[int, int, int]:
    """Step 1, at those prefixes where a bound from the same or an earlier prefix leaves it a chance."""
    room, evaluations, heap.size[0] = retrace(problem, state, path, first, length), 0, 0
    for unit in range(len(path.units)):
        if path.refreshed_at[unit] > first:
            path.gains[unit], path.refreshed_at[unit] = path.first_gains[unit], 0
        if problem.costs[unit] <= room and not state.chosen[unit]:
            push(heap, profit(problem, unit, path.gains[unit]), unit)
    best_value, best_prefix, best_addition = path.values[length], length, -1
    for prefix in range(first, length + 1):
        while heap.size[0] and path.values[prefix] + heap.keys[0] >= best_value:
            unit = top(heap)
            if state.chosen[unit] or problem.costs[unit] > room:
                pop(heap)
            elif path.refreshed_at[unit] < prefix:
                path.refreshed_at[unit] = prefix
                rekey_top(heap, profit(problem, unit, gain(problem.objective, state, unit)))
                evaluations += 1
            else:
                value = path.values[prefix] + heap.keys[0]
                if value > best_value or prefix < best_prefix:  # of equal sets, the earliest wins
                    best_value, best_prefix, best_addition = value, prefix, unit
                break
        if prefix < length:
            add(problem.objective, state, path.units[prefix])
            room -= problem.costs[path.units[prefix]]
    return best_prefix, best_addition, evaluations
