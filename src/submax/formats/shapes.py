"""Each line of a text as one character that says what it looks like.

Structure is then found by patterns over this short string, and plain prose costs one compiled pass.

    space  blank          #  heading      -  list item    f  code fence    =  rule or underline
    p      plain          d  dense        >  quotation    P  "[Page 3]"    |  rule of a table
    c      plain, and     C  dense, and
           may open with a label such as "Anna:"

A dense line has the symbols or the indentation of data and code.
"""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Chars, kernel, step
from submax.core.text.alphabet import DIGIT, LOWER, NEWLINE, PAUSE, SPACE, STOP, TECHNICAL, UPPER
from submax.core.text.reader import has, seek, skip, skip_back
from submax.core.units.outline import Outline
from submax.core.units.sentences import starts_list_item

_BLANK, _PLAIN, _DENSE, _CUE, _DENSE_CUE, _FENCE, _PAGE = b" pdcCfP"
_HASH, _DASH, _QUOTE, _EQUALS, _BAR, _TICK, _TILDE, _COMMA, _COLON, _TAB, _LINE_FEED = b"#->=|`~,:\t\n"
_WIDE_COLON, _PAREN, _CLOSE_PAREN, _DOUBLE_QUOTE = map(ord, '：()"')
_PAGE_PREFIX, _RULE, _CODE_STARTS, _CODE_ENDS = map(tuple, (b"[Page ", b"-=_*|: ", b"{#/@", b"{}([;"))
_LONGEST_LABEL, _SAMPLE, _SHORT, _FULL = 64, 160, 40, 55


class Lines(NamedTuple):
    """Line i has the text `starts[i]:ends[i]`, without its indentation and trailing space."""

    shapes: bytearray
    starts: memoryview
    ends: memoryview
    indents: memoryview

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The text of the lines `first:last`, of which the first is not blank."""
        while self.starts[last - 1] == self.ends[last - 1]:
            last -= 1
        return self.starts[first], self.ends[last - 1]


def survey(outline: Outline, start: int, end: int) -> Lines:
    count = outline.text.count("\n", start, end) + 1
    shapes, edges = bytearray(count), memoryview(bytearray(3 * 4 * count)).cast("i")
    _survey(outline.chars, start, end, shapes, edges)
    return Lines(shapes, edges[:count], edges[count : 2 * count], edges[2 * count :])


@step
def _run(text: Chars, start: int, end: int) -> int:
    """How often the character at `start` repeats."""
    at = start
    while at < end and text[at] == text[start]:
        at += 1
    return at - start


@step
def _markup(text: Chars, start: int, end: int, indent: int) -> int:
    """The shape of a line of Markdown's own, or 0."""
    if has(text, start, LOWER | UPPER) and (end - start < 2 or text[start + 1] != _CLOSE_PAREN):
        return 0
    first, run = text[start], _run(text, start, end)
    if first == _HASH and run <= 6 and indent < 4 and start + run < end and has(text, start + run, SPACE):
        return _HASH
    if run >= 3 and (first in (_TICK, _TILDE)):
        return _FENCE
    at, bars, dashes = start, 0, 0
    while at < end and text[at] in _RULE:
        bars, dashes, at = bars + (text[at] == _BAR), dashes + (text[at] == _DASH), at + 1
    if at == end and end - start >= 3 and (dashes or not bars):
        return _BAR if bars else _EQUALS
    if starts_list_item(text, start, end):
        return _DASH
    at = start
    for char in _PAGE_PREFIX:
        at += at < end and text[at] == char
    if at - start == len(_PAGE_PREFIX) and skip(text, at, end, DIGIT) == end - 1:
        return _PAGE
    return _QUOTE if first == _QUOTE and run < 3 else 0


@step
def _oddness(text: Chars, at: int, end: int) -> int:
    """How unlike prose a symbol is where it stands. A line is dense at a mean of 1/8 a character."""
    char, before = text[at], text[at - 1]
    if (
        char == _DOUBLE_QUOTE
        and has(text, at - 1, STOP | PAUSE)
        and (at + 1 == end or text[at + 1] == _BLANK)
    ):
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


@kernel
def _survey(text: Chars, at: int, end: int, shapes: bytearray, edges: memoryview) -> None:
    count, wrapped = len(shapes), False
    for line in range(count):
        line_end = seek(text, at, end, NEWLINE)
        while line_end < end and text[line_end] != _LINE_FEED:
            line_end = seek(text, line_end + 1, end, NEWLINE)
        start = skip(text, at, line_end, SPACE)
        stop = skip_back(text, start, line_end, SPACE)
        shape, indent = _BLANK, start - at
        if start < stop:
            indent *= 4 if text[at] == _TAB else 1
            shape = _markup(text, start, stop, indent) or _texture(text, start, stop, indent, wrapped)
        shapes[line], edges[line], edges[count + line], edges[2 * count + line] = shape, start, stop, indent
        wrapped = shape in (_PLAIN, _CUE) and stop - start > _FULL
        wrapped = wrapped and not has(text, stop - 1, STOP) and text[stop - 1] != _COLON
        at = line_end + 1
