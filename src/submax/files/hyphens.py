"""Words that a PDF splits over two lines: "compres-sion" is one word, but "anti-TNF" keeps its hyphen."""

import re
import string
from itertools import pairwise
from typing import NamedTuple

LINE_END = "\ufffe"
"""Stands for a hyphen at the end of a line. The file does not say whose hyphen it is, so the text must."""

_BREAK = re.compile(rf"{LINE_END}(?:[ \n](?!\n|\d+\s*?(?:\n\n|\Z)))?")  # never up to a page's number
_LETTERS = re.compile(r"[^\W\d_]*")
_LONGEST_HALF = 60
_NOT_OF_WORDS = (string.punctuation.replace("-", "") + string.digits).encode()
_AS_SPACES = bytes.maketrans(_NOT_OF_WORDS, b" " * len(_NOT_OF_WORDS))


class _Split(NamedTuple):
    left: str
    right: str


def join_split_words(text: str) -> str:
    """A hyphen goes if the document elsewhere spells that word without one, and never with one.

    For a word that it has nowhere else, the hyphen goes only in a document that often splits words,
    and only between lower-case halves that are not both words themselves.
    """
    pieces = _BREAK.split(text)
    if len(pieces) == 1:
        return text
    splits = [
        _Split(_letters(before[: -_LONGEST_HALF - 1 : -1])[::-1], _letters(after[:_LONGEST_HALF]))
        for before, after in pairwise(pieces)
    ]
    edges = zip(pieces, pairwise([_Split("", ""), *splits, _Split("", "")]), strict=True)
    known = _spellings(" ".join(p.removeprefix(a.right).removesuffix(b.left) for p, (a, b) in edges))

    def has(spelling: str) -> bool:
        return spelling.lower().encode() in known

    of_letters = {split for split in splits if all(split) and not has("-".join(split))}
    joined = {split for split in of_letters if has("".join(split))}
    if len(joined) >= max(2, len(set(splits)) / 5):
        joined |= {
            split
            for split in of_letters
            if split.left[-1].islower() and split.right.islower() and not all(map(has, split))
        }
    joints = ("" if split in joined else "-" for split in splits)
    return pieces[0] + "".join(joint + piece for joint, piece in zip(joints, pieces[1:], strict=True))


def _letters(text: str) -> str:
    """The letters that `text` starts with."""
    return found[0] if (found := _LETTERS.match(text)) else ""


def _spellings(text: str) -> set[bytes]:
    """Each word, and each pair of words with a hyphen between. Bytes are several times quicker to split."""
    words = set(text.lower().encode().translate(_AS_SPACES).split())
    compounds = [word.split(b"-") for word in words if b"-" in word]
    return words.union(*compounds, *(map(b"-".join, pairwise(parts)) for parts in compounds))
