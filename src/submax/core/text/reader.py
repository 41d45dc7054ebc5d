"""The moves that compiled code makes in a text."""

import numpy as np

from submax.core.jit import Chars, step
from submax.core.text.alphabet import BINDS, CLINGS, NEWLINE, classes_of
from submax.core.text.hashing import hash_word
from submax.core.text.lexicon import traits_of


@step
def has(text: Chars, at: int, classes: int) -> bool:
    """Whether the character at `at` has one of `classes`. An unsigned index spares a check of its sign."""
    return bool(classes_of(text[np.uint64(at)]) & classes)


@step
def skip(text: Chars, at: int, end: int, classes: int) -> int:
    """The first place from `at` on whose character has none of `classes`."""
    while at < end and has(text, at, classes):
        at += 1
    return at


@step
def seek(text: Chars, at: int, end: int, classes: int) -> int:
    """The first place from `at` on whose character has one of `classes`."""
    while at < end and not has(text, at, classes):
        at += 1
    return at


@step
def line_start(text: Chars, start: int, at: int) -> int:
    """Where the line that reaches `at` starts, or `start` if that is later."""
    while at > start and not has(text, at - 1, NEWLINE):
        at -= 1
    return at


@step
def skip_back(text: Chars, start: int, at: int, classes: int) -> int:
    while at > start and has(text, at - 1, classes):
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
