"""Each line of a text as one character that says what it looks like, and flags that say more.

Blocks are then found by patterns over this short string, and plain prose costs only compiled passes.

    space  blank          #  heading      -  list item    f  code fence    =  rule or underline
    p      plain          d  dense        >  quotation    P  "[Page 3]"    |  rule of a table
    c      plain, and     C  dense, and                   k  dots lead to a number, as in a table of contents
           may open with a label such as "Anna:"          .  part of the line or block above

A dense line has the symbols or the indentation of data and code. Later passes give the first line of each
block that they find a capital, and its other lines dots:

    F  fenced code    D  data     E  example     W  other whole unit    M  a mail's header    S  speaker
    T  table header   G  group of rows           R  row                 H  heading            X  only syntax
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from submax.core.jit import Chars, kernel, step
from submax.core.text.alphabet import DIGIT, LOWER, PAUSE, SPACE, STOP, TECHNICAL, UPPER
from submax.core.text.reader import has, seek, skip, skip_back
from submax.core.units.outline import Outline
from submax.core.units.sentences import MAY_WRAP, WRAPS, starts_list_item, wrapping
from submax.core.units.ties import is_page
from submax.formats.writing.traits import (
    ALIGNED,
    APART,
    ENDING,
    FIELD,
    FIGURES,
    FULL,
    LETTERED,
    LONGEST_ROW,
    LOWERCASE,
    PAUSED,
    ROMAN,
    RUNS_ON,
    SPACED,
    STOPPED,
    WRAPPED,
    cells_of,
    edges_of,
    first_gap,
    has_words,
    is_bar,
    is_field,
    item_ordinal,
    section_ordinal,
)

BLANK, ITEM, PAGE, JOINED = b" -P."
_PLAIN, _DENSE, _CUE, _DENSE_CUE, _FENCE, _LEADERS = b"pdcCfk"
_HASH, _DASH, _QUOTE, _EQUALS, _BAR, _TICK, _TILDE, _COMMA, _COLON, _TAB, _LINE_FEED = b"#->=|`~,:\t\n"
_WIDE_COLON, _PAREN, _DOUBLE_QUOTE, _BOX, _PLUS_MINUS, _EM_DASH = map(ord, '：("─±—')
_RULE, _CODE_STARTS, _CODE_ENDS, _SIGNS = map(tuple, (b"-=_*|:+ ", b"{#/@", b"{}([;", b"$%)>"))
_NOT_IN_ROWS = tuple(b"=:;[]{}\t")
_ROW_OR_FULL = FULL | SPACED | FIGURES | ALIGNED
_MOST_WRAPPED = 64  # lines, so that to look ahead from every line is not quadratic
_LONGEST_LABEL, _SAMPLE, _SHORT, _NARROW, _CELL = 64, 160, 40, 50, 20


class Survey(NamedTuple):
    """Line i has the text `starts[i]:ends[i]`, without its indentation and trailing space."""

    shapes: bytearray
    starts: memoryview
    ends: memoryview
    indents: memoryview
    traits: memoryview
    ordinals: memoryview  # of a numbered item or section
    ranks: memoryview  # of a heading, a speaker or a part of a table, once that is found
    label_ends: memoryview  # of a speaker's name, once that is found

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The text of the lines `first:last`, of which the first is not blank."""
        while self.starts[last - 1] == self.ends[last - 1]:
            last -= 1
        return self.starts[first], self.ends[last - 1]

    def mark(self, shape: bytes, blocks: Iterable[range]) -> None:
        for block in blocks:
            self.shapes[block.start : block.stop] = shape.ljust(len(block), b".")


def survey(outline: Outline, start: int, end: int) -> Survey:
    count = outline.text.count("\n", start, end) + 1
    cells = memoryview(bytearray(7 * 4 * count)).cast("i")
    lines = Survey(bytearray(count), *[cells[at : at + count] for at in range(0, 7 * count, count)])
    _survey(outline.chars, start, end, lines)
    return lines


@step
def is_plain(shape: int) -> bool:
    return shape in (_PLAIN, _DENSE, _CUE, _DENSE_CUE, _LEADERS)


@step
def width_of(lines: Survey, line: int) -> int:
    return int(lines.ends[line] - lines.starts[line])


@step
def next_written(lines: Survey, line: int) -> int:
    """The first line from `line` on that starts anything but a page, or the number of lines."""
    while line < len(lines.shapes) and lines.shapes[line] in (BLANK, PAGE, JOINED):
        line += 1
    return line


@step
def block_end(lines: Survey, line: int) -> int:
    """The line after the block that starts at `line`. In prose, that is as far as its lines wrap."""
    shapes = lines.shapes
    last_wrapped, line = line + _MOST_WRAPPED * (is_plain(shapes[line]) or shapes[line] == ITEM), line + 1
    while line < len(shapes) and (
        shapes[line] == JOINED
        or (line < last_wrapped and lines.traits[line] & (WRAPPED | RUNS_ON) and is_plain(shapes[line]))
    ):
        line += 1
    return line


@step
def _run(text: Chars, start: int, end: int) -> int:
    """How often the character at `start` repeats."""
    at = start
    while at < end and text[at] == text[start]:
        at += 1
    return at - start


@step
def _markup(text: Chars, start: int, end: int, indent: int) -> int:
    """The shape of a line of Markdown's own, but for an item, or 0."""
    if has(text, start, LOWER | UPPER):
        return 0
    first, run = text[start], _run(text, start, end)
    if first == _HASH and run <= 6 and indent < 4 and start + run < end and has(text, start + run, SPACE):
        return _HASH
    if run >= 3 and (first in (_TICK, _TILDE)):
        return _FENCE
    at, bars, dashes = start, 0, 0
    while at < end and (text[at] in _RULE or _BOX <= text[at] < _BOX + 0x80):
        bars, dashes, at = bars + (text[at] == _BAR), dashes + (text[at] == _DASH or text[at] == _BOX), at + 1
    if at == end and end - start >= 3 and (dashes or not bars):
        return _BAR if bars else _EQUALS
    if is_page(text, start, end):
        return PAGE
    return _QUOTE if first == _QUOTE and run < 3 else 0


@step
def _oddness(text: Chars, at: int, end: int) -> int:
    """How unlike prose a symbol is where it stands. A line is dense at a mean of 1/8 a character."""
    char, before = text[at], text[at - 1]
    if char == _DOUBLE_QUOTE and has(text, at - 1, STOP | PAUSE) and (at + 1 == end or text[at + 1] == BLANK):
        return -1  # it closes speech, so the quote that opened that was not odd either
    if has(text, at, TECHNICAL):
        clock = before == _COLON and has(text, at, DIGIT)
        return 8 if clock or char == _EQUALS or (char == _PAREN and has(text, at - 1, LOWER)) else 1
    return 3 * (char == _COMMA and at + 1 < end and has(text, at + 1, LOWER | UPPER))


@step
def _texture(text: Chars, start: int, end: int, indent: int, wrapped: bool) -> int:
    """`wrapped` is whether the line above is full and its sentence goes on, perhaps to a short tail."""
    sample, first, last = min(end, start + _SAMPLE), text[start], text[end - 1]
    oddness, cue = np.int64(has(text, start, TECHNICAL)), False
    at = seek(text, start + 1, sample, TECHNICAL | PAUSE)
    while at < sample:
        oddness += _oddness(text, at, sample)
        cue |= text[at] in (_COLON, _WIDE_COLON) and at - start < _LONGEST_LABEL
        at = seek(text, at + 1, sample, TECHNICAL | PAUSE)
    dense = 8 * oddness > sample - start or indent >= 4 or first in _CODE_STARTS or last in _CODE_ENDS
    dense |= indent > 0 and first == _DOUBLE_QUOTE
    if end - start < _SHORT and not wrapped:
        dense |= has(text, start, LOWER) and not (has(text, end - 1, STOP) or last == _COMMA)
    if cue and indent < 2:
        return _DENSE_CUE if dense else _CUE
    return _DENSE if dense else _PLAIN


@step
def _has_leaders(text: Chars, start: int, end: int) -> bool:
    number = skip_back(text, start, end, DIGIT)
    return (
        number < end
        and number - skip_back(text, start, number, STOP | SPACE) > 5
        and (seek(text, number - 3, number, STOP) < number)
    )


@step
def _is_cell(text: Chars, lines: Survey, above: int, start: int, end: int) -> bool:
    """Whether a line is one figure or sign of the row `above`: many PDF readers give each cell a line."""
    if end - start > _CELL or end - lines.starts[above] > LONGEST_ROW or has_words(text, start, end):
        return False
    if lines.traits[above] & ENDING or not is_plain(lines.shapes[above]) or has(text, end - 1, STOP):
        return False
    if end - start == 1 and not has(text, start, DIGIT):
        return text[start] in _SIGNS or has(text, lines.ends[above] - 1, DIGIT)
    gap = skip(text, seek(text, start, end, SPACE), end, SPACE)
    alone = gap == end or text[gap] in (_PLUS_MINUS, _PAREN) or text[start] in _SIGNS
    return alone and seek(text, start, end, DIGIT) < end


@step
def _has_bars(text: Chars, lines: Survey, line: int) -> bool:
    """Whether bars or tabs part a line's cells. A tab after a number, a bullet or a key does not."""
    start, end = lines.starts[line], lines.ends[line]
    if lines.shapes[line] == ITEM or lines.ordinals[line]:
        start = skip(text, seek(text, start, end, SPACE), end, SPACE)
    while start < end and not (is_bar(text[start]) and (text[start] != _TAB or text[start - 1] != _COLON)):
        start += 1
    return bool(start < end)


@step
def _read_row(text: Chars, lines: Survey, line: int) -> None:
    """Only a line with bars, or with a digit near its end, has its cells counted. Figures are not code."""
    start, end, traits = lines.starts[line], lines.ends[line], lines.traits[line]
    in_table = is_bar(text[start]) or (line > 0 and lines.traits[line - 1] & ALIGNED)
    odd = end - start <= (_NARROW if lines.shapes[line] == _PLAIN else LONGEST_ROW)
    near_end, bars = max(start, end - _SHORT), bool(in_table or odd) and _has_bars(text, lines, line)
    figures = seek(text, near_end, end, DIGIT) < end or (text[end - 1] == _EM_DASH and text[end - 2] == BLANK)
    if bars or (figures and end - start <= LONGEST_ROW and not traits & STOPPED):
        traits |= cells_of(text, start, end) | ALIGNED * bars
    if traits & FIGURES and not traits & PAUSED and lines.shapes[line] == _DENSE and lines.indents[line] < 4:
        lines.shapes[line] = _PLAIN if _is_figures(text, start, end) else _DENSE
    lines.traits[line] = traits


@step
def _is_figures(text: Chars, start: int, end: int) -> bool:
    while start < end and text[start] not in _NOT_IN_ROWS:
        start += 1
    return start == end


@step
def _describe(text: Chars, lines: Survey, line: int, above: int, limit: int) -> bool:
    """Give a line its shape and traits, and say whether it may be a row. `above` is the line above, or -1."""
    start, end, indent = lines.starts[line], lines.ends[line], lines.indents[line]
    traits, goes_on = edges_of(text, start, end), False
    if above < 0:
        traits |= APART
    elif not lines.traits[above] & STOPPED and (is_plain(lines.shapes[above]) or lines.shapes[above] == ITEM):
        wraps = wrapping(text, lines.starts[above], lines.ends[above], start, limit)
        traits |= WRAPPED * (wraps == WRAPS) | RUNS_ON * bool(
            wraps == MAY_WRAP and lines.traits[above] & FULL
        )
        goes_on = wraps != 0 and lines.shapes[above] in (_PLAIN, _CUE)
    shape = _markup(text, start, end, indent)
    if not shape and starts_list_item(text, start, limit):
        shape = ITEM
    elif not shape:
        shape = _texture(text, start, end, indent, goes_on)
        if shape == _PLAIN and goes_on and traits & LOWERCASE and lines.traits[above] & _ROW_OR_FULL == FULL:
            lines.shapes[line], lines.traits[line] = shape, traits  # as most lines of wrapped prose are
            return False
        traits |= FIELD * is_field(text, start, end)
        lines.ordinals[line] = 0 if traits & WRAPPED else section_ordinal(text, start, end)
        traits &= ~(RUNS_ON * (lines.ordinals[line] > 0 and has(text, start, DIGIT)))
    lines.shapes[line] = _LEADERS if shape != _HASH and _has_leaders(text, start, end) else shape
    lines.traits[line] = traits
    _read_row(text, lines, line)
    if shape == _BAR and above >= 0:
        lines.traits[above] |= ALIGNED * _has_bars(text, lines, above)
    return is_plain(shape) and end - start <= LONGEST_ROW


@kernel
def _survey(text: Chars, at: int, end: int, lines: Survey) -> None:
    above, last, last_column, letter, measure = -1, 0, -1, 0, 0
    for line in range(len(lines.shapes)):
        line_end = at
        while line_end < end and text[line_end] != _LINE_FEED:
            line_end += 1
        start = skip(text, at, line_end, SPACE)
        stop = skip_back(text, start, line_end, SPACE)
        lines.starts[line], lines.ends[line] = start, stop
        if start == stop:
            lines.shapes[line], above = BLANK, -1
        elif above >= 0 and _is_cell(text, lines, above, start, stop):
            lines.shapes[line], lines.ends[above] = JOINED, stop
            _read_row(text, lines, above)
        else:
            lines.indents[line] = (start - at) * (4 if text[at] == _TAB else 1)
            width = width_of(lines, above) if above >= 0 else 0
            if width >= _NARROW:
                word = seek(text, start, stop, SPACE) - start
                lines.traits[above] |= FULL * (width <= LONGEST_ROW and 5 * (width + word) >= 4 * measure)
                if has(text, start, LOWER) and width <= LONGEST_ROW:  # so it was wrapped
                    measure = max(width, (2 * measure + width) // 3)
            may_be_row, above = _describe(text, lines, line, above, end), line
            if lines.shapes[line] == ITEM:
                lines.ordinals[line] = ordinal = item_ordinal(text, start, stop, letter)
                letter = ordinal if LETTERED < ordinal < ROMAN else letter
            elif may_be_row:
                column = first_gap(text, start, stop) - at
                if column < stop - at:
                    lines.traits[line] |= SPACED | ALIGNED * (column == last_column)
                    lines.traits[last] |= ALIGNED * (column == last_column)
                last, last_column = line, column if column < stop - at else -1
        at = line_end + 1
