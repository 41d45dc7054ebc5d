"""RGM with approximate choices, as in the paper's appendix E. The guarantee is 1/2 - epsilon."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.jit import Ints, kernel, step
from submax.core.selection.heap import Heap, empty_heap, pop, push, rekey_top, top
from submax.core.selection.objective import State, add, gain, state_of
from submax.core.selection.problem import Problem, Solution, density, profit, recorded


class _Queue(NamedTuple):
    """The keys of step 1 or of step 2. What one queue drops, the other may still choose."""

    heap: Heap
    by_density: bool
    failures: Ints
    most_failures: int
    epsilon: float


def epsilon_lazy(problem: Problem, epsilon: float) -> Solution:
    n = len(problem.costs)
    path = np.empty(n, np.int32)
    cheapest = problem.costs.min(initial=math.inf)
    if cheapest > problem.budget:
        return recorded(path, 0, -1, 0)
    most_failures = math.ceil(math.log(problem.budget / (epsilon * cheapest)) / epsilon)
    additions, extensions = (
        _Queue(empty_heap(n), by_density, np.zeros(n, np.int32), most_failures, epsilon)
        for by_density in (False, True)
    )
    return recorded(path, *_run(problem, additions, extensions, path))


@step
def _key(problem: Problem, queue: _Queue, unit: int, fresh: float) -> float:
    return density(problem, unit, fresh) if queue.by_density else profit(problem, unit, fresh)


@step
def _choose(problem: Problem, state: State, queue: _Queue, room: float) -> tuple[int, float, int]:
    """A unit whose key is within 1 - epsilon of the best (or -1), its profit, and the evaluations made."""
    heap, evaluations = queue.heap, 0
    while heap.size[0] and heap.keys[0] > 0:
        unit, stale = top(heap), heap.keys[0]
        if state.chosen[unit] or problem.costs[unit] > room:
            pop(heap)
            continue
        fresh = gain(problem.objective, state, unit)
        evaluations += 1
        key = _key(problem, queue, unit, fresh)
        if key >= (1 - queue.epsilon) * stale:
            rekey_top(heap, key)  # it stays queued, for it may augment a later prefix too
            return unit, profit(problem, unit, fresh), evaluations
        queue.failures[unit] += 1
        if queue.failures[unit] < queue.most_failures:
            rekey_top(heap, key)
        else:
            pop(heap)
    return -1, 0.0, evaluations


@kernel
def _run(problem: Problem, additions: _Queue, extensions: _Queue, path: Ints) -> tuple[int, int, int]:
    state = state_of(problem.objective, problem.pinned)
    room, value, evaluations = problem.budget, 0.0, 0
    for unit in range(len(path)):
        if not state.chosen[unit] and problem.costs[unit] <= room:
            fresh = gain(problem.objective, state, unit)
            evaluations += 1
            for queue in (additions, extensions):
                push(queue.heap, _key(problem, queue, unit, fresh), unit)
    best_value, best_prefix, best_addition = 0.0, 0, -1
    for length in range(len(path)):
        unit, added, spent = _choose(problem, state, additions, room)
        if unit >= 0 and value + added > best_value:
            best_value, best_prefix, best_addition = value + added, length, unit
        unit, added, further = _choose(problem, state, extensions, room)
        evaluations += spent + further
        if unit < 0:
            break
        add(problem.objective, state, unit)
        path[length] = unit
        room -= problem.costs[unit]
        value += added
        if value > best_value:
            best_value, best_prefix, best_addition = value, length + 1, -1
    return best_prefix, best_addition, evaluations
