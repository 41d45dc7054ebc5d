"""Cutting a sentence short, for a budget too small for it."""

from dataclasses import replace

import numpy as np
import regex

from submax.units.pieces import Layout

_UNSPACED = r"[\p{Ideographic}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]"
# One grapheme of an unspaced script, or a word. What runs past 40 graphemes is no word.
_WORD = regex.compile(rf"(?={_UNSPACED})\X|(?:(?!\s|{_UNSPACED})\X){{1,40}}")


def word_ends(text: str, start: int, end: int) -> list[int]:
    """The places where `text[start:end]` can stop early."""
    return [word.end() for word in _WORD.finditer(text, start, end)][:-1]


def ends_clause(text: str, at: int) -> bool:
    return text[at - 1] in ",;:،؛，；：、"


def cut_piece(text: str, layout: Layout, piece: int, at: int) -> Layout:
    """The layout with one piece stopped at `at`, and the rest of it as the next piece."""
    pieces = np.insert(layout.pieces, piece + 1, layout.pieces[piece])
    rest = text[at : pieces["end"][piece]]
    pieces["end"][piece], pieces["start"][piece + 1] = at, at + len(rest) - len(rest.lstrip())
    pieces["parent"] += pieces["parent"] > piece
    offsets = [offset + (offset > piece) for offset in layout.document_offsets]
    return replace(layout, pieces=pieces, ties=layout.ties + (layout.ties > piece), document_offsets=offsets)
