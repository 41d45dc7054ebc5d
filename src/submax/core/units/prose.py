"""Prose blocks into sentences and passages."""

import numpy as np

from submax.core.jit import Chars, IntRows, Ints, kernel, step
from submax.core.text.alphabet import DIGIT, LETTER, LOWER, NEWLINE, SPACE, UPPER
from submax.core.text.reader import has, newlines, seek, skip, skip_back
from submax.core.units.pieces import PIECE, Gap, Pieces, Role
from submax.core.units.sentences import WIDEST, sentence_end
from submax.core.units.ties import imply_ties, last_mark

LONGEST_TITLE, _LONGEST_LEAD_IN = 90, 160
_SENTENCE, _LABEL, _ITEM, _PROSE = Role.SENTENCE.value, Role.LABEL.value, Role.ITEM.value, Gap.PROSE.value
_LONGEST_PARTICLE, _DOT = len("and"), ord(".")
COLONS = tuple(map(ord, ":："))


@kernel
def expand(text: Chars, blocks: Pieces, ties: IntRows, documents: Ints) -> tuple[Pieces, IntRows, Ints]:
    """The pieces of `blocks`, their ties, and where each document starts, with the number of pieces last.

    `ties` and `documents` are given in blocks.
    """
    room = np.empty(len(text) + len(blocks), PIECE)  # a piece may be one character; untouched memory is free
    firsts = np.empty(len(blocks) + 1, np.int32)
    _expand(text, blocks, room, firsts)
    pieces, offsets = np.empty(firsts[-1], PIECE), np.empty(len(documents), np.int32)
    all_ties = np.empty((len(ties) + 5 * len(pieces), 2), np.int32)
    for piece in range(len(pieces)):
        pieces[piece] = room[piece]
    for document in range(len(documents)):
        offsets[document] = firsts[documents[document]]
    for tie in range(len(ties)):
        all_ties[tie, 0], all_ties[tie, 1] = firsts[ties[tie, 0]], firsts[ties[tie, 1]]
    return pieces, all_ties[: imply_ties(text, pieces, offsets, all_ties, len(ties))], offsets


@step
def _is_run_in_title(text: Chars, start: int, end: int) -> bool:
    """Whether an item opens with a title, such as "3. Grant of Patent License.", which says nothing alone."""
    if end - start > LONGEST_TITLE or text[end - 1] != _DOT or seek(text, start, end, UPPER) == end:
        return False
    at = seek(text, start, end, UPPER)
    while at < end:
        stop = skip(text, at, end, LETTER)
        if has(text, at, DIGIT) or (has(text, at, LOWER) and stop - at > _LONGEST_PARTICLE):
            return False
        at = seek(text, stop, end, LETTER)
    return True


@step
def _split(text: Chars, pieces: Pieces, count: int) -> int:
    """Split the prose in `pieces[count]`, in place, and return the new number of pieces."""
    first, parent = count, count if pieces[count].role == _ITEM else pieces[count].parent
    end = skip_back(text, pieces[count].start, pieces[count].end, SPACE)
    at = skip(text, pieces[count].start, end, SPACE)
    breaks, line_start = 2, at
    while at < end:
        pieces[count] = pieces[first]
        piece, stop = pieces[count], sentence_end(text, at, end)
        if count > first:  # a passage is a paragraph, whether it is wrapped or one long line
            piece.parent, piece.opens = parent, breaks > 1 or (breaks == 1 and at - line_start > 2 * WIDEST)
        if breaks or seek(text, at, stop, NEWLINE) < stop:
            line_start = at if breaks else stop
        piece.start, piece.end, piece.role = at, stop, _SENTENCE
        if count == parent and stop < end and _is_run_in_title(text, at, stop):
            piece.role = _LABEL
        at = skip(text, stop, end, SPACE)
        breaks = newlines(text, stop, at)
        count += 1
    return count


@step
def _standing_for(text: Chars, pieces: Pieces, role: int, first: int, last: int) -> int:
    """Which of a block's pieces is the parent of what stands under the block.

    A short sentence that ends in a colon says nothing without that, so it becomes a label.
    """
    piece = pieces[last]
    if role not in (_SENTENCE, _ITEM) or last < first:
        return first
    if last_mark(text, piece.start, piece.end) not in COLONS:
        return first if role == _ITEM else last
    if piece.end - piece.start <= _LONGEST_LEAD_IN and piece.gap == _PROSE:
        piece.role = _LABEL
    return last


@step
def _expand(text: Chars, blocks: Pieces, pieces: Pieces, firsts: Ints) -> None:
    count = 0
    for block in range(len(blocks)):
        firsts[block], parent = count, blocks[block].parent
        pieces[count] = blocks[block]
        if parent >= 0:
            first, last = firsts[parent], firsts[parent + 1] - 1
            pieces[count].parent = _standing_for(text, pieces, blocks[parent].role, first, last)
        count = _split(text, pieces, count) if blocks[block].role in (_SENTENCE, _ITEM) else count + 1
    firsts[len(blocks)] = count
