"""Unicode properties as look-up tables, so that a kernel can read any script."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from submax.jit import Chars, Ints

LETTER, DIGIT, UPPER, LOWER, UNSPACED, CLINGS, BINDS, MUTE = (1 << bit for bit in range(8))
SPACE, NEWLINE, STOP, WIDE_STOP, CLOSER, PAUSE, SPAN, TECHNICAL = (1 << bit for bit in range(8, 16))

_CLASSES = {
    LETTER: r"[\p{L}\p{M}\p{N}]",
    DIGIT: r"\p{N}",
    UPPER: r"[\p{Lu}\p{Lt}]",
    LOWER: r"\p{Ll}",
    # Scripts whose words are not set apart, or (Korean) carry their particles.
    UNSPACED: r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Line_Break=SA}ー]&&[\p{L}\p{M}]]",
    SPACE: r"[\p{White_Space}\x1c-\x1f]",
    NEWLINE: r"[\n\x0b\x0c\x85\u2028\u2029]",
    STOP: r"[\p{Sentence_Terminal}…]",
    WIDE_STOP: r"[。！？｡]",  # these end a sentence with no space after them
    CLOSER: r"[\p{Pe}\p{Pf}\"'“*_`]",
    PAUSE: r"[,;:—–،؛，；：、]",
    SPAN: r"[\[`]",  # these may open a link or inline code
    TECHNICAL: r"[0-9\t\"#$&()*+/;<=>@\[\\\]_{|}]",  # rare in prose, and common in data and code
    # No grapheme starts at a character that clings, or after one that binds and what clings to it.
    CLINGS: r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=RI}\p{GCB=V}\p{GCB=T}]",
    BINDS: r"[\p{GCB=Prepend}\p{GCB=L}\p{GCB=ZWJ}\p{Canonical_Combining_Class=Virama}]",
    # Marks that writers may leave out, and that matching therefore skips.
    MUTE: r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u0652\u0670\ufe00-\ufe0f]",
}
_PLANES = ((0, 0x32400), (0xE0000, 0xE1000))  # where characters are assigned
_FOLDED = r"[\p{Changes_When_Lowercased}\u00c0-\u052f\u0622-\u0625\u1e00-\u1fff\uff10-\uff5a]"


class Alphabet(NamedTuple):
    classes: NDArray[np.uint16]  # the flags above, by code point
    folds: Ints  # added to a code point, gives its lower-case form without accents


def code_points(text: str) -> Chars:
    """One array cell for each character of `text`, lone surrogates included."""
    return np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32)


@cache
def alphabet() -> Alphabet:
    classes, folds = np.zeros(0x110000, np.uint16), np.zeros(0x110000, np.int32)
    for first, last in _PLANES:
        plane = np.arange(first, last, dtype=np.uint32).tobytes().decode("utf-32-le", "surrogatepass")
        for flag, pattern in _CLASSES.items():
            for run in regex.finditer(f"(?V1){pattern}+", plane):
                classes[first + run.start() : first + run.end()] |= flag
        for char in regex.findall(_FOLDED, plane):
            folds[ord(char)] = ord(unicodedata.normalize("NFKD", char)[0].lower()) - ord(char)
    return Alphabet(classes, folds)
