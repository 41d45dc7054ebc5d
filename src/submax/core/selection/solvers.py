"""The solvers, by name."""

import math

from submax.core.selection.epsilon_lazy import epsilon_lazy
from submax.core.selection.exact_lazy import exact_lazy
from submax.core.selection.full_scan import full_scan
from submax.core.selection.problem import Problem, Solution
from submax.options import Solver


def solve(problem: Problem, solver: Solver, *, epsilon: float = 0.1, patience: float = math.inf) -> Solution:
    match solver:
        case "lazy":
            return exact_lazy(problem, float(patience))
        case "full":
            return full_scan(problem)
        case "epsilon":
            return epsilon_lazy(problem, epsilon)
