"""Prose blocks into sentences, passages and plain headings."""

import numpy as np

from submax.core.jit import Chars, Ints, kernel, step
from submax.core.text.alphabet import CLOSER, LETTER, LOWER, NEWLINE, PAUSE, SPACE, STOP
from submax.core.text.reader import has, newlines, seek, skip, skip_back
from submax.core.units.pieces import PIECE, Pieces, Role
from submax.core.units.sentences import WIDEST, sentence_end, starts_list_item

LONGEST_HEADING = 90
_SENTENCE, _LABEL = Role.SENTENCE.value, Role.LABEL.value


@kernel
def expand(text: Chars, blocks: Pieces) -> tuple[Pieces, Ints]:
    """The pieces of `blocks`, and the first piece of each block, with the number of pieces at the end."""
    room = np.empty(len(text) + len(blocks), PIECE)  # a piece may be one character; untouched memory is free
    firsts = np.empty(len(blocks) + 1, np.int32)
    _expand(text, blocks, room, firsts)
    pieces = np.empty(firsts[-1], PIECE)
    for piece in range(len(pieces)):
        pieces[piece] = room[piece]
    return pieces, firsts


@step
def _heading_end(text: Chars, start: int, end: int, listed: bool) -> int:
    """The end of the line at `start` if it is a title, or -1.

    A title is short, and right above a longer line. In a list of titled paragraphs, any one line will do.
    """
    line_break = seek(text, start, min(end, start + LONGEST_HEADING), NEWLINE)
    if line_break == end or not has(text, line_break, NEWLINE) or starts_list_item(text, start, end):
        return -1
    line_end, following = skip_back(text, start, line_break, SPACE), skip(text, line_break, end, SPACE)
    if newlines(text, line_end, following) > 1 or seek(text, start, line_end, LETTER) == line_end:
        return -1
    below = seek(text, following, min(end, following + WIDEST + 1), NEWLINE) - following
    width, after = line_end - start, skip(text, following + below, end, SPACE)
    alone = after == end or below > WIDEST or newlines(text, following + below, after) > 1
    if listed and alone and not has(text, following, LOWER) and not has(text, line_end - 1, PAUSE):
        return line_end
    if has(text, skip_back(text, start + 1, line_end, CLOSER) - 1, STOP | PAUSE):
        return line_end if below > WIDEST and width < LONGEST_HEADING // 2 else -1
    return line_end if below > WIDEST or (2 * below > 3 * width and not has(text, following, LOWER)) else -1


@step
def _split(text: Chars, pieces: Pieces, count: int) -> int:
    """Split the prose in `pieces[count]`, in place, and return the new number of pieces."""
    first, parent = count, pieces[count].parent
    end = skip_back(text, pieces[count].start, pieces[count].end, SPACE)
    at = skip(text, pieces[count].start, end, SPACE)
    heading, titled, breaks, line_start = parent, False, 2, at
    while at < end:
        pieces[count] = pieces[first]
        piece = pieces[count]
        stop = -1
        if breaks > 1:
            stop = _heading_end(text, at, end, titled)
            titled = stop >= 0
        if stop >= 0:
            piece.role, piece.parent, heading = _LABEL, parent, count
        else:
            stop = sentence_end(text, at, end)
            piece.role, piece.parent = _SENTENCE, heading
        if count > first:  # a passage is a paragraph, whether it is wrapped or one long line
            piece.opens = breaks > 1 or (breaks == 1 and at - line_start > 2 * WIDEST)
        if breaks or seek(text, at, stop, NEWLINE) < stop:
            line_start = at if breaks else stop
        piece.start, piece.end = at, stop
        at = skip(text, stop, end, SPACE)
        breaks = newlines(text, stop, at)
        count += 1
    return count


@step
def _standing_for(text: Chars, blocks: Pieces, firsts: Ints, parent: int) -> int:
    start, end = blocks[parent].start, blocks[parent].end
    if blocks[parent].role != _SENTENCE or starts_list_item(text, start, end):
        return int(firsts[parent])
    return int(firsts[parent + 1]) - 1


@step
def _expand(text: Chars, blocks: Pieces, pieces: Pieces, firsts: Ints) -> None:
    count = 0
    for block in range(len(blocks)):
        firsts[block] = count
        pieces[count] = blocks[block]
        if blocks[block].parent >= 0:
            pieces[count].parent = _standing_for(text, blocks, firsts, blocks[block].parent)
        count = _split(text, pieces, count) if blocks[block].role == _SENTENCE else count + 1
    firsts[len(blocks)] = count
