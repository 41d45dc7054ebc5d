"""RGM as the paper's experiments run it: every unit is evaluated at every step."""

import numpy as np

from submax.core.jit import Ints, kernel, step
from submax.core.selection.objective import State, add, gain, state_of
from submax.core.selection.problem import Problem, Solution, density, profit, recorded


@kernel
def full_scan(problem: Problem) -> Solution:
    path = np.empty(len(problem.costs), np.int32)
    prefix, addition, evaluations = _scan(problem, state_of(problem.objective, problem.pinned), path)
    return recorded(path, prefix, addition, evaluations)


@step
def _scan(problem: Problem, state: State, path: Ints) -> tuple[int, int, int]:
    room, value, evaluations = problem.budget, 0.0, 0
    best_value, best_prefix, best_addition = 0.0, 0, -1
    for length in range(len(path)):
        densest, top_density, its_profit = -1, 0.0, 0.0
        for unit in range(len(path)):
            if state.chosen[unit] or problem.costs[unit] > room:
                continue
            fresh = gain(problem.objective, state, unit)
            evaluations += 1
            if value + profit(problem, unit, fresh) > best_value:
                best_value, best_prefix, best_addition = value + profit(problem, unit, fresh), length, unit
            if density(problem, unit, fresh) > top_density:
                densest, top_density = unit, density(problem, unit, fresh)
                its_profit = profit(problem, unit, fresh)
        if densest < 0:
            break
        add(problem.objective, state, densest)
        path[length] = densest
        room -= problem.costs[densest]
        value += its_profit
    return best_prefix, best_addition, evaluations
