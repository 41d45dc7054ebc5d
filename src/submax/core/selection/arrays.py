"""`submax.select`: the solver alone, on plain arrays."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from submax.core.jit import Doubles, FloatRows, Ints, kernel
from submax.core.ragged import Ragged, empty_ragged
from submax.core.selection.objective import Objective, itemise
from submax.core.selection.problem import Problem
from submax.core.selection.solvers import solve
from submax.errors import InputError
from submax.options import Solver, check_choice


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
    terms: Sequence[Collection[int]] | None = None,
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
    start = _ids("pinned", dict.fromkeys(pinned), n)
    room = float(_amounts("budget", [budget], 1)[0] - unit_costs[start].sum())
    if room < 0:
        raise InputError(f"the pinned units cost {unit_costs[start].sum():g}: pin fewer, or raise the budget")
    solution = solve(Problem(objective, unit_costs, room, start), solver, epsilon=float(epsilon))
    chosen = np.concatenate((start, solution.units))
    value = itemise(objective, chosen, len(chosen)).sum() - objective.prices[chosen].sum()
    return Selection(
        tuple(chosen.tolist()), float(value), float(unit_costs[chosen].sum()), solution.evaluations
    )


def _numbers(name: str, values: ArrayLike) -> Doubles:
    try:
        numbers = np.array(values, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers, in rows of one length") from error
    if not np.isfinite(numbers).all():
        raise InputError(f"{name} must be finite: remove NaN and infinite values")
    return numbers


def _amounts(name: str, values: ArrayLike, n: int | None) -> Doubles:
    numbers = _numbers(name, values)
    if numbers.ndim != 1 or n not in (None, len(numbers)):
        raise InputError(
            f"{name} must be a flat list with one number for each item, not of shape {numbers.shape}"
        )
    if (numbers < 0).any():
        raise InputError(f"{name} must not be negative")
    return numbers


def _ids(name: str, values: Iterable[int], limit: int) -> Ints:
    with suppress(TypeError, OverflowError):
        ids = np.frombuffer(array("i", list(values)), np.int32)
        if not len(ids) or 0 <= ids.min() <= int(ids.max()) < limit:
            return ids
    raise InputError(f"{name} must hold whole numbers from 0 to {limit - 1}")


def _vectors(vectors: ArrayLike | None, n: int) -> FloatRows:
    numbers = np.zeros((n, 0)) if vectors is None else _numbers("vectors", vectors)
    if numbers.ndim != 2 or len(numbers) != n:
        raise InputError(f"vectors must have one row for each of {n} units, not the shape {numbers.shape}")
    return numbers.astype(np.float32)


def _groups(groups: ArrayLike | None, n: int) -> Ints:
    if groups is None:
        return np.arange(n, dtype=np.int32)
    if np.shape(groups) != (n,):
        raise InputError(f"groups must have one label for each of the {n} units")
    return np.unique(np.asarray(groups), return_inverse=True)[1].astype(np.int32)


def _coverage(
    terms: Sequence[Collection[int]] | None, weights: ArrayLike | None, n: int
) -> tuple[Ragged, Doubles]:
    if terms is None:
        return empty_ragged(n, 0), np.empty(0)
    if len(terms) != n:
        raise InputError(f"terms must have one list of ids for each of the {n} units")
    term_weights = None if weights is None else _amounts("term_weights", weights, None)
    ids = _ids("terms", chain.from_iterable(terms), 2**31 if term_weights is None else len(term_weights))
    if term_weights is None:
        if ids.max(initial=0) > 4 * len(ids):  # hashes, perhaps
            ids = np.unique(ids, return_inverse=True)[1].astype(np.int32)
        term_weights = np.ones(ids.max(initial=0) + 1)
    bags = Ragged(np.cumsum([0, *map(len, terms)], dtype=np.int32), ids.view(np.uint32))
    _drop_repeats(bags, np.full(len(term_weights), -1, np.int32))
    return bags, term_weights


@kernel
def _drop_repeats(bags: Ragged, last_bag: Ints) -> None:
    size = start = 0
    for bag in range(len(bags.offsets) - 1):
        end = bags.offsets[bag + 1]
        for term in bags.items[start:end]:
            bags.items[size] = term
            size += last_bag[term] < bag
            last_bag[term] = bag
        bags.offsets[bag + 1], start = size, end
