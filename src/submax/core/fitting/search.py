"""The fullest selection that fits, in as few drafts as can be."""

from submax.core.fitting.drafts import Draft, Drafter
from submax.core.jit import Ints
from submax.core.selection.packing import pack, plan
from submax.options import Solver

_TOP_UPS = 2
"""How often to try again for a fuller budget, where estimates proved too cautious."""
_MARGIN = 500
"""Estimates are a little off, so one token in this many is held back, which saves a second rendering."""


def search(drafter: Drafter, budget: int, solver: Solver) -> Draft | None:
    """None if nothing fits besides the required pieces.

    Packing works on estimated costs, within an `allowance`. Only a draft's recount tells whether it fits.
    """
    wanted, allowance = plan(drafter.task, budget, solver), budget - budget // _MARGIN
    draft = _draft(drafter, wanted, allowance)
    if draft and draft.tokens <= budget:
        return _top_up(drafter, draft, wanted, allowance, budget)
    return _back_off(drafter, draft, allowance, budget)


def _draft(drafter: Drafter, wanted: Ints, allowance: int) -> Draft | None:
    packing = pack(drafter.task, wanted, allowance)
    return drafter.draft(packing) if len(packing.order) > len(drafter.task.required) else None


def _top_up(drafter: Drafter, draft: Draft, wanted: Ints, allowance: int, budget: int) -> Draft:
    """Where estimates were too high, hand most of the difference back, for as long as the result fits."""
    for _ in range(_TOP_UPS):
        unspent = draft.packing.tokens - draft.tokens - (allowance - budget)
        if unspent <= 4 + budget // 50:
            break
        allowance += unspent * 9 // 10
        fuller = _draft(drafter, wanted, allowance)
        if not fuller or fuller.tokens > budget:
            break
        draft = fuller
    return draft


def _back_off(drafter: Drafter, draft: Draft | None, allowance: int, budget: int) -> Draft | None:
    """Where they were too low, give up a little more than the excess, and twice as much after each miss."""
    misses = 0
    while draft and draft.tokens > budget:
        excess = (draft.tokens - budget) * 2**misses * draft.packing.tokens // draft.tokens
        allowance = min(allowance, draft.packing.tokens) - excess - excess // 8 - misses
        chosen = draft.packing.order[len(drafter.task.required) :]
        draft, misses = _draft(drafter, chosen, allowance) if allowance > 0 else None, misses + 1
    return draft
