"""The task that a text and a query set, with an objective whose weights mean the same at any size."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.features.costs import Costs
from submax.core.features.extract import Features
from submax.core.features.terms import term_count
from submax.core.jit import Bools, Doubles, FloatRows, Ints, Sealed, builder, kernel, step
from submax.core.selection.objective import Objective
from submax.core.selection.packing import Task
from submax.core.units.pieces import Pieces


class Utility(NamedTuple):
    """The fields of `Weights`, and what two of them weigh."""

    weights: tuple[float, float, float, float]  # of coverage, diversity, relevance and the token price
    relevance: Doubles
    directions: FloatRows  # of no width, if diversity has no weight


@kernel
def build_task(
    sealed: Sealed[Features],
    costs: Costs,
    utility: Utility,
    forced: tuple[Bools, Bools],
    matched: bool,
) -> Task:
    """`forced` is what `keep` requires, and what is pinned.

    Only a query that `matched` can tell one repeat of a log line from the next.
    """
    features, (required, pins) = sealed.contents, forced
    pieces, relevance, n = features.pieces, utility.relevance, len(features.pieces)
    candidates, pinned = np.empty(n, np.bool_), np.empty(n, np.bool_)
    _sort_out(pieces, features.units, features.repeats.copies, matched, candidates)
    best = 0
    for piece in range(n):
        pinned[piece] = pins[piece] and not required[piece]
        if candidates[piece] and (relevance[piece] > relevance[best] or not candidates[best]):
            best = piece
    objective = _weigh(features, costs, utility)
    return Task(objective, costs, candidates, _indices(required), _indices(pinned), best)


@step
def _sort_out(pieces: Pieces, units: Bools, copies: Bools, matched: bool, candidates: Bools) -> None:
    for piece in range(len(pieces)):
        candidates[piece] = units[piece] and not copies[piece] and (matched or not pieces[piece].repeat)


@builder
def _weigh(features: Features, costs: Costs, utility: Utility) -> Objective:
    coverage, diversity, share, token_price = utility.weights
    terms, (n, d) = features.terms, utility.directions.shape
    term_weights, prices = np.empty(term_count(terms), np.float64), np.empty(n, np.float64)
    for term in range(len(term_weights)):
        term_weights[term] = math.log(np.float32(1 + terms.counts[term])) * terms.rarity[term]
    relevance = np.empty(n, np.float64)
    for piece in range(n):
        prices[piece], relevance[piece] = costs.tokens[piece], utility.relevance[piece]
    _scale(term_weights, coverage)
    _scale(relevance, share)
    _scale(prices, token_price)
    diversity /= d * math.log1p(n / d) if d else 1  # no n unit-length vectors have a higher log-determinant
    groups = features.repeats.groups
    return Objective(terms.bags, term_weights, utility.directions, diversity, relevance, groups, prices)


@step
def _scale(values: Doubles, total: float) -> None:
    """Make `values` add up to `total`."""
    actual = 0.0
    for value in values:
        actual += value
    for at in range(len(values)):
        values[at] *= total / (actual or 1.0)


@builder
def _indices(mask: Bools) -> Ints:
    indices, count = np.empty(len(mask), np.int32), 0
    for at in range(len(mask)):
        if mask[at]:
            indices[count], count = at, count + 1
    return indices[:count]
