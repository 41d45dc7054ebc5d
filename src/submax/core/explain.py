"""Why each unit was kept or dropped. Nothing is worked out until `Result.explain` asks."""

import numpy as np

from submax.core.jit import Bools
from submax.core.selection.objective import itemise
from submax.core.selection.packing import Packing, Task
from submax.core.text.source import Source
from submax.core.units.pieces import Layout, is_unit
from submax.decisions import Decision, Reason, Span


def explain_choices(source: Source, layout: Layout, task: Task, packing: Packing, cut: int) -> list[Decision]:
    """`cut` is the piece that was cut short, or -1."""
    objective, pieces, offsets = task.objective, layout.pieces, layout.document_offsets
    rest = np.setdiff1d(np.arange(len(pieces), dtype=np.int32), packing.order)
    gains = itemise(objective, np.concatenate((packing.order, rest)), len(packing.order))
    reasons = _reasons(task, packing, cut, pieces["repeat"], overpriced=gains.sum(axis=1) <= objective.prices)
    documents = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    decisions = []
    for piece in np.flatnonzero(is_unit(pieces)).tolist():
        document, (start, end) = int(documents[piece]), pieces[piece].tolist()[:2]
        coverage, diversity, relevance = gains[piece].tolist()
        if start >= (body := source.extents[document].body):
            decision = Decision(
                span=Span(document, start - body, end - body),
                text=source.text[start:end],
                kept=bool(packing.shown[piece]),
                reason=reasons[piece],
                tokens=int(task.costs.tokens[piece]),
                coverage=coverage,
                diversity=diversity,
                relevance=relevance,
                price=float(objective.prices[piece]),
            )
            decisions.append(decision)
    return decisions


def explain_unchanged(source: Source, tokens: list[int]) -> list[Decision]:
    """Input that fitted as it was has never been split, so each document is one unit."""
    no_gains = {"coverage": 0.0, "diversity": 0.0, "relevance": 0.0, "price": 0.0}
    return [
        Decision(Span(index, 0, len(document.text)), document.text, True, "fits", count, **no_gains)
        for index, (document, count) in enumerate(zip(source.documents, tokens, strict=True))
        if document.text
    ]


def _reasons(task: Task, packing: Packing, cut: int, routine: Bools, overpriced: Bools) -> list[Reason]:
    groups, order, shown = task.objective.groups, packing.order, packing.shown
    pieces = np.arange(len(groups))
    rules: dict[Reason, Bools] = {  # the first that applies
        "cut": pieces == cut,
        "pinned": shown & np.isin(pieces, np.concatenate((task.required, task.pins))),
        "selected": np.isin(pieces, order),
        "needed": shown,
        "routine": routine & ~task.candidates,
        "repeat": ~task.candidates | np.isin(groups, groups[order]),
        "price": overpriced,
    }
    reasons: list[Reason] = np.select(list(rules.values()), list(rules), "budget").tolist()
    return reasons
