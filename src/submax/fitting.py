"""The hard budget: select on estimates, then render and recount until the output really fits."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from submax.errors import BudgetError
from submax.jit import Ints
from submax.options import Solver
from submax.rendering.render import Rendering, render
from submax.selection.packing import Packing, Task, cautious_costs, fill, plan, take
from submax.text.source import Source
from submax.text.tokens import Counter
from submax.units.cuts import cut_piece, ends_clause, in_json, word_ends
from submax.units.pieces import Layout

_TOP_UPS = 2
"""How often to try again for a fuller budget, where estimates proved too cautious."""
_MARGIN = 500
"""Estimates are a little off, so one token in this many is held back, which saves a second rendering."""
_OUTWEIGHS = 5
"""A sentence too long for the budget is cut short if it is this many times as relevant as what fits."""
_NONE = np.empty(0, np.int32)


class Draft(NamedTuple):
    rendering: Rendering
    tokens: int
    packing: Packing
    cut: int = -1  # the piece that was cut short


@dataclass(frozen=True, slots=True)
class Fitter:
    source: Source
    layout: Layout
    count: Counter
    task: Task
    budget: int
    original_tokens: int

    def fit(self, pins: Ints, solver: Solver) -> Draft:
        """The best output that fits. In a conflict: the budget, `keep`, valid structure, then `pins`."""
        if len(self.task.required):
            least = self._draft(take(self.task, _NONE, 0))
            if least.tokens > self.budget:
                raise self._too_small("what `keep` matches", least.tokens, ", or keep less")
            return self._search(pins, solver) or least
        draft = self._search(pins, solver)
        relevance, best = self.task.objective.relevance, self._best()
        if draft is None:
            return self._last_resort(best)
        if not len(pins) and relevance[best] > _OUTWEIGHS * relevance[draft.packing.order].sum():
            return self._shorten(best) or draft
        return draft

    def oversized_record(self) -> int | None:
        """The most relevant piece, if it is JSON that does not fit together with the rest of its record."""
        if len(self.task.required) or not in_json(self.layout, best := self._best()):
            return None
        return best if self._alone(best, None).tokens > self.budget else None

    def _best(self) -> int:
        return int(np.where(self.task.candidates, self.task.objective.relevance, -1.0).argmax())

    def _search(self, pins: Ints, solver: Solver) -> Draft | None:
        pinned = take(self.task, pins, self.budget)
        wanted = np.concatenate(
            (pinned.order[len(self.task.required) :], plan(self.task, pinned, self.budget, solver))
        )
        allowance = self.budget - self.budget // _MARGIN
        fitting, top_ups, misses = None, 0, 0
        while allowance > 0:
            packing = fill(self.task, take(self.task, wanted, allowance), allowance)
            if len(packing.order) == len(self.task.required):
                break
            draft = self._draft(packing)
            spare = self.budget - draft.tokens
            if spare >= 0:
                fitting = draft
                overestimate = packing.tokens - draft.tokens - (allowance - self.budget)
                if misses or top_ups == _TOP_UPS or overestimate <= 4 + self.budget // 50:
                    break
                allowance, top_ups = allowance + overestimate * 9 // 10, top_ups + 1
            elif fitting:
                break
            else:  # each miss backs off twice as far
                allowance = (
                    min(allowance, packing.tokens)
                    + (spare << misses) * packing.tokens // draft.tokens
                    - misses
                )
                wanted, misses = packing.order[len(self.task.required) :], misses + 1
        return fitting

    def _last_resort(self, best: int) -> Draft:
        """The best unit, whole or cut short, or else the smallest."""
        smallest = int(cautious_costs(self.task, take(self.task, _NONE, 0)).argmin())
        if draft := self._shorten(best) or self._shorten(smallest):
            return draft
        least = min(self._alone(p, at).tokens for p in (best, smallest) for at in [*self._stops(p)[:1], None])
        raise self._too_small("the least valid output", least)

    def _shorten(self, piece: int) -> Draft | None:
        """As much of one piece as fits, if any does."""
        if (whole := self._alone(piece, None)).tokens <= self.budget:
            return whole
        stops = self._stops(piece)
        fitting = bisect_right(stops, self.budget, key=lambda at: self._alone(piece, at).tokens)
        clauses = [at for at in stops[fitting * 2 // 3 : fitting] if ends_clause(self.source.text, at)]
        drafts = (self._alone(piece, at) for at in [*clauses[-1:], *stops[:fitting][-1:], *stops[:1]])
        return next((draft for draft in drafts if draft.tokens <= self.budget), None)

    def _stops(self, piece: int) -> list[int]:
        return word_ends(self.source.text, self.layout.pieces[piece])

    def _alone(self, piece: int, stop: int | None) -> Draft:
        packing = take(self.task._replace(required=np.array([piece], np.int32)), _NONE, 0)
        if stop is None:
            return self._draft(packing)
        layout = cut_piece(self.source.text, self.layout, piece, stop)
        rendering = render(self.source, layout, np.insert(packing.shown, piece + 1, False))
        return Draft(rendering, self.count([rendering.text])[0], packing, piece)

    def _draft(self, packing: Packing) -> Draft:
        rendering = render(self.source, self.layout, packing.shown)
        return Draft(rendering, self.count([rendering.text])[0], packing)

    def _too_small(self, what: str, tokens: int, or_else: str = "") -> BudgetError:
        least = min(tokens, self.original_tokens)
        return BudgetError(
            f"a budget of {self.budget} tokens cannot hold {what}: raise it to {least}{or_else}", least
        )
