"""Tables drawn with bars, padded with spaces, or as bare as a PDF's text: their header, groups and rows."""

from submax.core.jit import Chars, step
from submax.core.text.alphabet import DIGIT, LETTER
from submax.core.text.reader import has, seek
from submax.formats.writing.scopes import GROUP, HEADER, ROW
from submax.formats.writing.shapes import ITEM, JOINED, PAGE, Survey, is_plain, next_written, width_of
from submax.formats.writing.traits import (
    ALIGNED,
    APART,
    FIELD,
    FIGURE,
    FIGURES,
    INTRODUCES,
    LOWERCASE,
    SHOUTED,
    SPACED,
    STOPPED,
    STUBLESS,
    WRAPPED,
    YEARS,
    is_bar,
)

_RULE, _BAR_RULE, _HEADER, _GROUP, _ROW, _PAREN = b"=|TGR("
_LONGEST_LABEL = 120
_MOST_BETWEEN, _MOST_ABOVE, _TALLEST_HEADER, _NEAR = 3, 4, 8, 4
"""Lines: between two rows, over the first line with cells, in a header, and between rows with one label."""
_UNDER_ROW = 1000


@step
def _is_rule(lines: Survey, line: int) -> bool:
    return lines.shapes[line] in (_RULE, _BAR_RULE)


@step
def _is_row(lines: Survey, line: int) -> bool:
    traits, shape = lines.traits[line], lines.shapes[line]
    if traits & ALIGNED:
        return is_plain(shape) or shape == ITEM
    return bool(traits & FIGURES) and not traits & FIELD and (is_plain(shape) or shape == ITEM)


@step
def _is_label(lines: Survey, line: int) -> bool:
    """Whether a line may be part of a table, though it is not a row by its looks."""
    if not is_plain(lines.shapes[line]):
        return _is_rule(lines, line)
    return bool(lines.traits[line] & SPACED) or (
        width_of(lines, line) <= _LONGEST_LABEL and not lines.traits[line] & STOPPED
    )


@step
def _table_end(text: Chars, lines: Survey, first: int) -> int:
    """The line after the table whose first row is `first`, or `first` if there are too few rows."""
    line, last, rows, figures, between = first, first, 0, 0, 0
    ruled = first + 1 < len(lines.shapes) and lines.shapes[first + 1] == _BAR_RULE
    barred = ruled or is_bar(text[lines.starts[first]])
    while line < len(lines.shapes) and between <= _MOST_BETWEEN:
        traits = lines.traits[line]
        if barred and line > first and (traits & APART or not (traits & ALIGNED or _is_rule(lines, line))):
            break
        if _is_row(lines, line):
            last, rows, figures, between = line + 1, rows + 1, figures + bool(traits & FIGURES), 0
        elif not _is_label(lines, line) or (
            traits & INTRODUCES and width_of(lines, line) > _LONGEST_LABEL // 3
        ):
            break
        elif last == line and not traits & APART and (traits & (FIGURE | SPACED) or _is_rule(lines, line)):
            last = line + 1
        else:
            between += not _is_rule(lines, line)
        line = next_written(lines, line + 1)
    while last < len(lines.shapes) and lines.shapes[last] == JOINED:
        last += 1
    return last if rows > 2 or (rows == 2 and (ruled or figures == 2)) else first


@step
def _top(lines: Survey, first: int, floor: int) -> int:
    """Where the header starts, in the lines above the first row. A heading or a caption is no part of it."""
    top, line = first, first - 1
    if lines.traits[first] & APART and lines.traits[first] & (FIGURES | YEARS) == FIGURES:
        line -= 1  # rows of figures do not head themselves, so look past the blank line
    most = _MOST_ABOVE * (3 if lines.shapes[first + 1] == JOINED else 1)  # with each cell on a line
    while line >= max(floor, first - most) and (lines.shapes[line] == JOINED or _is_label(lines, line)):
        traits = lines.traits[line]
        heading = lines.ordinals[line] or (traits & SHOUTED and top < first and not traits & (SPACED | YEARS))
        if heading or (traits & INTRODUCES) or (traits & WRAPPED and traits & LOWERCASE and top < first):
            break
        top = line if lines.shapes[line] != JOINED else top
        line -= 1
    return top


@step
def _is_data(lines: Survey, line: int) -> bool:
    return bool(lines.traits[line] & (FIGURE | FIGURES)) and not lines.traits[line] & YEARS


@step
def _header_end(text: Chars, lines: Survey, top: int, first: int, last: int, margin: int) -> int:
    """The line after the header. Under its first line, those with years or with no label belong to it."""
    if first + 1 < last and _is_rule(lines, first + 1):
        end = first + 2
    else:
        end = first if _is_data(lines, first) else first + 1
    line = next_written(lines, end)
    while line < min(last, first + _TALLEST_HEADER) and not _is_data(lines, line):
        traits = lines.traits[line]
        stubless = traits & STUBLESS or lines.indents[line] > margin + 8 or text[lines.starts[line]] == _PAREN
        if traits & YEARS or stubless or (_is_rule(lines, line) and not _is_rule(lines, end - 1)):
            end = line + 1
        line = next_written(lines, line + 1)
    if line >= last or not _is_data(lines, line):  # with no figures below, years are data too
        end = first + 1 + (first + 1 < last and _is_rule(lines, first + 1))
    while end < last and lines.shapes[end] == JOINED:
        end += 1
    return end


@step
def _same_label(text: Chars, lines: Survey, line: int, other: int) -> bool:
    start, at = lines.starts[line], lines.starts[other]
    size = seek(text, start, lines.ends[line], DIGIT) - start
    if size != seek(text, at, lines.ends[other], DIGIT) - at:
        return False
    if size < 4 or seek(text, start, start + size, LETTER) == start + size:
        return False
    while size and text[start + size - 1] == text[at + size - 1]:
        size -= 1
    return size == 0


@step
def _is_group(text: Chars, lines: Survey, line: int, below: int) -> bool:
    """Whether a line has only a label, for the rows of figures under it."""
    traits, end = lines.traits[line], lines.ends[line]
    if not traits & ALIGNED:
        return not _is_row(lines, line) and (bool(traits & APART) or not traits & (FIGURE | SPACED))
    at = lines.starts[line] + 1
    while at < end and not is_bar(text[at]):
        at += 1
    return (
        at < end == seek(text, at, end, LETTER)
        and not traits & STUBLESS
        and bool(lines.traits[below] & FIGURE)
    )


@step
def _row_rank(text: Chars, lines: Survey, line: int, first: int, last: int) -> int:
    """A row stands under the one above if it is indented, has no label, or shares its label with others."""
    if lines.traits[line] & STUBLESS and not lines.traits[first] & STUBLESS:
        return ROW + _UNDER_ROW + 1
    for other in range(max(first, line - _NEAR), min(last, line + _NEAR + 1)):
        if abs(other - line) > 1 and lines.traits[line] & FIGURE and _same_label(text, lines, line, other):
            return ROW + _UNDER_ROW
    return ROW + min(lines.indents[line], _UNDER_ROW) * (not has(text, lines.starts[line], DIGIT))


@step
def _mark_rows(text: Chars, lines: Survey, first: int, last: int, margin: int) -> None:
    line, above = next_written(lines, first), -1
    first = line
    while line < last:
        traits, below = lines.traits[line], next_written(lines, line + 1)
        shape, rank = _ROW, _row_rank(text, lines, line, first, last)
        adjacent = above >= 0 and not traits & APART and lines.shapes[line - 1] != PAGE
        spills = not traits & (FIGURE | FIGURES) and lines.indents[line] > margin + 4  # a cell's next line
        if adjacent and (_is_rule(lines, line) or spills):
            shape = JOINED
        elif adjacent and lines.shapes[above] == _GROUP and traits & LOWERCASE and not traits & ALIGNED:
            shape, lines.shapes[above], lines.ranks[above] = JOINED, _ROW, ROW  # a label over two lines
        elif below < last and traits & YEARS and traits & (STUBLESS | FIGURES) == STUBLESS | FIGURES:
            shape, rank = (_HEADER, HEADER) if _is_data(lines, below) else (shape, rank)
        elif below < last and _is_group(text, lines, line, below):
            stacked = above >= 0 and lines.shapes[above] == _GROUP and adjacent
            shape, rank = JOINED if stacked else _GROUP, GROUP
        lines.shapes[line], lines.ranks[line], lines.indents[line] = shape, rank, margin
        line, above = below, above if shape == JOINED else line


@step
def mark_tables(text: Chars, lines: Survey) -> None:
    first = floor = 0
    while first < len(lines.shapes):
        last = _table_end(text, lines, first) if _is_row(lines, first) else first
        if last == first:
            first += 1
            continue
        margin = lines.indents[first]
        for line in range(first, last):
            margin = min(margin, lines.indents[line]) if _is_row(lines, line) else margin
        barred = is_bar(text[lines.starts[first]]) and not _is_rule(lines, max(first - 1, 0))
        top = first if barred else _top(lines, first, floor)
        end = _header_end(text, lines, top, first, last, margin)
        for line in range(top, end):
            lines.shapes[line] = _HEADER if line == top else JOINED
        lines.ranks[top], lines.indents[top] = HEADER, margin
        _mark_rows(text, lines, end, last, margin)
        first = floor = last
