"""The solvers against brute force and a plain reference, on seeded random instances."""

from functools import partial

import numpy as np
import pytest
from reference import Instance, epsilon_rgm, random_instance, rgm

import submax


@pytest.mark.parametrize(("solver", "share"), [("full", 0.5), ("lazy", 0.5), ("epsilon", 0.4)])
def test_the_guarantee_holds_against_every_feasible_set(solver, share):
    for seed in range(250):
        instance = random_instance(seed, 8)
        selection, pinned = instance.select(solver, epsilon=0.1), instance.pinned
        assert selection.cost == pytest.approx(instance.cost(selection.indices))
        assert selection.cost <= instance.budget
        bound = max(
            share * (instance.utility([*pinned, *units]) - instance.utility(pinned)) - instance.price(units)
            for units in instance.feasible_additions()
        )
        assert instance.value(selection.indices) - instance.value(pinned) >= bound - 1e-6


@pytest.mark.parametrize("solver", ["full", "lazy"])
def test_the_path_is_the_plain_one(solver):
    for seed in range(200):
        instance = random_instance(seed, 18)
        assert list(instance.select(solver).indices) == rgm(instance)


@pytest.mark.parametrize("epsilon", [0.05, 0.45])
def test_the_epsilon_path_is_the_plain_one(epsilon):
    for seed in range(150):
        instance = random_instance(seed, 18)
        assert list(instance.select("epsilon", epsilon=epsilon).indices) == epsilon_rgm(instance, epsilon)


def test_exact_lazy_equals_the_full_scan_with_far_fewer_evaluations():
    work = np.zeros(2)
    for seed in range(60):
        instance = random_instance(seed, 600)
        lazy, full = instance.select("lazy"), instance.select("full")
        assert lazy.indices == full.indices
        work += lazy.evaluations, full.evaluations
    assert 10 * work[0] < work[1]


def test_step_1_sees_the_true_diversity_at_the_end_of_a_long_path():
    for seed in range(40):
        random = np.random.default_rng(seed)
        problem = partial(
            submax.select, random.uniform(1, 3, 200), 70 + seed, vectors=random.normal(size=(200, 60))
        )
        assert problem(solver="lazy").indices == problem(solver="full").indices


@pytest.mark.parametrize("solver", ["full", "lazy"])
def test_exact_ties_fall_as_in_the_plain_path(solver):
    for seed in range(300):
        random = np.random.default_rng(seed)
        instance = Instance(
            costs=2 ** random.integers(0, 3, 9),
            budget=int(random.integers(1, 14)),
            terms=random.integers(0, 9, (9, 3)).tolist(),
            term_weights=[1] * 9,
            prices=random.integers(0, 3, 9) / 2,
        )
        assert list(instance.select(solver).indices) == rgm(instance)


def _kernel_utility(instance, units):
    arrays = vars(instance) | {"pinned": units, "prices": None, "costs": np.ones(len(instance.costs))}
    return submax.select(**arrays | {"budget": len(units)}).value


def test_the_kernels_utility_is_the_plain_one_and_is_monotone_and_submodular():
    for seed in range(200):
        instance, random = random_instance(seed, 30), np.random.default_rng(seed)
        unit, *others = random.permutation(len(instance.costs)).tolist()
        large = others[: random.integers(len(others) + 1)]
        small = large[: len(large) // 2]
        sets = (small, [*small, unit], large, [*large, unit])
        values = [_kernel_utility(instance, units) for units in sets]
        assert values == pytest.approx([instance.utility(units) for units in sets], abs=1e-3)
        assert values[1] - values[0] + 1e-5 >= values[3] - values[2] >= 0


def test_the_log_determinant_does_not_drift_over_many_updates():
    vectors = np.random.default_rng(0).normal(size=(20_000, 32))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    kept = submax.select(np.ones(len(vectors)), len(vectors), vectors=vectors, pinned=range(len(vectors)))
    assert kept.value == pytest.approx(np.linalg.slogdet(np.eye(32) + vectors.T @ vectors)[1], rel=1e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"costs": [1, 0]}, "above 0"),
        ({"costs": [[1, 1]]}, "flat list"),
        ({"budget": -1}, "negative"),
        ({"prices": [1, -1]}, "negative"),
        ({"relevance": [1, float("nan")]}, "finite"),
        ({"relevance": [1]}, "one number for each"),
        ({"vectors": [[1.0]]}, "one row for each"),
        ({"terms": [[0], [5]], "term_weights": [1]}, "from 0 to 0"),
        ({"terms": [["a"], []]}, "whole numbers"),
        ({"groups": [0]}, "one label for each"),
        ({"pinned": [2]}, "from 0 to 1"),
        ({"pinned": [0, 1]}, "pin fewer"),
        ({"solver": "quick"}, "choose one of"),
        ({"epsilon": 0}, "between 0 and 0.5"),
    ],
)
def test_bad_arrays_are_refused(change, message):
    with pytest.raises(submax.InputError, match=message):
        submax.select(**{"costs": [1, 1], "budget": 1} | change)


@pytest.mark.parametrize("solver", ["full", "lazy", "epsilon"])
def test_nothing_to_choose_gives_the_empty_set(solver):
    assert submax.select([], 5, solver=solver).indices == ()
    assert submax.select([9], 5, relevance=[1], solver=solver).indices == ()
    assert submax.select([1], 5, relevance=[1], prices=[2], solver=solver).indices == ()
