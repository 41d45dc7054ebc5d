"""What gives way in a conflict. First comes the budget, then `keep`, valid structure, and the pins."""

from submax.core.fitting.drafts import NO_PIECES, Draft, Drafter
from submax.core.fitting.search import search
from submax.core.fitting.shorten import shorten, shortest
from submax.core.selection.packing import cautious_costs, take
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
    if (draft := search(drafter, budget, solver)) is None:
        return _last_resort(drafter, budget, original_tokens)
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
