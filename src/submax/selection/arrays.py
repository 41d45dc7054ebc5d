"""`submax.select`: the solver alone, on plain arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from submax.errors import InputError
from submax.jit import Doubles, Floats, Ints
from submax.options import Solver, check_choice
from submax.ragged import Ragged, empty_ragged
from submax.selection.objective import Objective, itemise
from submax.selection.problem import Problem
from submax.selection.solvers import solve


@dataclass(frozen=True, slots=True)
class Selection:
    """The set that `select` chose."""

    indices: tuple[int, ...]
    """The pinned units, then the others in the order chosen."""
    value: float
    """Its utility less its prices."""
    cost: float
    evaluations: int
    """How many marginal gains the solver computed."""


def select(
    costs: ArrayLike,
    budget: float,
    *,
    relevance: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    terms: Sequence[Iterable[int]] | None = None,
    term_weights: ArrayLike | None = None,
    vectors: ArrayLike | None = None,
    diversity: float = 1.0,
    prices: ArrayLike | None = None,
    pinned: Iterable[int] = (),
    solver: Solver = "lazy",
    epsilon: float = 0.1,
) -> Selection:
    """Choose units that maximise utility less prices, at a total cost within `budget`.

    The utility is the sum of whichever of these parts are given:

    - `relevance`, one value a unit. Units with the same label in `groups` earn only their highest.
    - The `term_weights` (1 each by default) of the distinct `terms` covered, one list of ids a unit.
    - `diversity` times `logdet(I + Z Z^T)`, where `Z` is the chosen rows of `vectors`, in float32.

    The result is worth at least half of any feasible set's utility, less that set's prices; with
    `solver="epsilon"`, a share of `1/2 - epsilon`.
    """
    check_choice("solver", solver, Solver)
    if not 0 < epsilon < 0.5:
        raise InputError(f"epsilon must be between 0 and 0.5, not {epsilon!r}")
    unit_costs = _amounts("costs", costs, None)
    if not unit_costs.all():
        raise InputError("costs must all be above 0")
    n = len(unit_costs)
    objective = Objective(
        *_coverage(terms, term_weights, n),
        vectors=_vectors(vectors, n),
        diversity=float(_amounts("diversity", [diversity], 1)[0]),
        relevance=np.zeros(n) if relevance is None else _amounts("relevance", relevance, n),
        groups=_groups(groups, n),
        prices=np.zeros(n) if prices is None else _amounts("prices", prices, n),
    )
    start = _ids("pinned", list(dict.fromkeys(pinned)), n)
    room = float(_amounts("budget", [budget], 1)[0] - unit_costs[start].sum())
    if room < 0:
        raise InputError(f"the pinned units cost {unit_costs[start].sum():g}: pin fewer, or raise the budget")
    solution = solve(Problem(objective, unit_costs, room, start), solver, epsilon=float(epsilon))
    chosen = np.concatenate((start, solution.units))
    value = itemise(objective, chosen)[chosen].sum() - objective.prices[chosen].sum()
    return Selection(
        tuple(chosen.tolist()), float(value), float(unit_costs[chosen].sum()), solution.evaluations
    )


def _numbers(name: str, values: ArrayLike) -> Doubles:
    try:
        array = np.array(values, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers, in rows of one length") from error
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite: remove NaN and infinite values")
    return array


def _amounts(name: str, values: ArrayLike, n: int | None) -> Doubles:
    array = _numbers(name, values)
    if array.ndim != 1 or n not in (None, len(array)):
        raise InputError(
            f"{name} must be a flat list with one number for each item, not of shape {array.shape}"
        )
    if (array < 0).any():
        raise InputError(f"{name} must not be negative")
    return array


def _ids(name: str, values: list[int], limit: int) -> Ints:
    array = np.array(values)
    if values and not (
        array.ndim == 1 and array.dtype.kind in "iu" and 0 <= array.min() <= array.max() < limit
    ):
        raise InputError(f"{name} must hold whole numbers from 0 to {limit - 1}")
    return array.astype(np.int32)


def _vectors(vectors: ArrayLike | None, n: int) -> Floats:
    array = np.zeros((n, 0)) if vectors is None else _numbers("vectors", vectors)
    if array.ndim != 2 or len(array) != n:
        raise InputError(f"vectors must have one row for each of the {n} units, not the shape {array.shape}")
    return array.astype(np.float32)


def _groups(groups: ArrayLike | None, n: int) -> Ints:
    if groups is None:
        return np.arange(n, dtype=np.int32)
    if np.shape(groups) != (n,):
        raise InputError(f"groups must have one label for each of the {n} units")
    return np.unique(np.asarray(groups), return_inverse=True)[1].astype(np.int32)


def _coverage(
    terms: Sequence[Iterable[int]] | None, weights: ArrayLike | None, n: int
) -> tuple[Ragged, Doubles]:
    if terms is None:
        return empty_ragged(n, 0), np.empty(0)
    if len(terms) != n:
        raise InputError(f"terms must have one list of ids for each of the {n} units")
    bags = [set(bag) for bag in terms]
    offsets = np.cumsum([0, *map(len, bags)], dtype=np.int32)
    ids = list(chain.from_iterable(bags))
    if weights is None:
        distinct, dense = np.unique(_ids("terms", ids, 2**31), return_inverse=True)
        return Ragged(offsets, dense.astype(np.int32)), np.ones(len(distinct))
    term_weights = _amounts("term_weights", weights, None)
    return Ragged(offsets, _ids("terms", ids, len(term_weights))), term_weights
