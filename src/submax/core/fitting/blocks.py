"""Blocks that a query asks for are kept whole: a procedure, or a list, table or section that it names.

Relevance judges one unit at a time, and step 3 of a procedure seldom has a word of the question. So its
units are pinned. If they cannot all fit, each cut says how many steps or items it took, and the result warns.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from submax.core.fitting.corrections import find_corrections
from submax.core.fitting.drafts import NO_PIECES, Drafter
from submax.core.fitting.wishes import Division, Wish, division_in, stems_of, wish_of
from submax.core.jit import Ints
from submax.core.selection.packing import take
from submax.core.units.pieces import Gap, Role, is_unit
from submax.core.units.tree import ancestors, subtree_end

_NAMED = 0.6
"""The share of the query's words that a block's headings must have."""
_GUESSED = 0.5
"""The share of the budget that a block may take if only the best unit points to it."""
_OVERSIZE = 4
"""A list or section of more than this many budgets is not short, and relevance alone decides."""
_MOST_NAMED, _MOST_STEPS, _LONGEST_STEP = 4, 40, 150  # blocks, steps, and tokens in the mean
_NEAR = 40  # pieces
_MOST_WORDS = 10
"""A longer query asks about something, and names no block."""
_STEP = re.compile(r"[#* ]*+(?:\(?\d\d?[.)]\s|step \d)", re.IGNORECASE)
_SMALL_TABLE = re.compile(rb"%c%c{2,4}+(?!%c)" % (Gap.PROSE, Gap.ROWS, Gap.ROWS))  # over the pieces' gaps
_ITEM = re.compile(r"[-*+•◦▪●]\s|\(?\w{1,4}[.)]\s")
_LABEL, _SYNTAX, _PROSE = Role.LABEL.value, Role.SYNTAX.value, Gap.PROSE.value


class Block(NamedTuple):
    units: Ints  # in the order in which they get the budget
    warning: str  # for a result that lacks any of them


class _Span(NamedTuple):
    """The pieces `first:last`, of which the `openings` each start a step or an item."""

    first: int
    last: int
    openings: list[int]
    wish: Wish
    named: bool  # by the query, and not only by holding the best unit


def with_blocks(drafter: Drafter, query: str, budget: int) -> tuple[Drafter, list[Block]]:
    """The drafter with pins for what `query` asks to see whole, and for what corrects its answer."""
    if not any("\n" in document.text for document in drafter.source.documents):
        return drafter, []  # a block takes lines
    warning = "a correction in the thread did not fit the budget"
    blocks = [Block(units, warning) for units in find_corrections(drafter)]
    if not blocks and (chosen := _choose(drafter, _Outline(drafter).spans(query.lower()), budget)):
        drafter, blocks = _counting(drafter, chosen[0]), [chosen[1]]
    if blocks:
        pins = np.concatenate([drafter.task.pins, *(block.units for block in blocks)], dtype=np.int32)
        pins = pins[np.sort(np.unique(pins, return_index=True)[1])]
        drafter = drafter._replace(
            task=drafter.task._replace(pins=np.setdiff1d(pins, drafter.task.required, True))
        )
    return drafter, blocks


def _choose(drafter: Drafter, spans: Iterator[_Span], budget: int) -> tuple[_Span, Block] | None:
    """The first span that fits, or else the smallest that was surely asked for."""
    task, oversize = drafter.task, []
    for span in spans:
        units = (np.flatnonzero(is_unit(drafter.layout.pieces[span.first : span.last])) + span.first).astype(
            np.int32
        )
        block = Block(units, f"the {span.wish.value} that the query asks for did not fit the budget whole")
        tokens, is_procedure = (
            take(task._replace(required=units), NO_PIECES, 0).tokens,
            span.wish is Wish.STEPS,
        )
        if len(units) and tokens <= budget * (1 if span.named or is_procedure else _GUESSED):
            return span, block
        if len(units) and (is_procedure or (span.named and tokens <= _OVERSIZE * budget)):
            oversize.append((not is_procedure, tokens, span, block))
    if not oversize:
        return None
    *_, span, block = min(oversize, key=lambda entry: entry[:2])
    units = block.units
    if span.wish is Wish.STEPS:  # each step's first sentence, from the start, and only then their details
        urgency = -1.0 * np.isin(units, span.openings) - 2 * (units == task.best)
    else:
        urgency = -task.objective.relevance[units]
    return span, block._replace(units=units[np.argsort(urgency, kind="stable")])


def _counting(drafter: Drafter, span: _Span) -> Drafter:
    pieces = drafter.layout.pieces.copy()
    pieces["gap"][span.openings] = Gap.STEPS if span.wish is Wish.STEPS else Gap.ENTRIES
    return drafter._replace(layout=drafter.layout._replace(pieces=pieces))


class _Outline:
    """The pieces of writing as a tree. A head is a piece that others stand under."""

    def __init__(self, drafter: Drafter) -> None:
        self._source, self._layout, self._task = drafter.source, drafter.layout, drafter.task
        self._pieces = drafter.layout.pieces

    def spans(self, query: str) -> Iterator[_Span]:
        """What the query may mean, the likeliest first."""
        best, wish = self._task.best, wish_of(query)
        span = self._numbered(division) if (division := division_in(query)) else None
        if span and (wish or span.first <= best < span.last or len(stems_of(query)) < 4):
            yield span
        around = [piece for piece in (best, *ancestors(self._pieces, best)) if self._is_head(piece)]
        if around[:1] == [best] and self._pieces["role"][best] != _LABEL:
            yield from self._entry_beside(best, stems_of(query))
        if wish is None:
            tables = self._small_tables()
            yield from (self._under(head, named=True) for head in self._named(query, tables))
            yield from (self._under(head, named=False) for head in around[:2] if self._restates(head, query))
            return
        for head in self._named(query, np.unique(self._pieces["parent"]).tolist()):
            yield from self._spans_under(head, wish, named=True)
        if wish is Wish.STEPS and (steps := self._steps_around(best)):
            yield steps
        for head in around[:2]:
            if wish is Wish.STEPS or self._pieces["role"][head] != _LABEL or self._text(head).endswith(":"):
                yield from self._spans_under(head, wish, named=False)

    def _text(self, piece: int) -> str:
        return self._source.text[self._pieces["start"][piece] : self._pieces["end"][piece]]

    def _document(self, piece: int) -> int:
        return int(self._layout.document_offsets.searchsorted(piece, "right")) - 1

    def _is_head(self, piece: int) -> bool:
        """A document's own title is none: what is asked of a whole document, relevance answers."""
        start, _, _, role, gap = self._pieces[piece].tolist()[:5]
        if role == _SYNTAX or gap != _PROSE or start < self._source.extents[self._document(piece)].body:
            return False
        return piece in self._pieces["parent"][piece + 1 : piece + 3]

    def _under(self, head: int, *, named: bool) -> _Span:
        """A head and all below it. A page's mark may stand in between."""
        last = subtree_end(self._pieces, head, self._layout.document_offsets[self._document(head) + 1])
        children = (np.flatnonzero(self._pieces["parent"][head:last] == head) + head).tolist()
        items = [child for child in children if _ITEM.match(self._text(child))]
        return _Span(head, last, items, Wish.ENTRIES, named)

    def _spans_under(self, head: int, wish: Wish, *, named: bool) -> Iterator[_Span]:
        """For a procedure that is too long with all that is said around it, its steps alone will do."""
        section = self._under(head, named=named)
        if wish is not Wish.STEPS:
            yield section
            return
        starts = (at for at in range(head + 1, min(section.last, head + 200)) if _STEP.match(self._text(at)))
        steps = self._steps_around(next(starts, -1))
        yield section._replace(named=named and (not steps and bool(section.openings)))
        if steps:
            yield steps

    def _steps_around(self, piece: int) -> _Span | None:
        """The numbered steps that a piece is part of. Numbered clauses and questions are no steps."""
        path = [piece, *ancestors(self._pieces, piece)] if piece >= 0 else []
        if (step := next((at for at in path if _STEP.match(self._text(at))), None)) is None:
            return None
        document, parent = self._document(step), self._pieces["parent"][step]
        first, last = self._layout.document_offsets[document : document + 2]
        siblings = (np.flatnonzero(self._pieces["parent"][first:last] == parent) + first).tolist()
        steps = [at for at in siblings if _STEP.match(self._text(at))]
        restarts = [k for k, at in enumerate(steps) if re.match(r"\D*1\D", self._text(at))]
        steps = steps[
            max((k for k in restarts if steps[k] <= step), default=0) : min(
                (k for k in restarts if steps[k] > step), default=len(steps)
            )
        ]
        end = self._under(steps[-1], named=False).last
        brief = self._task.costs.tokens[steps[0] : end].sum() <= _LONGEST_STEP * len(steps)
        if not 1 < len(steps) <= _MOST_STEPS or not brief or self._text(step).endswith("?"):
            return None
        return _Span(steps[0], end, steps, Wish.STEPS, True)

    def _entry_beside(self, lead_in: int, asked: set[str]) -> Iterator[_Span]:
        """A lead-in may have all of a query's words but the one that matters, which a list near it has."""
        path = [lead_in, *ancestors(self._pieces, lead_in)]
        missing = asked - stems_of(" ".join(map(self._text, path)).lower())
        parent = max(self._pieces["parent"].item(lead_in), lead_in - _NEAR)
        if 0 < len(missing) <= 2:
            for at in range(parent + 1, min(lead_in + _NEAR, len(self._pieces))):
                if _ITEM.match(words := self._text(at)) and missing <= stems_of(words.lower()):
                    yield _Span(at, at + 1, [], Wish.ENTRIES, True)

    def _restates(self, head: int, query: str) -> bool:
        """Whether a heading, or the question of a FAQ, is the query in much the same words."""
        if not len(query) / 4 < len(words := self._text(head)) < 4 * len(query):
            return False
        own, asked = stems_of(words.lower()), stems_of(query)
        return len(own & asked) >= max(_NAMED * max(len(own), len(asked)), 1)

    def _small_tables(self) -> list[int]:
        """Their headers. Only the reader can tell that the row "6-15" answers for ten years."""
        return [rows.start() for rows in _SMALL_TABLE.finditer(self._pieces["gap"].tobytes())]

    def _named(self, query: str, heads: list[int]) -> list[int]:
        """Those of `heads` that have, with the pieces above them, the most of the query's words."""
        if not heads or not 0 < len(asked := stems_of(query)) <= _MOST_WORDS:
            return []
        starts, ends, parents = (self._pieces[column] for column in ("start", "end", "parent"))
        text, ranked = self._source.text, []

        @cache
        def matches(piece: int) -> tuple[set[str], set[str], float]:
            """The words asked in a piece, those in or above it, and their share of its own."""
            if piece < 0:
                return set(), set(), 0
            words = text[starts.item(piece) : ends.item(piece)].lower()
            own = stems_of(words) if any(map(words.__contains__, asked)) else set()
            return (
                own & asked,
                (own & asked) | matches(parents.item(piece))[1],
                len(own & asked) / (len(own) or 1),
            )

        for head in heads:
            own, inherited, share = matches(head)
            if own and len(inherited) >= _NAMED * len(asked) and self._is_head(head):
                ranked.append((-len(inherited), -share, head))
        ranked.sort()
        return [head for found, _, head in ranked[:_MOST_NAMED] if found == ranked[0][0]]

    def _numbered(self, division: Division) -> _Span | None:
        """The longest stretch that opens with this number: all under its head, or up to the next number."""
        name, number = re.escape(division.name), re.escape(division.number)
        word = f"{name} " if division.name in ("table", "note", "item") else r"(?:[^\W\d]{4,9} |§ ?)?"
        opening = re.compile(rf"[#* ]*+{word}{number}(?:\.0)?(?![\w]|\.\d)", re.IGNORECASE)
        text, starts = self._source.text, self._pieces["start"].tolist()
        spans = [
            self._division(at, division.number)
            for at, start in enumerate(starts)
            if opening.match(text, start)
        ]
        return max(
            filter(None, spans[: 4 * _MOST_NAMED]), key=lambda span: span.last - span.first, default=None
        )

    def _division(self, piece: int, number: str) -> _Span | None:
        if self._is_head(piece):
            return self._under(piece, named=True)
        stem, dot, last = number.rpartition(".")
        if not last.isdecimal() or self._pieces["role"][piece] == _SYNTAX:
            return None
        following = re.compile(rf"(?:[^\W\d]{{4,9}} )?{re.escape(stem + dot)}{int(last) + 1}(?!\w)")
        starts = self._pieces["start"][piece : piece + 200].tolist()
        size = next((k for k, start in enumerate(starts) if following.match(self._source.text, start)), None)
        return _Span(piece, piece + size, [], Wish.ENTRIES, True) if size else None
