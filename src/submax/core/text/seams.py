"""Seams: places where `o200k_base` and `cl100k_base` always start a token, so counts on each side add up.

Both cut a text by a pattern before they merge anything, and no match of it crosses one of these.
"""

import numpy as np

from submax.core.jit import Chars, Ints, kernel, step
from submax.core.text.alphabet import CLOSER, LETTER, LOWER, NEWLINE, PAUSE, SPACE, STOP, WIDE_STOP
from submax.core.text.reader import has, seek, skip, skip_back

_SPACE, _LINE_FEED, _RETURN, _SLASH = map(ord, " \n\r/")
_PUNCTUATION = STOP | PAUSE | CLOSER


@step
def is_seam(text: Chars, at: int) -> bool:
    if not 0 < at < len(text):
        return False
    before, char = text[at - 1], text[at]
    if before == _LINE_FEED:  # `o200k_base` joins a slash to the line break before it
        return char != _SLASH and _starts_written_line(text, at)
    if char == _SPACE:
        return not has(text, at - 1, SPACE)
    return _is_han_or_kana(before) and char > 0x7F and has(text, at, _PUNCTUATION)


@step
def _is_han_or_kana(char: np.uint32) -> bool:
    return bool(0x4E00 <= char <= 0x9FA5 or 0x3041 <= char <= 0x3096)


@step
def _starts_written_line(text: Chars, at: int) -> bool:
    while at < len(text) and text[at] != _LINE_FEED and text[at] != _RETURN:
        if not has(text, at, SPACE):
            return True
        at += 1
    return False


@step
def edge_between(text: Chars, end: int, start: int) -> int:
    """Where to part the tokens of what stops at `end` and of what follows at `start`: at a seam, if any."""
    start -= start > 0 and text[start - 1] == _SPACE
    for at in range(start, end - 1, -1):
        if is_seam(text, at):
            return at
    stop = skip_back(text, max(start - 3, 0), end, _PUNCTUATION)
    return stop if is_seam(text, stop) and _is_han_or_kana(text[stop - 1]) else start


@kernel
def sentence_seams(text: Chars) -> Ints:
    """The start of a text, each seam where a sentence or a line may end, and its end."""
    seams = np.empty(len(text) // 2 + 2, np.int32)
    return seams[: _find_seams(text, seams)]


@step
def _find_seams(text: Chars, seams: Ints) -> int:
    seams[0], count, size = 0, 1, len(text)
    at = seek(text, 0, size, STOP | NEWLINE)
    while at < size:
        end = skip(text, at, size, STOP | CLOSER) if has(text, at, STOP) else skip_back(text, 0, at, SPACE)
        start = skip(text, max(at, end), size, SPACE)
        wraps = (
            0 < end <= at and start < size and has(text, start, LOWER) and has(text, end - 1, LETTER | PAUSE)
        )
        if (start > end or has(text, at, WIDE_STOP)) and start < size and not wraps:
            edge = edge_between(text, end, start)
            if edge > seams[count - 1] + 1 and is_seam(text, edge):
                seams[count], count = edge, count + 1
        at = seek(text, start, size, STOP | NEWLINE)
    seams[count] = size
    return count + 1
