"""What the three forms of Regularized Greedy+Max (RGM) share.

From the empty set, RGM repeats two steps over the units that still fit:

1. Augment: find the best single addition by U(e|S) - l(e), and record S + e if it is the best set so far.
2. Extend: add to S the unit of the highest density, (U(e|S) - 2 l(e)) / c(e). Stop if that is not positive.

The best recorded set Q has U(Q) - l(Q) >= U(O) / 2 - l(O) for every feasible O.
"""

from typing import NamedTuple

from submax.core.jit import Doubles, Ints, builder, step
from submax.core.selection.objective import Objective


class Problem(NamedTuple):
    objective: Objective
    costs: Doubles  # infinite for a unit that may not be chosen
    budget: float  # what the pinned units leave
    pinned: Ints


class Solution(NamedTuple):
    units: Ints  # in the order chosen, without the pinned ones
    evaluations: int


@step
def profit(problem: Problem, unit: int, gain: float) -> float:
    """The key of step 1."""
    return gain - float(problem.objective.prices[unit])


@step
def density(problem: Problem, unit: int, gain: float) -> float:
    """The key of step 2."""
    return float((gain - 2 * problem.objective.prices[unit]) / problem.costs[unit])


@builder
def recorded(path: Ints, prefix: int, addition: int, evaluations: int) -> Solution:
    """A recorded set: a prefix of the greedy path, and one more unit unless that is -1."""
    if addition >= 0:
        path[prefix] = addition
    return Solution(path[: prefix + (addition >= 0)], evaluations)
