"""The moves that compiled code makes in a text."""

from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from submax.core.jit import Chars, step
from submax.core.jit.lanes import LANES, within
from submax.core.text.alphabet import BINDS, CLINGS, NEWLINE, classes_of
from submax.core.text.hashing import hash_word
from submax.core.text.lexicon import traits_of

_SPACE, _TILDE, _CAPITAL_A, _CAPITAL_Z, _A, _Z = map(ord, " ~AZaz")
_ALL = (1 << LANES) - 1


@step
def has(text: Chars, at: int, classes: int) -> bool:
    return bool(classes_of(text[at]) & classes)


@step
def skip(text: Chars, at: int, end: int, classes: int) -> int:
    """The first place from `at` on whose character has none of `classes`."""
    while at < end and classes_of(text[at]) & classes:
        at += 1
    return at


@step
def seek(text: Chars, at: int, end: int, classes: int) -> int:
    """The first place from `at` on whose character has one of `classes`."""
    while at < end and not classes_of(text[at]) & classes:
        at += 1
    return at


@step
def seek_rare(text: Chars, at: int, end: int, classes: int) -> int:
    """As `seek`, for classes that no space or English letter has. It passes over those in strides."""
    while at < end:
        stride = 0
        if text[at] <= _TILDE and at + LANES <= len(text):
            common = within(text, at, _SPACE, _TILDE if classes == NEWLINE else _SPACE)
            common |= within(text, at, _A, _Z) | within(text, at, _CAPITAL_A, _CAPITAL_Z)
            stride = trailing_zeros(~common)
            at = min(at + stride, end)
        if at < end and stride < LANES:
            if has(text, at, classes):
                break
            at += 1
    return at


@step
def line_start(text: Chars, start: int, at: int) -> int:
    """Where the line that reaches `at` starts, or `start` if that is later."""
    while at > start and not has(text, at - 1, NEWLINE):
        stride = 1
        if at >= LANES:
            stride = leading_zeros(within(text, at - LANES, _SPACE, _TILDE) ^ _ALL) - (64 - LANES)
        at = max(at - max(stride, 1), start)
    return at


@step
def skip_back(text: Chars, start: int, at: int, classes: int) -> int:
    while at > start and classes_of(text[at - 1]) & classes:
        at -= 1
    return at


@step
def newlines(text: Chars, start: int, end: int) -> int:
    count = 0
    for at in range(start, end):
        count += has(text, at, NEWLINE)
    return count


@step
def word_traits(text: Chars, start: int, end: int) -> int:
    return traits_of(hash_word(text, start, end))


@step
def can_cut(text: Chars, at: int) -> bool:
    """Whether a grapheme surely starts at `at`."""
    return not has(text, at, CLINGS) and seek(text, skip_back(text, 1, at, CLINGS) - 1, at, BINDS) == at
