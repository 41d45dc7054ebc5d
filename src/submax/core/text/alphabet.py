"""Unicode properties as look-up tables, so that a kernel can read any script."""

import unicodedata

import numpy as np
import regex
from numpy.typing import NDArray

from submax.core.jit import Chars, Ints, constant, step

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
_FOLDED = r"[\p{Changes_When_Lowercased}\u00c0-\u052f\u0622-\u0625\u1e00-\u1fff\uff10-\uff5a]"
# Characters are assigned below `_GAP`, and in a stretch from `_TAGS` on, whose cells follow those.
_GAP, _TAGS, _TAG_CELLS, _LAST_CASED = 0x32400, 0xE0000, 0x200, 0x1E944


def code_points(text: str) -> Chars:
    """One array cell for each character of `text`, lone surrogates included."""
    return np.array([text]).view(np.uint32)[: len(text)]


def _characters(*stretches: range) -> str:
    return "".join(chr(char) for stretch in stretches for char in stretch)


@constant
def _classes() -> NDArray[np.uint16]:
    characters = _characters(range(_GAP), range(_TAGS, _TAGS + _TAG_CELLS))
    classes = np.zeros(len(characters), np.uint16)
    for flag, pattern in _CLASSES.items():
        for run in regex.finditer(f"(?V1){pattern}+", characters):
            classes[run.start() : run.end()] |= flag
    return classes


@constant
def _folds() -> Ints:
    folds = np.zeros(_LAST_CASED + 1, np.int32)
    for char in regex.findall(_FOLDED, _characters(range(_LAST_CASED))):
        folds[ord(char)] = ord(unicodedata.normalize("NFKD", char)[0].lower()) - ord(char)
    return folds


@step
def classes_of(char: np.uint32) -> int:
    """The flags above."""
    table = _classes()
    if char < _GAP:
        return int(table[char])
    return int(table[char - _TAGS + _GAP]) if _TAGS <= char < _TAGS + _TAG_CELLS else 0


@step
def folded(char: np.uint32) -> int:
    """A character in lower case and without accents."""
    return int(char) + int(_folds()[char] if char < _LAST_CASED else 0)
