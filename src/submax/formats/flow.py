"""Running text: paragraphs under their pages, headings, speakers and items, and the blocks among them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from submax.core.units.outline import Outline, Sketch
from submax.core.units.pieces import Gap, Role
from submax.formats.embedded import find_json
from submax.formats.examples import find_examples, find_headers
from submax.formats.labels import find_labels
from submax.formats.languages import starts_as_code
from submax.formats.markdown import (
    add_fence,
    add_quote,
    add_table,
    find_fences,
    find_tables,
    heading_level,
    mark_bold_headings,
)
from submax.formats.shapes import Lines, survey
from submax.formats.structured import add_structured
from submax.formats.transcript import find_turns
from submax.options import Kind

_WRITING = re.compile(r"\s*+(?:[^\W\da-z_]|#+ |```|~~~|\*\*|\||\[Page |<[^\W\d])")
"""How a text starts that is meant for people. Code and data seldom start so."""
PROSE = re.compile(r"\s*+(?:(?![A-Z]{4})[^\W\da-z_][\w.'’-]*+(?:,? [^\s,={]++){4}|[\u0e00-\ud7a3]{9})")
"""How a sentence starts."""

# Patterns over `Lines.shapes`. A block found beforehand has a capital for its first line, and then dots.
_DATA = re.compile(rb"[dC](?:(?:[pc|=>\#-]{0,4}+|[ \#]{1,30}+)[dC])*+")
_BLOCK = re.compile(
    rb"""
    (?P<turn>S[pc]*+) | (?P<item>-[pdcC]*+) | (?P<heading>\#|[pc]=) | (?P<quote>>++)
    | (?P<fence>F\.*+) | (?P<table>T\.*+) | (?P<example>E\.*+) | (?P<page>P) | (?P<rule>=)
    | (?P<data>%b) | (?P<paragraph>[^ ][pc]*+)
    """
    % _DATA.pattern,
    re.VERBOSE,
)
_PARAGRAPHS = re.compile(rb"(?: ++[pc]++(?!=))++")
_MARKED = re.compile(rb"[FTEPS]")
_FRONT_MATTER = re.compile(rb"=[cC][pdcC-]{0,50}+=")
_AS_PLAIN, _UNMARKED = bytes.maketrans(b"dC", b"pc"), bytes.maketrans(b"#f", b"dd")
_WRITTEN = re.compile(r"\S")
_INTRODUCED, _COLONS = ("item", "fence", "table", "quote"), (":", "：", ":**")

# A scope closes those of its own rank and higher. Headings have the ranks 1 to 6, and items add their indent.
_ROOT, _PAGE, _SPEAKER_OVER_HEADINGS, _SPEAKER, _LEAD_IN, _ITEM = -2, -1, 0, 7, 8, 9
_SPEECH_ENDS = {
    _SPEAKER_OVER_HEADINGS: re.compile(rb" *+(?:[SP]|\Z)"),
    _SPEAKER: re.compile(rb" *+(?:[SP#]|[pc]=|\Z)"),
}


def is_writing(text: str, start: int, end: int) -> bool:
    """A program's opening comment looks like a heading, so the first line past it decides."""
    return bool(_WRITING.match(text, start, end)) and not starts_as_code(text, start, end)


class _Scope(NamedTuple):
    rank: int
    block: int


class Flow:
    """Adds stretches of text to an outline. A heading in one stretch holds for those after it."""

    def __init__(self, outline: Outline, parent: int, kind: Kind | None = None) -> None:
        self._outline, self._kind = outline, kind
        self._scopes = [_Scope(_ROOT, parent)]
        self._speaker = self._scopes[0]
        self._held: tuple[int, int] | None = None  # paragraphs wait here, so that a run of them is one block

    @property
    def parent(self) -> int:
        return self._scopes[-1].block

    def add(self, start: int, end: int) -> None:
        text = self._outline.text
        if not (first := _WRITTEN.search(text, start, end)):
            return
        line_end = text.find("\n", first.start(), end)
        if self._kind or first[0] in "#>" or (line_end >= 0 and _WRITTEN.search(text, line_end, end)):
            self._add_lines(start, end)
        elif not add_structured(self._outline, start, end, self.parent):
            if not self._add_around_json(start, end):
                self._hold(start, end)
            self._flush()

    def _add_lines(self, start: int, end: int) -> None:
        outline, lines = self._outline, survey(self._outline, start, end)
        mark_bold_headings(outline.text, lines)
        _unmark_strays(outline.text, lines)
        if not self._kind and _is_plain(outline.text, lines):
            if PROSE.match(outline.text, start, end) or not add_structured(outline, start, end, self.parent):
                outline.add(start, end, Role.SENTENCE, self.parent)
            return
        turns = self._mark_blocks(lines)
        written = self._kind or (_MARKED.search(lines.shapes) and is_writing(outline.text, start, end))
        if written or not add_structured(outline, start, end, self.parent):
            self._walk(lines, turns)

    def _mark_blocks(self, lines: Lines) -> dict[int, int]:
        """Mark the blocks that one line cannot show. Returns where each speaker's name ends, by line."""
        text, kind = self._outline.text, self._kind
        if lines.shapes.startswith(b"P"):  # a PDF has no markup, though it may print some
            lines.shapes[:] = lines.shapes.translate(_UNMARKED)
        if b"f" in lines.shapes:
            _mark(lines, b"F", find_fences(text, lines))
        _mark(lines, b"T", find_tables(text, lines))
        labels = find_labels(text, lines)
        if kind != "transcript" and (examples := find_examples(lines, labels, kind == "examples")):
            if kind != "examples" and (headers := find_headers(lines, labels)):
                for first, end in headers.items():  # a document's fields stand over it as a speaker does
                    last = bisect_left(lines.ends, end, first)
                    lines.shapes[first : last + 1] = b"S".ljust(last + 1 - first, b"c")
                return headers
            _mark(lines, b"E", examples)
            return {}
        turns = {turn.line: turn.end for turn in find_turns(lines, labels, kind == "transcript")}
        for line in turns:
            lines.shapes[line] = ord("S")
        return turns

    def _walk(self, lines: Lines, turns: dict[int, int]) -> None:
        shapes, at = lines.shapes, 0
        speaker = _SPEAKER if b"#" in shapes[: shapes.find(b"S") + 1] else _SPEAKER_OVER_HEADINGS
        if front_matter := _FRONT_MATTER.match(shapes):
            at = front_matter.end()
            self._outline.add(*lines.span(0, at), Role.WHOLE, self.parent)
        while found := _BLOCK.search(shapes, at):
            first, at = found.span()
            start, end = lines.span(first, at)
            self._close(_ITEM + lines.indents[first])
            if self._scopes[-1].rank < _ITEM:
                self._follow_lead_in(found.lastgroup)
            match found.lastgroup:
                case "paragraph":
                    if self._scopes[-1].rank < _ITEM and (more := _PARAGRAPHS.match(shapes, at)):
                        at, end = more.end(), lines.ends[more.end() - 1]
                    self._hold(start, end)
                case "turn":
                    self._add_turn(speaker, start, turns[first], end)
                case "item":
                    opens = self._scopes[-1].rank < _ITEM
                    self._open(_ITEM + lines.indents[first], start, end, Role.SENTENCE, opens)
                case "heading":
                    self._add_heading(lines, range(first, at))
                case "page":
                    self._add_page(start, end, goes_on=not _SPEECH_ENDS[speaker].match(shapes, at))
                case "data":
                    if not self._add_data(start, end):
                        shapes[first:at], at = shapes[first:at].translate(_AS_PLAIN), first
                case leaf:
                    self._add_leaf(leaf, lines, range(first, at))
        self._flush()
        self._close(_LEAD_IN)

    def _follow_lead_in(self, shape: str | None) -> None:
        """What stands below "Never do this:" or "Banned items" would be false without it."""
        if shape != "item":
            self._close(_LEAD_IN)
        if shape not in _INTRODUCED or not self._held:
            return
        text, (start, end) = self._outline.text, self._held
        if text.endswith(_COLONS, start, end) or (
            shape == "item" and start < end and text[end - 1].isalpha()
        ):
            held, self._held = self._held, None
            self._open(_LEAD_IN, *held, Role.SENTENCE)

    def _add_leaf(self, shape: str | None, lines: Lines, block: range) -> None:
        self._flush()
        outline, parent = self._outline, self.parent
        match shape:
            case "fence":
                add_fence(outline, lines, block, parent)
            case "table":
                add_table(outline, lines, block, parent)
            case "quote":
                add_quote(outline, lines, block, parent)
            case "example":
                outline.add(*lines.span(block.start, block.stop), Role.WHOLE, parent, gap=Gap.EXAMPLES)
            case _:
                outline.add(*lines.span(block.start, block.stop), Role.SYNTAX, parent)

    def _add_heading(self, lines: Lines, block: range) -> None:
        start, end = lines.span(block.start, block.stop)
        if level := heading_level(self._outline.text, lines, block):
            self._open(level, start, end, Role.LABEL)
        else:
            self._hold(start, end)

    def _add_turn(self, rank: int, start: int, name_end: int, end: int) -> None:
        self._open(rank, start, name_end, Role.LABEL)
        self._speaker = self._scopes[-1]
        self._hold(name_end, end)

    def _add_page(self, start: int, end: int, goes_on: bool) -> None:
        """Speech that runs over a page needs both page and speaker, so an empty block stands for the two."""
        speaking = any(scope.rank == self._speaker.rank for scope in self._scopes[1:])
        self._open(_PAGE, start, end, Role.SYNTAX)
        if speaking and goes_on:
            self._open(self._speaker.rank, end, end, Role.SYNTAX)
            self._outline.tie(self.parent, self._speaker.block)

    def _add_data(self, start: int, end: int) -> bool:
        """Add a stretch of dense lines if it is data or code, or has JSON among its words."""
        text = self._outline.text
        if (text.count("\n", start, end) > 1 or text[start] in "[{") and self._add_structured(start, end):
            return True
        return self._add_around_json(start, end)

    def _add_around_json(self, start: int, end: int) -> bool:
        values = list(find_json(self._outline.text, start, end))
        for first, last in values:
            self._hold(start, first)
            start = last if self._add_structured(first, last) else first
        if values:
            self._hold(start, end)
        return bool(values)

    def _add_structured(self, start: int, end: int) -> bool:
        """Try on a blank outline, as the prose that is held goes on if this is no data after all."""
        trial = Outline(self._outline.text, self._outline.chars)
        if found := add_structured(trial, start, end, -1):
            self._flush()
            self._outline.attach(Sketch(trial.blocks(), trial.ties()), 0, self.parent)
        return found

    def _open(self, rank: int, start: int, end: int, role: Role, opens: bool = True) -> None:
        self._flush()
        self._close(rank)
        self._scopes.append(_Scope(rank, self._outline.add(start, end, role, self.parent, opens=opens)))

    def _close(self, rank: int) -> None:
        while self._scopes[-1].rank >= rank:
            self._flush()
            self._scopes.pop()

    def _hold(self, start: int, end: int) -> None:
        self._held = (self._held[0] if self._held else start, end)

    def _flush(self) -> None:
        if self._held:
            self._outline.add(*self._held, Role.SENTENCE, self.parent)
            self._held = None


def _unmark_strays(text: str, lines: Lines) -> None:
    """A dense line or two among words is no data, unless it has JSON."""
    if not lines.shapes.strip(b" dC"):
        return
    for first, last in [run.span() for run in _DATA.finditer(lines.shapes)]:
        start, end = lines.starts[first], lines.ends[last - 1]
        if last - first < 3 and text[start] != "[" and text.find("{", start, end) < 0:
            lines.shapes[first:last] = lines.shapes[first:last].translate(_AS_PLAIN)


def _is_plain(text: str, lines: Lines) -> bool:
    """Whether all is paragraphs. One label makes no pattern."""
    if lines.shapes.strip(b" pc"):
        return False
    return lines.shapes.count(b"c") < 2 or len(find_labels(text, lines)) < 2


def _mark(lines: Lines, shape: bytes, blocks: Iterable[range]) -> None:
    for block in blocks:
        lines.shapes[block.start : block.stop] = shape.ljust(len(block), b".")
