"""Taking a unit apart, for a budget too small for it: a sentence is cut short, and a record is opened."""

import numpy as np
import regex

from submax.core.units.outline import NO_TIES, Sketch
from submax.core.units.pieces import Gap, Layout, Pieces, Role
from submax.core.units.prose import expand
from submax.formats.json import is_value, open_record

_UNSPACED = r"[\p{Ideographic}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]"
_LINK = r"!?\[[^\[\]]*+\]\([^)]*+\)\S*"
# A link, one grapheme of an unspaced script, or a word. What runs past 40 graphemes is no word.
_WORD = regex.compile(rf"{_LINK}|(?={_UNSPACED})\X|(?:(?!\s|{_UNSPACED})\X){{1,40}}")
# The same inside a JSON string, where an escape, or a pair of them, is one character.
_ESCAPED_WORD = regex.compile(
    rf"(?={_UNSPACED})\X|(?:\\u[dD][89abAB]..\\u....|\\u....|\\[^ntr]|(?![\s\\]|{_UNSPACED})\X){{1,40}}|\\."
)


def word_ends(text: str, piece: Pieces) -> list[int]:
    """The places where a piece can stop early."""
    if piece["role"] != Role.SENTENCE:
        return []
    pattern = _ESCAPED_WORD if piece["gap"] == Gap.STRING else _WORD
    return [word.end() for word in pattern.finditer(text, int(piece["start"]), int(piece["end"]))][:-1]


def ends_clause(text: str, at: int) -> bool:
    return text[at - 1] in ",;:،؛，；：、"


def cut_piece(text: str, layout: Layout, piece: int, at: int) -> Layout:
    """The layout with one piece stopped at `at`, and the rest of it as the next piece."""
    halves = layout.pieces[[piece, piece]]
    rest = text[at : halves["end"][1]]
    halves["end"][0], halves["start"][1] = at, at + len(rest) - len(rest.lstrip())
    return _splice(layout, piece, Sketch(halves, NO_TIES))


def in_json(layout: Layout, piece: int) -> bool:
    return Gap.RECORDS <= int(layout.pieces["gap"][piece]) <= Gap.STRING


def loosen_record(text: str, layout: Layout, piece: int) -> Layout:
    """The layout in which a piece of JSON is its smallest values, and needs no other field of its record."""
    layout = layout._replace(ties=layout.ties[~is_value(layout.pieces[layout.ties[:, 1]])])
    start, end, parent, role, gap, pin = layout.pieces[piece].tolist()[:6]
    if role != Role.WHOLE:
        return layout
    chars = layout.chars[start:end]
    blocks, ties = open_record(text[start:end], chars, gap)
    pieces, ties, _ = expand(chars, blocks, ties, np.array([0, len(blocks)], np.int32))
    pieces["pin"] = pin
    return _splice(layout, piece, Sketch(pieces, ties).placed(start, piece, parent))


def _splice(layout: Layout, piece: int, parts: Sketch) -> Layout:
    """The layout with `parts` in the place of one piece, for which the first of them stands."""
    added, after = len(parts.blocks) - 1, layout.pieces[piece + 1 :].copy()
    after["parent"] += added * (after["parent"] > piece)
    return layout._replace(
        pieces=np.concatenate((layout.pieces[:piece], parts.blocks, after)),
        ties=np.concatenate((layout.ties + added * (layout.ties > piece), parts.ties), dtype=np.int32),
        document_offsets=layout.document_offsets + np.int32(added) * (layout.document_offsets > piece),
    )
