"""Running text: paragraphs under their headings, speakers and items, and the code and data among them.

The blocks that take patterns to find are marked here, and one compiled walk over the lines does the rest.
"""

import re
from bisect import bisect_left

import numpy as np

from submax.core.jit import IntRows
from submax.core.units.outline import Outline, Sketch
from submax.core.units.pieces import PIECE, Gap, Role
from submax.formats.embedded import find_json
from submax.formats.languages import starts_as_code
from submax.formats.samples import LOGGED
from submax.formats.structured import add_structured
from submax.formats.writing.examples import find_examples, find_field_headers
from submax.formats.writing.labels import find_labels
from submax.formats.writing.mail import Thread, find_headers
from submax.formats.writing.markdown import add_fence, add_quote, find_fences
from submax.formats.writing.scopes import (
    BLOCK,
    HEADER,
    SENDER,
    SPEAKER,
    close,
    innermost,
    new_scopes,
    open_scope,
)
from submax.formats.writing.shapes import Survey, survey
from submax.formats.writing.toc import find_contents
from submax.formats.writing.traits import ALIGNED
from submax.formats.writing.transcript import find_turns
from submax.formats.writing.walk import Walk, walk_lines
from submax.options import Kind

_WRITING = re.compile(r"\s*+(?:[^\W\da-z_]|#+ |```|~~~|\*\*|\||\[Page |<[^\W\d])")
"""How a text starts that is meant for people. Code and data seldom start so."""
PROSE = re.compile(r"\s*+(?:(?![A-Z]{4})[^\W\da-z_][\w.'’-]*+(?:,? [^\s,={]++){4}|[\u0e00-\ud7a3]{9})")
"""How a sentence starts."""
_WRITTEN = re.compile(r"\S")

# Patterns over `Survey.shapes`.
_DATA = re.compile(
    rb"""
      [-S][pdcC.]*+ | [pdcC]\|[pdcC]*+  # what stands in an item, a turn or a table is not data
    | (?P<data> [dC] (?: (?:[pck=>\#.-]{0,4}+|[ \#]{1,30}+) [dC](?!\|) )*+ \.*+ )
    """,
    re.VERBOSE,
)
_MACHINE_MADE = re.compile(r"[={\t|]|:\d\d|,[^\s\d]")
_MARKED = re.compile(rb"[F|EPSM]")
_FRONT_MATTER = re.compile(rb"=[cC][pdcC-]{0,50}+=")
_UNMARKED = bytes.maketrans(b"#f", b"dd")
_FENCE, _DATA_BLOCK, _MAIL = b"FDM"


def is_writing(text: str, start: int, end: int) -> bool:
    """A program's opening comment looks like a heading, so the first line past it decides."""
    return bool(_WRITING.match(text, start, end)) and not starts_as_code(text, start, end)


class Flow:
    """Adds stretches of text to an outline. A heading in one stretch holds for those after it."""

    def __init__(self, outline: Outline, parent: int, kind: Kind | None = None) -> None:
        self._outline, self._kind, self._root = outline, kind, parent
        self._scopes: IntRows | None = None

    @property
    def parent(self) -> int:
        return self._root if self._scopes is None else innermost(self._scopes, BLOCK)

    def add(self, start: int, end: int) -> None:
        text = self._outline.text
        if not (first := _WRITTEN.search(text, start, end)):
            return
        line_end = text.find("\n", first.start(), end)
        if self._kind or first[0] in "#>" or (line_end >= 0 and _WRITTEN.search(text, line_end, end)):
            self._add_lines(start, end)
        elif first[0] not in '["\ufeff' and text.find("{", start, end) < 0:  # one line is JSON, or prose
            self._outline.add(start, end, Role.SENTENCE, self.parent)
        elif not add_structured(self._outline, start, end, self.parent):
            _add_around_json(self._outline, start, end, self.parent)

    def close(self, rank: int) -> None:
        """End the scopes of `rank` and higher."""
        close(self._open_scopes(), rank)

    def open(self, rank: int, block: int) -> None:
        """Put what is added from now on under `block`."""
        self.close(rank)
        open_scope(self._open_scopes(), rank, block, 0, 0)

    def _open_scopes(self) -> IntRows:
        """They are made on first use, as most documents are one line."""
        if self._scopes is None:
            self._scopes = new_scopes(self._root)
        return self._scopes

    def _add_lines(self, start: int, end: int) -> None:
        outline, text, lines = self._outline, self._outline.text, survey(self._outline, start, end)
        dense = _dense_lines(lines.shapes)
        plain = _is_plain(text, start, end, dense, len(lines.shapes) - lines.shapes.count(b" "))
        self._mark_blocks(lines)
        written = self._kind or plain or (_MARKED.search(lines.shapes) and is_writing(text, start, end))
        if written or not add_structured(outline, start, end, self.parent):
            self._walk(lines, _mark_data(outline, lines) if dense else {})

    def _mark_blocks(self, lines: Survey) -> None:
        text, shapes = self._outline.text, lines.shapes
        if shapes.startswith(b"P"):  # a PDF has no markup, though it may print some
            shapes[:] = shapes.translate(_UNMARKED)
        elif front_matter := _FRONT_MATTER.match(shapes):
            lines.mark(b"W", [range(front_matter.end())])
        if b"f" in shapes:
            lines.mark(b"F", find_fences(text, lines))
        if self._kind != "examples":
            lines.mark(b"X", find_contents(text, lines))
            lines.mark(b"M", find_headers(text, lines))
        if self._kind or shapes.count(b"c") + shapes.count(b"C") + shapes.count(b"#") > 1:
            _mark_labelled(text, lines, self._kind)

    def _walk(self, lines: Survey, data: dict[int, Sketch]) -> None:
        outline, thread = self._outline, Thread(self._outline, lines)
        scopes = self._open_scopes()
        blocks, line, count = np.zeros(2 * len(lines.shapes), PIECE), 0, 0
        while True:
            done, walk = count, Walk(outline.chars, lines, scopes, blocks, len(outline) - count)
            first, line, count = walk_lines(walk, line, count)
            outline.extend(blocks[done:count])
            if first == line:
                return
            self._add_leaf(lines, range(first, line), data, thread)

    def _add_leaf(self, lines: Survey, block: range, data: dict[int, Sketch], thread: Thread) -> None:
        outline, shape = self._outline, lines.shapes[block.start]
        if shape == _FENCE:
            add_fence(outline, lines, block, self.parent)
        elif shape == _DATA_BLOCK:
            outline.attach(data[block.start], 0, self.parent)
        elif shape == _MAIL:
            if (sender := thread.add_header(block, self._root)) is not None:
                self.open(SENDER, sender)
        elif thread:
            thread.add_quotation(block, self.parent)
        else:
            add_quote(outline, lines, block, self.parent)


def _mark_labelled(text: str, lines: Survey, kind: Kind | None) -> None:
    """Mark what labels such as "Q:" and "Anna:" show: examples, documents under their fields, or speakers."""
    labels, shapes = find_labels(text, lines), lines.shapes
    if len(labels) < 2 and not kind:
        return
    if kind != "transcript" and (examples := find_examples(lines, labels, kind == "examples")):
        if kind == "examples" or not (turns := find_field_headers(lines, labels)):
            lines.mark(b"E", examples)
            return
    else:
        turns = {turn.line: turn.end for turn in find_turns(lines, labels, kind == "transcript")}
    rank = SPEAKER if b"#" in shapes[: next(iter(turns), 0)] or b"M" in shapes else SENDER
    for line, end in turns.items():
        shapes[line], lines.ranks[line], lines.label_ends[line] = ord("S"), rank, end
        if end > lines.ends[line]:
            lines.mark(b"S", [range(line, bisect_left(lines.ends, end, line) + 1)])


def _is_plain(text: str, start: int, end: int, dense: int, lines: int) -> bool:
    """Whether so few of its `lines` are `dense` that a text need not be tried as data, code or a log."""
    if PROSE.match(text, start, end):
        return 4 * dense <= lines
    return 10 * dense < lines - 20 and is_writing(text, start, end) and not LOGGED.match(text, start, end)


def _dense_lines(shapes: bytearray) -> int:
    return shapes.count(b"d") + shapes.count(b"C")


def _mark_data(outline: Outline, lines: Survey) -> dict[int, Sketch]:
    """Mark the runs of dense lines that are data or code, or have JSON among their words. Outline each."""
    data = {}
    for run in [range(*found.span()) for found in _DATA.finditer(lines.shapes) if found.lastgroup]:
        if not (sketch := _sketch_data(outline, lines, run)):
            continue
        if sketch.blocks["gap"][0] == Gap.ROWS:
            if lines.traits[run.start] & ALIGNED:  # the walk finds its groups of rows too
                continue
            lines.ranks[run.start] = HEADER
        data[run.start] = sketch
        lines.mark(b"D", [run])
    return data


def _sketch_data(outline: Outline, lines: Survey, run: range) -> Sketch | None:
    """A dense line or two among words is no data, unless it has JSON. Nor are indented sentences."""
    text, start, end = outline.text, lines.starts[run.start], lines.ends[run[-1]]
    likely = text[start] in "[{" or (len(run) > 2 and _dense_lines(lines.shapes[run.start : run.stop]) > 1)
    if likely and PROSE.match(text, start, end) and not _MACHINE_MADE.search(text, start, end):
        return None
    if not likely and text.find("{", start, end) < 0:
        return None
    trial = Outline(text, outline.chars)
    found = (likely and add_structured(trial, start, end, -1)) or _add_around_json(trial, start, end, -1)
    return Sketch(trial.blocks(), trial.ties()) if found else None


def _add_around_json(outline: Outline, start: int, end: int, parent: int) -> bool:
    """Add `start:end` as prose, but for any JSON in it. Says whether there was some."""
    values = list(find_json(outline.text, start, end))
    for first, last in [*values, (end, end)]:
        if _WRITTEN.search(outline.text, start, first):
            outline.add(start, first, Role.SENTENCE, parent)
        start = last if first == last or add_structured(outline, first, last, parent) else first
    return bool(values)
