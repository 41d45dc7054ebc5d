"""The fullest selection that fits, in as few drafts as can be."""

from submax.core.fitting.drafts import Draft, Drafter
from submax.core.selection.packing import pack, plan
from submax.options import Solver

_TOP_UPS = 2
"""How often to try again for a fuller budget, where estimates proved too cautious."""
_MARGIN = 500
"""Estimates are a little off, so one token in this many is held back, which saves a second rendering."""


def search(drafter: Drafter, budget: int, solver: Solver) -> Draft | None:
    """None if nothing fits besides the required pieces."""
    task, required = drafter.task, len(drafter.task.required)
    wanted, allowance = plan(task, budget, solver), budget - budget // _MARGIN
    fitting, top_ups, misses = None, 0, 0
    while allowance > 0:
        packing = pack(task, wanted, allowance)
        if len(packing.order) == required:
            break
        draft = drafter.draft(packing)
        spare = budget - draft.tokens
        if spare >= 0:
            fitting = draft
            overestimate = packing.tokens - draft.tokens - (allowance - budget)
            if misses or top_ups == _TOP_UPS or overestimate <= 4 + budget // 50:
                break
            allowance, top_ups = allowance + overestimate * 9 // 10, top_ups + 1
        elif fitting:
            break
        else:  # back off a little further than the miss, and twice as far after each
            excess = (-spare << misses) * packing.tokens // draft.tokens
            allowance = min(allowance, packing.tokens) - excess - excess // 8 - misses
            wanted, misses = packing.order[required:], misses + 1
    return fitting
