"""The lazy solver once its patience has run out, which here it has from the start."""

from functools import partial

import numpy as np
import pytest
from reference import random_instance

import submax
from submax.core.selection import arrays
from submax.core.selection.bands import TIE
from submax.core.selection.solvers import solve


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(arrays, "solve", partial(solve, patience=0))


def test_the_relaxed_guarantee_holds_against_every_feasible_set():
    for seed in range(250):
        instance = random_instance(seed, 8)
        selection, pinned = instance.select("lazy"), instance.pinned
        assert selection.cost <= instance.budget
        bound = max(
            (0.5 - TIE) * (instance.utility([*pinned, *units]) - instance.utility(pinned))
            - instance.price(units)
            for units in instance.feasible_additions()
        )
        assert instance.value(selection.indices) - instance.value(pinned) >= bound - 1e-6


def test_each_unit_is_within_a_band_of_the_best_that_was_left():
    relevance = np.random.default_rng(0).random(3000)
    chosen = submax.select(np.ones(3000), 1000, relevance=relevance).indices
    assert len(set(chosen)) == 1000
    assert list(chosen) != sorted(chosen, key=lambda unit: -relevance[unit])
    left = relevance.copy()
    for unit in chosen:
        assert left[unit] >= (1 - TIE) * left.max()
        left[unit] = 0


def test_equal_units_are_taken_from_all_over_the_input():
    chosen = submax.select(np.ones(10_000), 1000, relevance=np.ones(10_000)).indices
    assert np.bincount(np.array(chosen) // 1000).tolist() == pytest.approx([100] * 10, abs=35)
