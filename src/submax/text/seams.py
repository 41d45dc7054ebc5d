"""Seams: places where `o200k_base` and `cl100k_base` always start a token, so counts on each side add up.

Both cut a text by a pattern before they merge anything, and no match of it crosses one of these.
"""

from submax.jit import Chars, step
from submax.text.alphabet import CLOSER, PAUSE, SPACE, STOP
from submax.text.reader import has

_SPACE, _LINE_FEED, _RETURN, _SLASH = map(ord, " \n\r/")
PUNCTUATION = STOP | PAUSE | CLOSER


@step
def is_seam(text: Chars, at: int) -> bool:
    if not 0 < at < len(text):
        return False
    before, char = text[at - 1], text[at]
    if before == _LINE_FEED:  # `o200k_base` joins a slash to the line break before it
        return char != _SLASH and _starts_written_line(text, at)
    if char == _SPACE:
        return not has(text, at - 1, SPACE)
    unspaced_letter = 0x4E00 <= before <= 0x9FA5 or 0x3041 <= before <= 0x3096
    return unspaced_letter and char > 0x7F and has(text, at, PUNCTUATION)


@step
def _starts_written_line(text: Chars, at: int) -> bool:
    while at < len(text) and text[at] != _LINE_FEED and text[at] != _RETURN:
        if not has(text, at, SPACE):
            return True
        at += 1
    return False
