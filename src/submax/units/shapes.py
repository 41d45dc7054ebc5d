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
from numpy.typing import NDArray

from submax.jit import Ints, index, kernel, step
from submax.text.alphabet import DIGIT, LOWER, SPACE, STOP, TECHNICAL, UPPER
from submax.text.reader import Reader, has, skip, skip_back
from submax.units.outline import Outline
from submax.units.sentences import starts_list_item

_BLANK, _PLAIN, _DENSE, _CUE, _DENSE_CUE, _FENCE, _PAGE = b" pdcCfP"
_HASH, _DASH, _QUOTE, _EQUALS, _BAR, _TICK, _TILDE, _COMMA, _COLON, _TAB, _LINE_FEED = b"#->=|`~,:\t\n"
_WIDE_COLON, _PAREN, _DOUBLE_QUOTE = map(ord, '：("')
_PAGE_PREFIX, _RULE, _CODE_STARTS, _CODE_ENDS = map(tuple, (b"[Page ", b"-=_*|: ", b"{#/@", b"{}([;"))
_LONGEST_LABEL, _SAMPLE = 64, 160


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
    shapes, edges = np.empty(count, np.uint8), np.empty((3, count), np.int32)
    _survey(outline.reader, start, end, shapes, edges)
    return Lines(bytearray(shapes.data), edges[0].data, edges[1].data, edges[2].data)


@step
def _run(text: Reader, start: int, end: int) -> int:
    """How often the character at `start` repeats."""
    at = start
    while at < end and text.chars[at] == text.chars[start]:
        at += 1
    return at - start


@step
def _markup(text: Reader, start: int, end: int, indent: int) -> int:
    """The shape of a line of Markdown's own, or 0."""
    first, run = text.chars[start], _run(text, start, end)
    if first == _HASH and run <= 6 and indent < 4 and start + run < end and has(text, start + run, SPACE):
        return _HASH
    if run >= 3 and (first in (_TICK, _TILDE)):
        return _FENCE
    at, bars, dashes = start, 0, 0
    while at < end and text.chars[at] in _RULE:
        bars, dashes, at = bars + (text.chars[at] == _BAR), dashes + (text.chars[at] == _DASH), at + 1
    if at == end and end - start >= 3 and (dashes or not bars):
        return _BAR if bars else _EQUALS
    if starts_list_item(text, start, end):
        return _DASH
    at = start
    for char in _PAGE_PREFIX:
        at += at < end and text.chars[at] == char
    if at - start == len(_PAGE_PREFIX) and skip(text, at, end, DIGIT) == end - 1:
        return _PAGE
    return _QUOTE if first == _QUOTE and run < 3 else 0


@step
def _oddness(text: Reader, at: int) -> int:
    """How unlike prose a character is, given the one before. A line is dense at a mean of 1/8."""
    char, before = text.chars[at], text.chars[at - 1]
    if has(text, at, TECHNICAL):
        clock = before == _COLON and has(text, at, DIGIT)
        return 8 if clock or char == _EQUALS or (char == _PAREN and has(text, at - 1, LOWER)) else 1
    return 3 * (before == _COMMA and has(text, at, LOWER | UPPER))


@step
def _texture(text: Reader, start: int, end: int, indent: int) -> int:
    sample, first, last = min(end, start + _SAMPLE), text.chars[start], text.chars[end - 1]
    oddness, cue = index(has(text, start, TECHNICAL)), False
    for at in range(start + 1, sample):
        oddness += _oddness(text, at)
        cue |= text.chars[at] in (_COLON, _WIDE_COLON) and at - start < _LONGEST_LABEL
    dense = 8 * oddness > sample - start or indent >= 4 or first in _CODE_STARTS or last in _CODE_ENDS
    dense |= indent > 0 and first == _DOUBLE_QUOTE
    dense |= end - start < 40 and has(text, start, LOWER) and not (has(text, end - 1, STOP) or last == _COMMA)
    if cue and indent < 2:
        return _DENSE_CUE if dense else _CUE
    return _DENSE if dense else _PLAIN


@kernel
def _survey(text: Reader, at: int, end: int, shapes: NDArray[np.uint8], edges: Ints) -> None:
    for line in range(len(shapes)):
        line_end = at
        while line_end < end and text.chars[line_end] != _LINE_FEED:
            line_end += 1
        start = skip(text, at, line_end, SPACE)
        stop = skip_back(text, start, line_end, SPACE)
        shape, indent = index(_BLANK), start - at
        if start < stop:
            indent *= 4 if text.chars[at] == _TAB else 1
            shape = _markup(text, start, stop, indent) or _texture(text, start, stop, indent)
        shapes[line], edges[0, line], edges[1, line], edges[2, line] = shape, start, stop, indent
        at = line_end + 1
