"""Headings in writing, whether markup shows them or only their looks do, and how far numbered items reach.

A heading that is missed leaves its text under the wrong one. A false one costs a few tokens.
"""

from submax.core.jit import Chars, step
from submax.core.units.prose import LONGEST_TITLE
from submax.core.units.sentences import WIDEST, dangles
from submax.formats.writing.scopes import BOLD_TITLE, CAPITALS, MARKDOWN, SECTION, TITLE, UNDER_TITLE
from submax.formats.writing.shapes import (
    BLANK,
    ITEM,
    JOINED,
    Survey,
    block_end,
    is_plain,
    next_written,
    width_of,
)
from submax.formats.writing.traits import (
    APART,
    ASIDE,
    ASKS,
    BOLD,
    DIVIDED,
    ENDING,
    FIELD,
    FIGURES,
    FULL,
    INTRODUCES,
    LETTERED,
    LISTED,
    LOWERCASE,
    NUMBERED,
    PAUSED,
    RUNS_ON,
    SHOUTED,
    STOPPED,
    STYLE,
    WRAPPED,
    bold_end,
    has_words,
)

_HASH, _RULE, _HEADING, _SPEAKER, _MAIL, _PLAIN, _DASH, _ZERO = b"#=HSMp-0"
_NOT_IN_TITLES = tuple(b"($<{|/")  # as their first character
_MARKED = 1_000_000
"""A text whose headings have markup or numbers counts as having this many."""
_LONGEST_MARKED, _LONGEST_QUESTION, _FULL = 300, 200, 50
_TALLEST_STACK, _MOST_MISSED = 3, 20  # titles
_TALLEST_ITEM, _LONGEST_ITEM = 80, 6000  # in lines, and in characters


@step
def _marked_level(text: Chars, lines: Survey, line: int) -> int:
    """1 to 6 for a heading of Markdown's, with hashes or underlined, or else 0."""
    start, level = lines.starts[line], 0
    if width_of(lines, line) > _LONGEST_MARKED:
        return 0
    if lines.shapes[line] == _HASH:
        while text[start + level] == _HASH:
            level += 1
    elif is_plain(lines.shapes[line]) and line + 1 < len(lines.shapes) and lines.shapes[line + 1] == _RULE:
        underline = text[lines.starts[line + 1]]
        level = (underline == _RULE) + 2 * (underline == _DASH)
    return level * (not lines.traits[line] & WRAPPED and lines.indents[line] < 4)


@step
def _heads_paragraph(lines: Survey, line: int) -> bool:
    """Whether a line opens a paragraph of two, whose other line is too long to have been wrapped.

    In a list of such paragraphs, any one sentence will do.
    """
    below = line + 1
    if below == len(lines.shapes) or not is_plain(lines.shapes[below]) or not lines.traits[line] & APART:
        return False
    wide = width_of(lines, below) > WIDEST
    if (
        line > 2
        and lines.shapes[line - 3] == _HEADING
        and lines.traits[below] & (STOPPED | LOWERCASE) == STOPPED
    ):
        wide |= not lines.traits[line] & FULL and (
            below + 1 == len(lines.shapes) or lines.shapes[below + 1] == BLANK
        )
    return wide and (width_of(lines, line) < _FULL or not lines.traits[line] & (ENDING | RUNS_ON))


@step
def _is_numbered_item(lines: Survey, line: int) -> bool:
    return bool(lines.shapes[line] == ITEM and lines.ordinals[line])


@step
def _question_end(lines: Survey, line: int) -> int:
    """The end of the paragraph at `line` if that is a few lines that end in a question, or else `line`."""
    for end in range(line + 1, min(line + _TALLEST_STACK + 2, len(lines.shapes))):
        if not is_plain(lines.shapes[end]):
            short = lines.ends[end - 1] - lines.starts[line] <= _LONGEST_MARKED
            return end if short and lines.shapes[end] == BLANK and lines.traits[end - 1] & ASKS else line
    return line


@step
def _title_end(text: Chars, lines: Survey, line: int) -> int:
    """The line after the title that may start at `line`, by its own looks, or `line` if none does."""
    if line == len(lines.shapes) or not (is_plain(lines.shapes[line]) or _is_numbered_item(lines, line)):
        return line
    traits, width, numbered = lines.traits[line], width_of(lines, line), lines.ordinals[line] > 0
    if (
        traits & WRAPPED
        or width > _LONGEST_QUESTION
        or not has_words(text, lines.starts[line], lines.ends[line])
    ):
        return line
    if text[lines.starts[line]] in _NOT_IN_TITLES or (traits & FIGURES and not numbered):
        return line
    if traits & BOLD:
        whole = bold_end(text, lines.starts[line], lines.ends[line]) == lines.ends[line]
        return line + (whole and traits & (STOPPED | ASKS) != STOPPED)
    if _heads_paragraph(lines, line) and width <= LONGEST_TITLE:
        return line + 1
    end = block_end(lines, line)
    if numbered and traits & APART and _question_end(lines, line) > end:
        return _question_end(lines, line)
    if end > line + 1 and lines.shapes[line + 1] != JOINED and not traits & PAUSED:
        dwarfed = 2 * width_of(lines, line + 1) > 3 * width
        marked = (numbered or traits & SHOUTED) and not traits & FULL
        dotted = lines.ordinals[line] >= DIVIDED + STYLE and width_of(lines, line + 1) > _FULL // 3
        sure = marked and (dwarfed or dotted or (numbered and traits & SHOUTED))
        if sure or ((dwarfed or marked) and not lines.traits[line + 1] & LOWERCASE):
            end = line + 1  # it only seemed to wrap
    size, ending = lines.ends[end - 1] - lines.starts[line], lines.traits[end - 1] & ENDING
    if ending & ASKS and (numbered or not traits & FIELD):
        return end if size <= _LONGEST_QUESTION and (traits & APART or numbered or end == line + 1) else line
    if size > _FULL and dangles(text, lines.starts[end - 1], lines.ends[end - 1]):
        return line
    if size > LONGEST_TITLE or (not numbered and (end > line + 1 or traits & (LOWERCASE | FIELD))):
        return line
    return end if not ending or (numbered and ending == STOPPED and _stands_alone(lines, line, end)) else line


@step
def _stands_alone(lines: Survey, line: int, end: int) -> bool:
    return bool(lines.traits[line] & APART) and end < len(lines.shapes) and lines.shapes[end] == BLANK


@step
def _has_body(text: Chars, lines: Survey, line: int, end: int) -> int:
    """0 if nothing stands under the title `line:end`. Else 1, and 1 more for each title stacked between."""
    for stacked in range(_TALLEST_STACK):
        below = next_written(lines, end)
        if below == len(lines.shapes) or lines.shapes[below] in (_HASH, _RULE, _SPEAKER, _MAIL):
            return 0
        ordinal, own = lines.ordinals[below], lines.ordinals[line]
        if (
            own
            and ordinal
            and (ordinal == own + 1 or DIVIDED <= ordinal < (max(own, DIVIDED) // STYLE + 1) * STYLE)
        ):
            return 0
        below_end = _title_end(text, lines, below)
        if below_end == below or lines.shapes[below] == ITEM:
            ends_sentence = lines.traits[block_end(lines, below) - 1] & (STOPPED | INTRODUCES)
            longer = 2 * width_of(lines, below) > 3 * width_of(lines, line) or lines.traits[end - 1] & ASKS
            is_body = ends_sentence or longer or own or not is_plain(lines.shapes[below])
            return (1 + stacked) * bool(is_body)
        if lines.traits[end - 1] & ASKS:  # an answer may be a word, but is no question
            return (1 + stacked) * (not lines.traits[below_end - 1] & ASKS)
        if ordinal >= DIVIDED:
            return int(own > 0 and not stacked)
        line, end = below, below_end
    return 0


@step
def _starts_afresh(lines: Survey, line: int, above: int) -> bool:
    """Whether a line is neither introduced by the one `above`, nor one more in a run of short ones."""
    if above < 0 or not is_plain(lines.shapes[above]) or lines.traits[line] & BOLD:
        return True
    if lines.traits[above] & INTRODUCES:
        return False
    ended = lines.traits[above] & (STOPPED | WRAPPED | FIELD) or width_of(lines, above) >= _FULL
    return bool(ended or lines.traits[line] & (APART | SHOUTED | ASKS))


@step
def _groups_lists(lines: Survey, line: int, end: int) -> bool:
    """Whether a sentence with a colon introduces another, as "In adults:" does "Common side effects:"."""
    below = next_written(lines, end)
    if below == len(lines.shapes) or not is_plain(lines.shapes[below]) or lines.ordinals[below]:
        return False
    short = lines.ends[end - 1] - lines.starts[line] <= _LONGEST_QUESTION
    return short and bool(lines.traits[end - 1] & lines.traits[block_end(lines, below) - 1] & INTRODUCES)


@step
def _reach(lines: Survey, item: int, next_section: int) -> int:
    """The line after a numbered item: that of the next number, or else the end of the items under it.

    Letters go on past what looks like a heading, as a PDF may store a sidebar in the middle of a list.
    """
    ordinal, nested = lines.ordinals[item], block_end(lines, item)
    for line in range(nested, min(item + _TALLEST_ITEM, len(lines.shapes))):
        shape, other = lines.shapes[line], lines.ordinals[line]
        if lines.starts[line] - lines.starts[item] > _LONGEST_ITEM:
            break
        adjoins = line == next_written(lines, nested)
        if shape == ITEM and other == ordinal + 1:
            if other == next_section and not adjoins and not lines.traits[line] & STOPPED:
                break
            lines.traits[line] |= LISTED
            return line
        sibling = other // STYLE == ordinal // STYLE and lines.indents[line] <= lines.indents[item]
        if (
            shape in (_HASH, _RULE, _SPEAKER, _MAIL)
            or (other >= DIVIDED and ordinal < LETTERED)
            or sibling
            or lines.traits[line] & LISTED
        ):
            break
        if shape == ITEM and adjoins and lines.indents[line] >= lines.indents[item]:
            nested = block_end(lines, line)
    return nested


@step
def _plain_rank(lines: Survey, line: int, end: int, depth: int, introduced: bool) -> int:
    """The rank of a title with no number, or 0. One right above another outranks it.

    In a list that a colon has `introduced`, though it has no bullets, only a full sentence has a title.
    """
    traits, below = lines.traits[line], next_written(lines, end)
    if not traits & (APART | SHOUTED | BOLD):
        closes_paragraph = line > 0 and is_plain(lines.shapes[line - 1]) and lines.shapes[end] == BLANK
        listed = introduced and not lines.traits[block_end(lines, below) - 1] & STOPPED
        if closes_paragraph or listed:
            return 0
    return (BOLD_TITLE if traits & BOLD else CAPITALS if traits & SHOUTED else TITLE) - (depth - 1)


@step
def _series_rank(lines: Survey, line: int, end: int, afresh: bool, headings: int) -> int:
    """The rank of the headings that an item such as "1. Scope" is the first of, or 0 if it opens a list.

    Only a series that starts before other `headings` do is the top level of its text.
    """
    early, traits = headings <= _TALLEST_STACK, lines.traits[line]
    if lines.traits[end - 1] & ASKS:
        return SECTION if early else TITLE
    brief = not traits & STOPPED or width_of(lines, line) < _FULL // 2
    if not (afresh and brief and lines.ordinals[line] // STYLE == NUMBERED // STYLE):
        return 0
    return SECTION if early else UNDER_TITLE * (headings < _MARKED and _stands_alone(lines, line, end))


@step
def _mark(lines: Survey, line: int, end: int, rank: int) -> None:
    for part in range(line, end):
        lines.shapes[part] = _HEADING if part == line else JOINED
    lines.ranks[line] = rank


@step
def _indent_item(lines: Survey, item: int, next_section: int) -> int:
    """Indent all that belongs to a numbered item, as a PDF does not. Returns the line after it."""
    reach = _reach(lines, item, next_section)
    for line in range(item + 1, reach):
        lines.indents[line] = max(lines.indents[line], lines.indents[item] + 1)
    return reach


@step
def mark_titles(text: Chars, lines: Survey) -> None:
    line, above, headings, introduced = next_written(lines, 0), -1, 0, False
    item_end, margin = 0, _LONGEST_MARKED  # a line before that end, or past that margin, is inside an item
    next_section, series_rank = -1, 0
    while line < len(lines.shapes):
        shape, ordinal, traits, rank = lines.shapes[line], lines.ordinals[line], lines.traits[line], 0
        level = _marked_level(text, lines, line)
        end = line + 1 + (shape != _HASH) if level else _title_end(text, lines, line)
        free = line >= item_end and lines.indents[line] <= margin and not traits & (LISTED | ASIDE)
        depth = _has_body(text, lines, line, end) if end > line and free and not level else 0
        afresh = _starts_afresh(lines, line, above)
        if level:
            rank, headings = MARKDOWN + level, _MARKED
        elif ordinal >= DIVIDED and free and is_plain(shape):
            dots, digit = (ordinal - DIVIDED) // STYLE, text[lines.starts[line]] - _ZERO
            if depth or 0 <= digit <= 9:  # a numbered paragraph ends a section as a heading does
                lines.ranks[line], rank, headings = SECTION + dots, (SECTION + dots) * bool(depth), _MARKED
            if dots and 0 <= digit <= 9:
                next_section, series_rank = NUMBERED + digit + 1, SECTION
        elif (
            free
            and shape == ITEM
            and 0 < next_section <= ordinal < next_section + (_MOST_MISSED if depth else 1)
        ):
            lines.ranks[line], rank, next_section = series_rank, series_rank * bool(depth), ordinal + 1
        elif depth and shape == ITEM:
            rank = _series_rank(lines, line, end, afresh, headings + _MARKED * (series_rank == SECTION))
            if rank and series_rank != SECTION:
                next_section, series_rank = ordinal + 1, rank
        elif depth and afresh:
            rank = _plain_rank(lines, line, end, depth, introduced)
            headings += bool(rank)
        elif free and is_plain(shape) and not traits & (WRAPPED | RUNS_ON):
            end = block_end(lines, line)
            rank = UNDER_TITLE * _groups_lists(lines, line, end)
        if rank:
            _mark(lines, line, end, rank)
        elif shape == _HASH:
            lines.shapes[line] = _PLAIN
        elif shape == ITEM and ordinal:
            item_end = max(item_end, _indent_item(lines, line, next_section))
        if lines.indents[line] <= margin and not traits & (WRAPPED | RUNS_ON):
            margin = lines.indents[line] if shape == ITEM and not rank else _LONGEST_MARKED
        introduced = bool(traits & INTRODUCES) or (introduced and not traits & (STOPPED | APART))
        line, above = next_written(lines, line + 1), line
