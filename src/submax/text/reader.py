"""A text as kernels read it, and the moves that they make in it."""

from typing import NamedTuple

from submax.jit import Chars, step
from submax.text.alphabet import BINDS, CLINGS, NEWLINE, Alphabet, alphabet, code_points
from submax.text.hashing import hash_word
from submax.text.lexicon import Lexicon, lexicon, traits_of


class Reader(NamedTuple):
    chars: Chars
    letters: Alphabet
    known: Lexicon


def reader(text: str) -> Reader:
    return Reader(code_points(text), alphabet(), lexicon())


@step
def has(text: Reader, at: int, classes: int) -> bool:
    return bool(text.letters.classes[text.chars[at]] & classes)


@step
def skip(text: Reader, at: int, end: int, classes: int) -> int:
    """The first place from `at` on whose character has none of `classes`."""
    while at < end and text.letters.classes[text.chars[at]] & classes:
        at += 1
    return at


@step
def seek(text: Reader, at: int, end: int, classes: int) -> int:
    """The first place from `at` on whose character has one of `classes`."""
    while at < end and not text.letters.classes[text.chars[at]] & classes:
        at += 1
    return at


@step
def skip_back(text: Reader, start: int, at: int, classes: int) -> int:
    while at > start and text.letters.classes[text.chars[at - 1]] & classes:
        at -= 1
    return at


@step
def newlines(text: Reader, start: int, end: int) -> int:
    count = 0
    for at in range(start, end):
        count += has(text, at, NEWLINE)
    return count


@step
def word_traits(text: Reader, start: int, end: int) -> int:
    return traits_of(text.known, hash_word(text.chars, start, end, text.letters))


@step
def can_cut(text: Reader, at: int) -> bool:
    """Whether a grapheme surely starts at `at`."""
    return not has(text, at, CLINGS) and seek(text, skip_back(text, 1, at, CLINGS) - 1, at, BINDS) == at
