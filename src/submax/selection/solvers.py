"""The solvers, by name."""

import math

from submax.options import Solver
from submax.selection.epsilon_lazy import epsilon_lazy
from submax.selection.exact_lazy import exact_lazy
from submax.selection.full_scan import full_scan
from submax.selection.problem import Problem, Solution


def solve(problem: Problem, solver: Solver, *, epsilon: float = 0.1, patience: float = math.inf) -> Solution:
    match solver:
        case "lazy":
            return exact_lazy(problem, float(patience))
        case "full":
            return full_scan(problem)
        case "epsilon":
            return epsilon_lazy(problem, epsilon)
