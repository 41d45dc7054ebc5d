"""From a request and its relevance to the task that selection solves."""

import math

import numpy as np

from submax.core.features.directions import directions_of, narrow
from submax.core.fitting.drafts import Drafter
from submax.core.jit import Bools, Doubles, FloatRows, Floats, Ints
from submax.core.jobs import Analysis, Job, Request
from submax.core.relevance.score import LEAST_BEARING, Relevance, Scorer
from submax.core.relevance.summaries import asks_for_summary
from submax.core.selection.weighing import Utility, build_task
from submax.core.units.pieces import Pin
from submax.options import Weights

_STOPPING_PRICE = 0.55
"""With a query and no size, a unit must be worth this share of the mean relevance of its tokens."""
_SHORT, _LONG = 4_000, 10_000
"""Tokens. There is little to save on a shorter context. In a longer one, the mean relevance is thin."""


def drafter_for(
    job: Job, analysis: Analysis, request: Request, relevance: Relevance, required: Bools | None = None
) -> Drafter:
    layout, (tokens, costs), asked = analysis.layout, analysis.counted(), analysis.queries(request)
    weights = job.config.weights or (Weights.QUERY if asked else Weights.NO_QUERY)
    price, n = weights.token_price, len(layout.pieces)
    if asked and request.ratio is None and request.budget is None and not any(map(asks_for_summary, asked)):
        price = max(price, weights.relevance * _stopping_price(tokens, relevance.bearing))
    utility = Utility(
        (float(weights.coverage), float(weights.diversity), float(weights.relevance), float(price)),
        relevance.chances,
        _directions(analysis.scorer) if weights.diversity else np.empty((n, 0), np.float32),
    )
    pinned = layout.pieces["pin"] >= (Pin.ALWAYS if request.queries else Pin.WITHOUT_QUERY).value
    forced = np.zeros(n, np.bool_) if required is None else required, pinned
    task = build_task(analysis.scorer.features, costs, utility, forced, relevance.matched)
    if len(task.pins):
        chances = relevance.chances * relevance.matched
        task = task._replace(pins=_by_urgency(task.pins, layout.pieces["boost"], chances))
    return Drafter(job.source, analysis.chars, layout, job.config.count, task)


def _stopping_price(tokens: int, bearing: float) -> float:
    """Tokens are up to four times as dear in a context that seems not to bear on the query."""
    doubt = 1 + 3 * max(1 - bearing / LEAST_BEARING, 0) ** 2
    size = min(tokens / _SHORT, 1) * min(math.sqrt(max(tokens / _LONG, 1)), 3)
    return _STOPPING_PRICE * size * doubt


def _directions(scorer: Scorer) -> FloatRows:
    if scorer.models and scorer.models.encodings is not None:
        return narrow(scorer.models.encodings)
    return directions_of(
        scorer.features, scorer.vectors.by_term if scorer.vectors else np.empty((0, 0), np.int8)
    )


def _by_urgency(pins: Ints, boosts: Floats, relevance: Doubles) -> Ints:
    """A prompt's pins in reading order, then a run's, which have boosts: its verdict, then its failures."""
    boosts, shares = boosts[pins], relevance[pins] / (relevance[pins].max() or 1.0)
    ordered: Ints = pins[np.argsort(np.where(boosts > 0, -boosts - shares, -np.inf), kind="stable")]
    return ordered
