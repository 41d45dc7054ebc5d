"""What stands in for a run of dropped pieces."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from submax.core.jit import Ints
from submax.core.text.tokens import Counter
from submax.core.units.pieces import Gap, Pieces, is_unit

ELLIPSIS = "[…]"

_LINES = "[… {count} line{s} omitted]"
_FORMS: dict[int, str] = {
    Gap.PROSE: ELLIPSIS,
    Gap.LINES: _LINES,
    Gap.ROWS: "[… {count} row{s} omitted]",
    Gap.EXAMPLES: "[… {count} example{s} omitted]",
    Gap.RECORDS: '{{"{key}": {count}}}',
    Gap.ITEMS: '{{"{key}": {count}}}',
    Gap.MEMBERS: '"{key}": {count}',
    Gap.STRING: ELLIPSIS,
    Gap.CODE: _LINES,
    Gap.SLASHED: f"// {_LINES}",
    Gap.PYTHON: f"# {_LINES}",
    Gap.SUITE: f"...  # {_LINES}",
    Gap.FRAGMENT: ELLIPSIS,
    Gap.DIFF: _LINES,
    Gap.STEPS: "[… {count} step{s} omitted]",
    Gap.ENTRIES: "[… {count} item{s} omitted]",
}
_ALIKE = "[… {count} similar line{s} omitted]"
_PARTLY_ALIKE = "[… {count} lines omitted, {alike} like the one above]"

_JSON = bytes((Gap.RECORDS, Gap.ITEMS, Gap.MEMBERS, Gap.STRING))
_PYTHON = bytes((Gap.PYTHON, Gap.SUITE))
_UNCOUNTED = bytes((Gap.PROSE, Gap.FRAGMENT))
_FAMILIES = [next((f for f in (_JSON, _PYTHON, _UNCOUNTED) if gap in f), bytes((gap,))) for gap in Gap]
"""By gap: the gaps that one marker can stand for together."""
_UNIT_COUNTED = bytes((Gap.ROWS, Gap.EXAMPLES))
_ASKED_FOR = bytes((Gap.STEPS, Gap.ENTRIES))
_INSIDE_JSON = bytes((Gap.ITEMS, Gap.MEMBERS))
_INDENTED = bytes((Gap.CODE, Gap.SLASHED, Gap.PYTHON, Gap.SUITE))

_INDENT = re.compile(r"[ \t]*")
_STATEMENT_INDENT = re.compile(r"(?:[ \t\f]*+(?:#.*+)?\r?\n)*+([ \t\f]*)")


class Cut(NamedTuple):
    """The dropped pieces `first:last`, and the white space on each side (none at a document's edge)."""

    first: int
    last: int
    before: str
    after: str


def marker_tokens(count: Counter) -> Ints:
    """What a typical marker costs, by `Gap`."""
    marks = [_FORMS[gap].format(count=12, s="s", key="_omitted") for gap in Gap]
    return np.array(count([f" {mark}" if mark == ELLIPSIS else f"{mark}\n" for mark in marks]), np.int32)


class Markers:
    """The markers of one rendering, which asks for them in reading order."""

    def __init__(self, text: str, pieces: Pieces, compact: bool) -> None:
        """`compact` markers in JSON have no white space in or around them, which saves tokens."""
        self._compact = compact
        self._starts, self._ends = (np.ascontiguousarray(pieces[edge]).data for edge in ("start", "end"))
        self._text, self._pieces, self._gaps = text, pieces, pieces["gap"].tobytes()
        self._parents, self._templates = pieces["parent"], pieces["template"]
        self._marks_in: defaultdict[int, int] = defaultdict(int)  # by JSON object

    def mark(self, cut: Cut) -> str:
        """The text that replaces a cut of more than prose, and the white space around it."""
        gaps = self._gaps[cut.first : cut.last]
        if gaps[0] in _INSIDE_JSON:
            mark = self._siblings(cut)
            return mark.replace(" ", "") if self._compact else f"{cut.before}{mark}{cut.after}"
        for gap in _ASKED_FOR:
            if count := gaps.count(gap):
                return spaced(_FORMS[gap].format(count=count, s="s" * (count > 1)), cut.before, cut.after)
        return self._mixed(cut, gaps) if gaps.lstrip(_FAMILIES[gaps[0]]) else self._counted(cut)

    def _mixed(self, cut: Cut, gaps: bytes) -> str:
        """Count the rest of the list that is shown above, and the start of the one below."""
        first, last, before, after = cut
        head = tail = ""
        if before and gaps[0] not in _UNCOUNTED and self._continues(first):
            first = cut.last - len(gaps.lstrip(_FAMILIES[gaps[0]]))
            head, before = self._counted(Cut(cut.first, first, before, "\n")), ""
        if after and gaps[-1] not in _UNCOUNTED and self._continues(last):
            last = cut.first + len(gaps.rstrip(_FAMILIES[gaps[-1]]))
            tail, after = self._counted(Cut(last, cut.last, "\n" * (first < last), after)), ""
        return head + (spaced(ELLIPSIS, before, after) if first < last else "") + tail

    def _continues(self, piece: int) -> bool:
        """Whether a piece is of one list with the piece before it."""
        return self._gaps[piece - 1] in _FAMILIES[self._gaps[piece]] or bool(
            self._parents[piece] == piece - 1 and self._gaps[piece] in _UNIT_COUNTED
        )

    def _counted(self, cut: Cut) -> str:
        gap = self._gaps[cut.first]
        if gap in _JSON:
            count = self._gaps.count(Gap.RECORDS, cut.first, cut.last)
            return spaced(_FORMS[Gap.RECORDS].format(key=self._key, count=count), cut.before, cut.after)
        if gap not in _UNIT_COUNTED:
            return self._lines(cut)
        count = self._units.count(True, cut.first, cut.last)
        mark = _FORMS[gap].format(count=count, s="s" * (count > 1)) if count else ELLIPSIS
        return spaced(mark, cut.before, cut.after)

    def _lines(self, cut: Cut) -> str:
        """Blank lines between a cut and the lines around it are dropped and counted too."""
        first, last, before, after = cut
        gap, start = self._gaps[first], self._starts[first]
        count = self._text.count("\n", start, self._ends[last - 1]) + 1
        if "\n" in before and self._continues(first):
            count, before = count + before.count("\n") - 1, "\n"
        if "\n" in after and self._continues(last):
            count, after = count + after.count("\n") - 1, after[after.rfind("\n") :]
        alike = self._alike(first, last) if before and self._templates[first - 1] else 0
        form = _ALIKE if alike == count else _PARTLY_ALIKE if alike else _FORMS[gap]
        mark = form.format(count=count, s="s" * (count > 1), alike=alike)
        return spaced(self._indent(gap, start) + mark, before, after)

    def _alike(self, first: int, last: int) -> int:
        """How many dropped log entries repeat the template of the one that is shown above them."""
        return int(np.count_nonzero(self._templates[first:last] == self._templates[first - 1]))

    def _indent(self, gap: int, start: int) -> str:
        match = (_STATEMENT_INDENT if gap in _PYTHON else _INDENT).match(self._text, start)
        return match[match.lastindex or 0] if match and gap in _INDENTED else ""

    def _siblings(self, cut: Cut) -> str:
        """Inside JSON, a cut is whole values of one container, and its marker takes over their last comma."""
        gap, parent = self._gaps[cut.first], int(self._parents[cut.first])
        count, key = (
            int(self._items[cut.first : cut.last] @ (self._parents[cut.first : cut.last] == parent)),
            self._key,
        )
        if gap == Gap.MEMBERS:  # a parser would keep only one of two equal keys
            self._marks_in[parent] += 1
            key += f"_{self._marks_in[parent]}" * (self._marks_in[parent] > 1)
        return _FORMS[gap].format(key=key, count=count) + "," * (
            self._text[self._ends[cut.last - 1] - 1] == ","
        )

    @cached_property
    def _units(self) -> bytes:
        return is_unit(self._pieces).tobytes()

    @cached_property
    def _items(self) -> Ints:
        items: Ints = self._pieces["extra_items"].astype(np.int32) + 1
        return items

    @cached_property
    def _key(self) -> str:
        """A JSON key that the source does not use, so that a marker cannot pass for data."""
        key = "_omitted"
        while f'"{key}' in self._text:
            key = f"_{key}"
        return key


def spaced(mark: str, before: str, after: str) -> str:
    """A marker between what is left of the white space on each side of its cut."""
    if before == after and after in (" ", "\n"):
        return before + mark + after
    indent = after[after.rfind("\n") + 1 :] if "\n" in after else ""
    return f"{_squeeze(before)}{mark}{_squeeze(after)}{indent}"


def _squeeze(space: str) -> str:
    return "\n" * min(space.count("\n"), 2) or (" " if space else "")
