"""The last resort: one piece, cut short at a clause or a word."""

from bisect import bisect_right

from submax.core.fitting.drafts import Draft, Drafter
from submax.formats.cuts import ends_clause, word_ends


def shorten(drafter: Drafter, piece: int, budget: int) -> Draft | None:
    """As much of one piece as fits, if any does."""
    if (whole := drafter.alone(piece)).tokens <= budget:
        return whole
    stops = _stops(drafter, piece)
    fitting = bisect_right(stops, budget, key=lambda at: drafter.alone(piece, at).tokens)
    clauses = [at for at in stops[fitting * 2 // 3 : fitting] if ends_clause(drafter.source.text, at)]
    drafts = (drafter.alone(piece, at) for at in [*clauses[-1:], *stops[:fitting][-1:], *stops[:1]])
    return next((draft for draft in drafts if draft.tokens <= budget), None)


def shortest(drafter: Drafter, piece: int) -> int:
    """The least budget for which `shorten` finds anything."""
    return min(drafter.alone(piece, at).tokens for at in [*_stops(drafter, piece)[:1], None])


def _stops(drafter: Drafter, piece: int) -> list[int]:
    return word_ends(drafter.source.text, drafter.layout.pieces[piece])
