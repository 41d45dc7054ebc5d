"""Why each unit was kept or dropped. Nothing is worked out until `Result.explain` asks."""

from dataclasses import dataclass

import numpy as np

from submax.core.jit import Bools
from submax.core.selection.objective import itemise
from submax.core.selection.packing import Packing, Task
from submax.core.text.source import Source
from submax.core.units.pieces import Layout, is_unit
from submax.result import Decision, Reason, Span


@dataclass(frozen=True, slots=True)
class Account:
    source: Source
    layout: Layout
    task: Task
    packing: Packing
    cut: int

    def __call__(self) -> list[Decision]:
        objective, pieces, offsets = self.task.objective, self.layout.pieces, self.layout.document_offsets
        order = self.packing.order
        rest = np.setdiff1d(np.arange(len(pieces), dtype=np.int32), order)
        gains = itemise(objective, np.concatenate((order, rest)), len(order))
        reasons = self._reasons(gains.sum(axis=1) <= objective.prices)
        documents = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        columns = (
            documents,
            pieces["start"],
            pieces["end"],
            self.packing.shown,
            self.task.costs.tokens,
            gains,
            objective.prices,
        )
        decisions = []
        for piece in np.flatnonzero(is_unit(pieces)):
            document, start, end, kept, tokens, gain, price = (column[piece].tolist() for column in columns)
            body = self.source.extents[document].body
            if start >= body:
                span, text = Span(document, start - body, end - body), self.source.text[start:end]
                decisions.append(
                    Decision(span, text, kept, reasons[piece], tokens, gain[0], gain[1], gain[2], price)
                )
        return decisions

    def _reasons(self, overpriced: Bools) -> list[Reason]:
        groups, order, shown = self.task.objective.groups, self.packing.order, self.packing.shown
        pieces = np.arange(len(groups))
        rules: dict[Reason, Bools] = {  # the first that applies
            "cut": pieces == self.cut,
            "pinned": shown & np.isin(pieces, np.concatenate((self.task.required, self.task.pins))),
            "selected": np.isin(pieces, order),
            "needed": shown,
            "repeat": ~self.task.candidates | np.isin(groups, groups[order]),
            "price": overpriced,
        }
        reasons: list[Reason] = np.select(list(rules.values()), list(rules), "budget").tolist()
        return reasons


@dataclass(frozen=True, slots=True)
class Untouched:
    """The account of input that fitted as it was: it was never split, so each document is one unit."""

    source: Source
    tokens: list[int]

    def __call__(self) -> list[Decision]:
        return [
            Decision(
                Span(index, 0, len(document.text)), document.text, True, "fits", tokens, 0.0, 0.0, 0.0, 0.0
            )
            for index, (document, tokens) in enumerate(zip(self.source.documents, self.tokens, strict=True))
            if document.text
        ]
