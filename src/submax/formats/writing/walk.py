"""Lines into blocks, each under the heading, speaker, lead-in, item or record that it belongs to."""

from typing import NamedTuple

from submax.core.jit import Chars, IntRows, kernel, step
from submax.core.text.alphabet import LETTER, PAUSE, SPACE, STOP
from submax.core.text.reader import has, seek
from submax.core.units.pieces import Gap, Pieces, Role
from submax.core.units.prose import LONGEST_TITLE
from submax.core.units.sentences import WIDEST
from submax.formats.writing.scopes import (
    BLOCK,
    BODY,
    HEADER,
    IN_RECORD,
    INTRODUCED,
    LINE,
    LISTED_ITEM,
    RANK,
    RUN_IN,
    SECTION,
    TRAITS,
    close,
    innermost,
    open_scope,
)
from submax.formats.writing.shapes import BLANK, ITEM, PAGE, Survey, block_end, is_plain, width_of
from submax.formats.writing.tables import mark_tables
from submax.formats.writing.titles import mark_titles
from submax.formats.writing.traits import (
    APART,
    ASIDE,
    ASKS,
    BOLD,
    ENDING,
    FIELD,
    FULL,
    INTRODUCES,
    LISTED,
    LOWERCASE,
    RUNS_ON,
    STOPPED,
    STYLE,
    WRAPPED,
    bold_end,
)

_SENTENCE, _WHOLE, _LABEL, _SYNTAX, _ITEM = (role.value for role in Role)
_PROSE, _ROWS, _EXAMPLES = Gap.PROSE.value, Gap.ROWS.value, Gap.EXAMPLES.value
_SPEAKER, _ROW, _EXAMPLE, _UNIT, _QUOTE = b"SREW>"
_LEAVES, _LABELS, _MUTE = map(tuple, (b"FDM>", b"HTG", b"X=|"))
_STAR = ord("*")
_LONG, _ANSWERED = 1 << 29, 1 << 30
"""Traits of a block: it is longer than a title, or what its colon introduced was a leaf."""
_TALLEST_RECORD = 40  # lines


class Walk(NamedTuple):
    text: Chars
    lines: Survey
    scopes: IntRows
    blocks: Pieces  # zeroed, with room for two a line
    first: int  # the number that `blocks[0]` will have in the outline


@step
def _put(walk: Walk, count: int, start: int, end: int, role: int, opens: bool) -> None:
    block = walk.blocks[count]
    block.start, block.end, block.role, block.opens = start, end, role, opens
    block.parent = innermost(walk.scopes, BLOCK)


@step
def _same_word(text: Chars, lines: Survey, line: int, other: int) -> bool:
    """Whether two lines start with the same word, or with the same key."""
    if line >= len(lines.shapes):
        return False
    start, at = lines.starts[line], lines.starts[other]
    size = seek(text, start, lines.ends[line], PAUSE if lines.traits[line] & FIELD else SPACE) - start
    same = 0 < size <= width_of(lines, other) and has(text, start, LETTER)
    for k in range(size * same):
        same &= text[start + k] == text[at + k]
    return same


@step
def _in_record(walk: Walk, line: int, traits: int) -> bool:
    """Whether a line goes on from the innermost one as a record's do, and starts no new record."""
    text, lines = walk.text, walk.lines
    head, first = innermost(walk.scopes, TRAITS), innermost(walk.scopes, LINE)
    if traits & (APART | INTRODUCES) or head & (INTRODUCES | _LONG) or line - first > _TALLEST_RECORD:
        return False
    if (head & ENDING and not traits & FIELD) or traits & (_LONG | FIELD) == _LONG:
        return False
    again = _same_word(text, lines, line, first)
    return not again and (
        bool(head & FIELD) or line == first + 1 or not _same_word(text, lines, line + 1, first + 1)
    )


@step
def _paragraph_rank(walk: Walk, line: int, traits: int, level: int) -> int:
    """A colon introduces the next paragraph, and those after it that are no full sentences."""
    scopes = walk.scopes
    last_rank, last = innermost(scopes, RANK), innermost(scopes, TRAITS)
    close(scopes, level + IN_RECORD)
    if (
        level <= last_rank <= level + IN_RECORD
        and innermost(scopes, RANK) >= level
        and _in_record(walk, line, traits)
    ):
        return level + IN_RECORD
    close(scopes, level + INTRODUCED)
    rank, head = innermost(scopes, RANK), innermost(scopes, TRAITS)
    if (
        rank == level
        and head & (INTRODUCES | ASIDE)
        and not traits & INTRODUCES
        and last_rank < level + LISTED_ITEM
    ):
        fragment = traits & LOWERCASE or not traits & STOPPED
        if (last_rank == level and not head & _ANSWERED) or (
            fragment and (not traits & APART or not (last | traits) & _LONG)
        ):
            return level + INTRODUCED
    is_long = head & (_LONG | INTRODUCES) == _LONG
    if BODY <= rank < level and (rank - BODY) % 4 != LISTED_ITEM and (head & traits & STOPPED or is_long):
        close(scopes, rank)  # indentation alone makes no paragraph part of the one above
    return level


@step
def _rank(walk: Walk, line: int, traits: int) -> int:
    """The rank of a block. It may close scopes that the rank alone would leave open."""
    lines, scopes, shape = walk.lines, walk.scopes, walk.lines.shapes[line]
    level = BODY + 4 * min(lines.indents[line], 1000)
    if lines.ranks[line] >= HEADER and innermost(scopes, RANK) < HEADER:
        close(scopes, level + IN_RECORD)  # the sentence above a table is its caption
    if lines.ranks[line] and (shape == ITEM or (is_plain(shape) and traits & (_LONG | INTRODUCES) == _LONG)):
        close(scopes, lines.ranks[line])  # a numbered clause ends the one before, but is no heading
    elif lines.ranks[line]:
        return int(lines.ranks[line])
    if shape == ITEM:
        if lines.ordinals[line] % STYLE > 1 and not traits & LISTED and innermost(scopes, RANK) == level:
            close(scopes, level)  # a list that starts in the middle was introduced elsewhere
        return level + LISTED_ITEM
    if is_plain(shape):
        return _paragraph_rank(walk, line, traits, level)
    close(scopes, level + INTRODUCED)
    if shape not in _LEAVES or not innermost(scopes, TRAITS) & INTRODUCES:
        return level
    scopes[scopes[0, 0], TRAITS] |= _ANSWERED
    return level + INTRODUCED


@step
def _label_end(text: Chars, lines: Survey, line: int, end: int) -> int:
    """The end of the speaker's name or the bold lead-in that opens a block, or 0 if there is neither."""
    if lines.shapes[line] == _SPEAKER:
        return int(lines.label_ends[line])
    if not lines.traits[line] & BOLD or not is_plain(lines.shapes[line]):
        return 0
    start = lines.starts[line]
    at = mark = bold_end(text, start, min(lines.ends[line], start + LONGEST_TITLE))
    while mark > start and text[mark - 1] == _STAR:
        mark -= 1
    return at if start < mark and at < end and has(text, mark - 1, STOP | PAUSE) else 0


@step
def _role(lines: Survey, line: int, alone: bool) -> int:
    """`alone` is whether the block is one line."""
    shape = lines.shapes[line]
    if is_plain(shape) and lines.traits[line] & (ASIDE | BOLD | LOWERCASE | STOPPED) == ASIDE and alone:
        return _LABEL
    if is_plain(shape):
        return _ITEM if lines.traits[line] & (BOLD | FIELD) or lines.ordinals[line] else _SENTENCE
    return _ITEM if shape == ITEM else _LABEL if shape in _LABELS else _SYNTAX if shape in _MUTE else _WHOLE


@step
def _add_label(walk: Walk, line: int, end: int, rank: int, count: int) -> int:
    """Add the speaker or bold lead-in that opens a line, and return the rank of the words after it.

    A lead-in holds until the next, unless it is indented or only says "Note".
    """
    if walk.lines.shapes[line] != _SPEAKER and rank < BODY + 4 and not walk.lines.traits[line] & ASIDE:
        rank = RUN_IN
    close(walk.scopes, rank)
    _put(walk, count, walk.lines.starts[line], end, _LABEL, True)
    open_scope(walk.scopes, rank, walk.first + count, line, INTRODUCES)
    return max(rank + 1, BODY)


@step
def _add_block(walk: Walk, line: int, stop: int, count: int, follows: bool) -> int:
    """Add the lines `line:stop`, and return the new number of blocks. A leaf only closes what it must.

    `follows` is whether the walk itself added the block before, which it may then still change.
    """
    text, lines, scopes, blocks, first = walk
    last = stop - 1
    while lines.starts[last] == lines.ends[last]:
        last -= 1
    shape, start, end = lines.shapes[line], lines.starts[line], lines.ends[last]
    traits = (lines.traits[line] & ~ENDING) | (lines.traits[last] & ENDING)
    traits |= _LONG * (end - start > LONGEST_TITLE)
    above = innermost(scopes, TRAITS)
    guessed = follows and innermost(scopes, RANK) > SECTION + 3 and not above & ASKS
    joins = follows and bool(above & STOPPED or traits & (WRAPPED | RUNS_ON))
    rank, role = _rank(walk, line, traits), _role(lines, line, last == line)
    opens = bool(traits & APART) or rank < BODY or line == 0 or width_of(lines, line - 1) > 2 * WIDEST
    label_end = _label_end(text, lines, line, end)
    if label_end:
        rank = _add_label(walk, line, label_end, rank, count)
        count, start, role, joins, opens = count + 1, label_end, _SENTENCE, False, False
    close(scopes, rank)
    parent, previous = innermost(scopes, BLOCK), blocks[max(count - 1, 0)]
    if guessed and previous.role == _LABEL and parent != first + count - 1:
        previous.role = _WHOLE  # nothing stands under it, so it was no title
    if shape in _LEAVES or start == end:
        return count
    if joins and role == previous.role == _SENTENCE and previous.parent == parent:
        previous.end, count = end, count - 1  # in a run of paragraphs, `sentence_end` alone ends sentences
    else:
        _put(walk, count, start, end, role, role == _WHOLE or (opens and rank < BODY + 4 + LISTED_ITEM))
        blocks[count].gap = _ROWS if shape == _ROW else _EXAMPLES if shape == _EXAMPLE else _PROSE
    if role != _SYNTAX and shape not in (_EXAMPLE, _UNIT):
        open_scope(scopes, rank, first + count, line, traits)
    return count + 1


@step
def _prose_end(lines: Survey, line: int) -> int:
    """As `block_end`. An item or a turn also has the lines that hang under it, or carry on its paragraph."""
    stop, shape = block_end(lines, line), lines.shapes[line]
    while shape == _QUOTE and stop < len(lines.shapes) and lines.shapes[stop] == _QUOTE:
        stop += 1
    leads = shape in (ITEM, _SPEAKER) or (
        is_plain(shape) and (lines.traits[line] & BOLD or lines.ordinals[line])
    )
    while leads and stop < len(lines.shapes) and is_plain(lines.shapes[stop]):
        full, hangs = lines.traits[stop - 1] & FULL, lines.indents[stop] > lines.indents[line]
        following = block_end(lines, stop)
        marked = lines.ordinals[stop] or lines.traits[following - 1] & INTRODUCES
        if not (shape == _SPEAKER or hangs or (full and not marked)):
            break
        stop = following
    return stop


@kernel
def walk_lines(walk: Walk, line: int, count: int) -> tuple[int, int, int]:
    """Add to the `count` blocks, from `line` to the end or to a leaf: code, data, a quotation or a header.

    Returns the leaf's first line and the line after it, and the new number of blocks.
    """
    lines, resumed = walk.lines, count
    if line == 0:
        mark_tables(walk.text, lines)
        mark_titles(walk.text, lines)
    while line < len(lines.shapes):
        shape, stop = lines.shapes[line], line + 1
        if shape == PAGE:  # it closes nothing, and `imply_ties` puts it above what is kept of its page
            _put(walk, count, lines.starts[line], lines.ends[line], _SYNTAX, True)
            walk.blocks[count].parent, count = walk.scopes[1, BLOCK], count + 1
        elif shape != BLANK:
            stop = _prose_end(lines, line)
            count = _add_block(walk, line, stop, count, count > resumed)
            if shape in _LEAVES:
                return line, stop, count
        line = stop
    close(walk.scopes, RUN_IN)  # only headings hold for the next stretch of text
    return line, line, count
