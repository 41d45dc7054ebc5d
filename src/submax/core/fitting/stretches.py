"""The stretches of a text that a query may be asking for: a procedure, a list, a table or a section."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from submax.core.fitting.drafts import Drafter
from submax.core.fitting.wishes import Division, Wish, division_in, stems_of, wish_of
from submax.core.units.pieces import Gap, Role
from submax.core.units.tree import ancestors, subtree_end

_NAMED = 0.6
"""The share of the query's words that a block's headings must have."""
_MOST_WORDS = 10
"""A longer query asks about something, and names no block."""
_MOST_NAMED, _MOST_NUMBERED = 4, 16  # blocks
_MOST_STEPS, _LONGEST_STEP = 40, 150  # the second is a mean, in tokens
_NEAR, _FAR = 40, 200  # pieces
_STEP = re.compile(r"[#* ]*+(?:step |\(?(?=\d\d?[.)]\s))(?P<number>\d+)", re.IGNORECASE)
_ITEM = re.compile(r"[-*+•◦▪●]\s|\(?\w{1,4}[.)]\s")
_SMALL_TABLE = re.compile(rb"%c%c{2,4}+(?!%c)" % (Gap.PROSE, Gap.ROWS, Gap.ROWS))  # over the pieces' gaps
_LABEL, _SYNTAX, _PROSE = Role.LABEL.value, Role.SYNTAX.value, Gap.PROSE.value


class Claim(IntEnum):
    """How surely a query means a stretch."""

    GUESSED = 0
    """The best unit lies in it."""
    NAMED = 1
    """Its headings have the query's words."""
    ASKED = 2
    """The query also says that it wants all of it."""


class Stretch(NamedTuple):
    """The pieces `first:last`, of which the `openings` each start a step or an item."""

    first: int
    last: int
    claim: Claim
    openings: tuple[int, ...] = ()
    is_procedure: bool = False


class Finder:
    """Reads the pieces of writing as a tree. A head is a piece that others stand under."""

    def __init__(self, drafter: Drafter) -> None:
        self._source, self._layout, self._task = drafter.source, drafter.layout, drafter.task
        self._pieces = pieces = drafter.layout.pieces
        self._starts, self._ends, self._parents = pieces["start"], pieces["end"], pieces["parent"]

    def stretches(self, query: str) -> Iterator[Stretch]:
        """What `query`, in lower case, may mean. The likeliest comes first."""
        best, wish = self._task.best, wish_of(query)
        numbered = self._numbered(division) if (division := division_in(query)) else None
        if numbered and (wish or numbered.first <= best < numbered.last or len(stems_of(query)) < 4):
            yield numbered
        around = [piece for piece in [best, *ancestors(self._pieces, best)[:2]] if self._is_head(piece)]
        if around[:1] == [best]:
            yield from self._entries_beside(best, query)
        for head in self._named(query, any_head=wish is not None):
            yield from self._under(head, wish, Claim.NAMED)
        if wish is Wish.STEPS and (steps := self._steps_around(best)):
            yield steps
        for head in around[:2]:
            if wish is Wish.STEPS or self._is_list(head) or self._restates(head, query):
                yield from self._under(head, wish, Claim.GUESSED)

    def _text(self, piece: int) -> str:
        return self._source.text[self._starts.item(piece) : self._ends.item(piece)]

    def _document(self, piece: int) -> int:
        return bisect_right(self._layout.document_offsets.data, piece) - 1

    def _is_head(self, piece: int) -> bool:
        """A document's own title is none: what is asked of a whole document, relevance answers."""
        start, _, _, role, gap = self._pieces.item(piece)[:5]
        if role == _SYNTAX or gap != _PROSE or piece not in self._parents[piece + 1 : piece + 3].tolist():
            return False
        return bool(start >= self._source.extents[self._document(piece)].body)

    def _is_list(self, head: int) -> bool:
        return bool(_ITEM.match(self._text(head + 1)))

    def _end(self, head: int) -> int:
        return subtree_end(self._pieces, head, self._layout.document_offsets[self._document(head) + 1])

    def _children(self, parent: int, first: int, last: int) -> list[int]:
        children: list[int] = (np.flatnonzero(self._parents[first:last] == parent) + first).tolist()
        return children

    def _under(self, head: int, wish: Wish | None, claim: Claim) -> Iterator[Stretch]:
        """A head and all below it. If that is too long, the steps in it will do for a procedure."""
        last = self._end(head)
        items = tuple(child for child in self._children(head, head, last) if _ITEM.match(self._text(child)))
        inside = range(head + 1, min(last, head + _FAR)) if wish is Wish.STEPS else ()
        step = next((at for at in inside if _STEP.match(self._text(at))), None)
        steps = None if step is None else self._steps_around(step)
        if steps:
            claim = Claim.GUESSED
        elif claim == Claim.NAMED and (wish is Wish.ENTRIES or (wish and items)):
            claim = Claim.ASKED
        yield Stretch(head, last, claim, items, is_procedure=wish is Wish.STEPS and not steps and bool(items))
        if steps:
            yield steps

    def _steps_around(self, piece: int) -> Stretch | None:
        """The numbered steps that a piece is part of. Numbered clauses and questions are no steps."""
        path = [piece, *ancestors(self._pieces, piece)]
        if (step := next((at for at in path if _STEP.match(self._text(at))), None)) is None:
            return None
        document = self._document(step)
        steps: list[int] = []
        for at in self._children(
            self._parents[step], *self._layout.document_offsets[document : document + 2]
        ):
            if number := _STEP.match(self._text(at)):
                if number["number"] == "1" and steps and self._end(steps[-1]) < at:  # another list starts
                    if at > step:
                        break
                    steps = []
                steps.append(at)
        end = self._end(steps[-1])
        brief = self._task.costs.tokens[steps[0] : end].sum() <= _LONGEST_STEP * len(steps)
        if not 1 < len(steps) <= _MOST_STEPS or not brief or self._text(step).endswith("?"):
            return None
        return Stretch(steps[0], end, Claim.ASKED, tuple(steps), is_procedure=True)

    def _entries_beside(self, lead_in: int, query: str) -> Iterator[Stretch]:
        """A lead-in may have all of a query's words but the one that matters, which a list near it has."""
        path = [lead_in, *ancestors(self._pieces, lead_in)]
        missing = stems_of(query) - stems_of(" ".join(map(self._text, path)).lower())
        first = max(self._parents.item(lead_in), lead_in - _NEAR) + 1
        for at in range(first, min(lead_in + _NEAR, len(self._pieces))) if 0 < len(missing) <= 2 else ():
            if _ITEM.match(words := self._text(at)) and missing <= stems_of(words.lower()):
                yield Stretch(at, at + 1, Claim.NAMED)

    def _restates(self, head: int, query: str) -> bool:
        """Whether a heading, or the question of a FAQ, is the query in much the same words."""
        if not len(query) / 4 < len(words := self._text(head)) < 4 * len(query):
            return False
        own, asked = stems_of(words.lower()), stems_of(query)
        return len(own & asked) >= max(_NAMED * max(len(own), len(asked)), 1)

    def _small_tables(self) -> list[int]:
        """Their headers. Only the reader can tell that the row "6-15" answers for ten years."""
        gaps = self._pieces["gap"].tobytes()
        return [table.start() for table in _SMALL_TABLE.finditer(gaps)] if Gap.ROWS in gaps else []

    def _named(self, query: str, *, any_head: bool) -> list[int]:
        """The heads, or only small tables', that have with those above them the most of the query's words."""
        if query.count(" ") > 2 * _MOST_WORDS:
            return []
        heads = set(self._parents.tolist()) if any_head else self._small_tables()
        if not heads or not 0 < len(asked := stems_of(query)) <= _MOST_WORDS:
            return []

        @cache
        def stems(piece: int) -> set[str]:
            words = self._text(piece).lower()
            return stems_of(words) if any(map(words.__contains__, asked)) else set()

        ranked = []
        for head in heads:
            if head >= 0 and (own := stems(head) & asked):
                found = asked & own.union(*map(stems, ancestors(self._pieces, head)))
                if len(found) >= _NAMED * len(asked) and self._is_head(head):
                    ranked.append((-len(found), -len(own) / len(stems(head)), head))
        ranked.sort()
        return [head for count, _, head in ranked[:_MOST_NAMED] if count == ranked[0][0]]

    def _numbered(self, division: Division) -> Stretch | None:
        """The longest stretch that opens with this number. A table or a note must be called so."""
        word = (
            f"{division.name} " if division.name in ("table", "note", "item") else r"(?:[^\W\d]{4,9} |§ ?)?"
        )
        opening = re.compile(rf"[-#* ]*+{word}{re.escape(division.number)}(?:\.0)?(?!\w|\.\d)", re.IGNORECASE)
        starts = [
            at for at, start in enumerate(self._starts.tolist()) if opening.match(self._source.text, start)
        ]
        found = filter(None, (self._division(at, division.number) for at in starts[:_MOST_NUMBERED]))
        return max(found, key=lambda stretch: stretch.last - stretch.first, default=None)

    def _division(self, piece: int, number: str) -> Stretch | None:
        """All under a head. In text that has lost its lines, all up to the next number."""
        if self._is_head(piece):
            return next(self._under(piece, Wish.ENTRIES, Claim.NAMED))
        chapter, dot, last = number.rpartition(".")
        if not last.isdecimal() or self._pieces["role"][piece] == _SYNTAX:
            return None
        following = re.compile(rf"[- ]*+(?:[^\W\d]{{4,9}} )?{re.escape(chapter + dot)}{int(last) + 1}(?!\w)")
        starts = self._starts[piece : piece + _FAR].tolist()
        size = next((k for k, start in enumerate(starts) if following.match(self._source.text, start)), 0)
        return Stretch(piece, piece + size, Claim.ASKED) if size else None
