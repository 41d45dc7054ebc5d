"""One case for each rule of RGM. A solver that breaks one can still pass random checks of the guarantee."""

import numpy as np
import pytest

import submax
from submax.core.ragged import Ragged
from submax.core.selection import epsilon_lazy
from submax.core.selection.heap import empty_heap
from submax.core.selection.objective import Objective
from submax.core.selection.problem import Problem

each_solver = pytest.mark.parametrize("solver", ["full", "lazy", "epsilon"])


@each_solver
def test_the_path_pays_the_price_twice(solver):
    # At single price unit 0 is the densest, and the result would be (0, 1), worth 7.
    chosen = submax.select([1, 2, 1], 3, relevance=[10, 3, 2.5], prices=[6, 0, 0], solver=solver)
    assert (chosen.indices, chosen.value) == ((2, 0), 6.5)


@each_solver
def test_the_path_stops_at_a_density_of_zero(solver):
    # Each unit is worth its price, but not twice its price: only step 1 can take one.
    assert submax.select([1, 1, 1], 3, relevance=[4, 4, 4], prices=[2, 2, 2], solver=solver).indices == (0,)


@each_solver
def test_one_large_addition_beats_the_greedy_path(solver):
    assert submax.select([1, 10], 10, relevance=[2, 10], solver=solver).indices == (1,)


@each_solver
def test_an_addition_to_a_middle_prefix_wins(solver):
    # The path is 0, 1, 2. Unit 3 is best at the empty prefix too, so it must stay queued once accepted.
    assert submax.select([1, 1, 1, 9], 10, relevance=[3, 2, 2, 12], solver=solver).indices == (0, 3)


@each_solver
def test_a_unit_dropped_from_the_path_can_still_augment(solver):
    chosen = submax.select([1, 1, 1], 3, relevance=[1, 1, 9], prices=[0, 0, 5], solver=solver)
    assert chosen.indices == (0, 1, 2)


@each_solver
def test_a_unit_that_no_longer_fits_is_passed_over(solver):
    assert submax.select([3, 3, 1], 4, relevance=[9, 8, 1], solver=solver).indices == (0, 2)


def _after_unit_0(shared, solver):
    """Unit 1 falls from 10 by `shared`, to below unit 2's 9.8. One of them can follow 0 on the path."""
    terms, weights = [[0, 1], [1, 2], [3]], [20, shared, 10 - shared, 9.8]
    return submax.select([1, 1, 1], 2, terms=terms, term_weights=weights, solver=solver, epsilon=0.1).indices


def test_a_key_within_epsilon_of_its_stale_value_is_accepted():
    assert _after_unit_0(0.5, "epsilon") == (0, 1)
    assert _after_unit_0(0.5, "lazy") == (0, 2)


def test_a_key_that_fell_further_is_put_back():
    assert _after_unit_0(2, "epsilon") == (0, 2)


@pytest.mark.parametrize(
    ("additions", "extensions", "kept"),
    [(2, 2, [0, 1, 2]), (1, 1, [0, 2]), (2, 1, [0, 2, 1]), (1, 2, [0, 1, 2])],
)
def test_a_unit_that_fails_too_often_leaves_that_queue_alone(additions, extensions, kept):
    # Unit 1 falls from 10 to 5 once unit 0 is in. With (1, 2), only recording prefixes finds the best set.
    terms = Ragged(np.array([0, 2, 4, 5], np.int32), np.array([0, 1, 1, 2, 3], np.uint32))
    zeros, units = np.zeros(3), np.arange(3, dtype=np.int32)
    objective = Objective(
        terms, np.array([20.0, 5, 5, 1]), np.zeros((3, 0), np.float32), 0.0, zeros, units, zeros
    )
    queues = [
        epsilon_lazy._Queue(empty_heap(3), by_density, np.zeros(3, np.int32), most_failures, 0.1)
        for by_density, most_failures in ((False, additions), (True, extensions))
    ]
    path, problem = np.empty(3, np.int32), Problem(objective, np.ones(3), 3.0, units[:0])
    prefix, addition, _ = epsilon_lazy._run(problem, *queues, path)
    assert [*path[:prefix], *[addition] * (addition >= 0)] == kept


def test_a_prefix_is_recorded_when_step_1_chose_worse():
    # Step 1 accepts unit 1 at 9.5, within epsilon of its stale 10. The path takes the cheaper unit 2, at 9.8.
    terms, weights = [[0, 1], [1, 2], [3]], [30, 0.5, 9.5, 9.8]
    chosen = submax.select([1, 1.5, 1], 2.5, terms=terms, term_weights=weights, solver="epsilon")
    assert chosen.indices == (0, 2)
