"""What gives way in a conflict. First comes the budget, then `keep`, valid structure, and the pins."""

import numpy as np

from submax.core.fitting.drafts import NO_PIECES, Draft, Drafter
from submax.core.fitting.search import search
from submax.core.fitting.shorten import shorten, shortest
from submax.core.selection.packing import cautious_costs, take
from submax.core.units.pieces import Gap
from submax.core.units.tree import ancestors, subtree_end
from submax.errors import BudgetError
from submax.formats.cuts import in_json
from submax.options import Solver

_OUTWEIGHS = 5
"""A sentence too long for the budget is cut short if it is this many times as relevant as what fits."""


def fit(drafter: Drafter, budget: int, solver: Solver, original_tokens: int) -> Draft:
    """The best output that fits."""
    task = drafter.task
    if len(task.required):
        least = drafter.least()
        if least.tokens > budget:
            needed = min(least.tokens, original_tokens)
            raise _too_small(budget, "what `keep` matches", needed, ", or keep less")
        return search(drafter, budget, solver) or least
    draft = search(drafter, budget, solver)
    if draft is None or not _shows_text(drafter, draft):
        return _last_resort(_without_bare_titles(drafter), budget, original_tokens)
    if not len(task.pins) and not draft.packing.shown[task.best]:
        relevance = task.objective.relevance
        if relevance[task.best] > _OUTWEIGHS * relevance[draft.packing.order].sum():
            return shorten(drafter, task.best, budget) or draft
    return draft


def best_is_oversized_record(drafter: Drafter, budget: int) -> bool:
    """Whether the most relevant piece is JSON that does not fit together with the rest of its record."""
    task = drafter.task
    if len(task.required) or not in_json(drafter.layout, task.best):
        return False
    record = drafter.only(task.best)
    may_be = 2 * record.tokens > budget  # an estimate is never off by half
    return may_be and drafter.draft(record).tokens > budget


def with_loose_record(whole: Drafter, loose: Drafter) -> Drafter:
    """The values of the best record, once it is taken apart, share the relevance that it had."""
    first, task = whole.task.best, loose.task
    values = slice(first, first + 1 + len(loose.layout.pieces) - len(whole.layout.pieces))
    relevance = task.objective.relevance[values]
    relevance *= whole.task.objective.relevance[first] / (relevance.sum() or 1)
    return loose._replace(
        task=task._replace(best=first + int(np.where(task.candidates[values], relevance, -1).argmax()))
    )


def insist_on_record(drafter: Drafter, budget: int) -> Drafter:
    """The piece of JSON that a query asks for is shown if it can be. If not, no other record stands in."""
    task, pieces = drafter.task, drafter.layout.pieces
    if (
        len(task.required)
        or not in_json(drafter.layout, task.best)
        or 2 * drafter.only(task.best).tokens <= budget
    ):
        return drafter
    for trial in (drafter, drafter._replace(compact=True)):
        if trial.alone(task.best).tokens <= budget:
            return trial._replace(task=task._replace(required=np.array([task.best], np.int32)))
    listed = [
        at
        for at in (task.best, *ancestors(pieces, task.best))
        if pieces["gap"][at] in (Gap.ITEMS, Gap.RECORDS)
    ]
    candidates = task.candidates.copy()
    for record in listed:
        first, last = pieces["parent"][record] + 1, subtree_end(pieces, record, len(pieces))
        candidates[first:record] = candidates[last : subtree_end(pieces, first - 1, len(pieces))] = False
    return drafter._replace(task=task._replace(candidates=candidates))


def _shows_text(drafter: Drafter, draft: Draft) -> bool:
    """A marker and the title of an empty document are no result, if another document has text."""
    shown, given = draft.rendering.documents, drafter.source.documents
    return any(document.text for document in shown) or not any(document.text.strip() for document in given)


def _without_bare_titles(drafter: Drafter) -> Drafter:
    task, layout = drafter.task, drafter.layout
    bodies = np.repeat([extent.body for extent in drafter.source.extents], np.diff(layout.document_offsets))
    if not (candidates := task.candidates & (layout.pieces["start"] >= bodies)).any():
        return drafter
    best = int(np.where(candidates, task.objective.relevance, -np.inf).argmax())
    return drafter._replace(task=task._replace(candidates=candidates, best=best))


def _last_resort(drafter: Drafter, budget: int, original_tokens: int) -> Draft:
    """The best unit, whole or cut short, or else the smallest."""
    task = drafter.task
    smallest = int(cautious_costs(task, take(task, NO_PIECES, 0)).argmin())
    if draft := shorten(drafter, task.best, budget) or shorten(drafter, smallest, budget):
        return draft
    least = min(shortest(drafter, task.best), shortest(drafter, smallest), original_tokens)
    raise _too_small(budget, "the least valid output", least)


def _too_small(budget: int, what: str, least: int, or_else: str = "") -> BudgetError:
    return BudgetError(f"a budget of {budget} tokens cannot hold {what}: raise it to {least}{or_else}", least)
