"""Text as whole lines, which logs, diffs and code are built from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submax.core.jit import Chars, Ints, kernel
from submax.core.text.alphabet import SPACE
from submax.core.text.reader import skip
from submax.core.units.outline import Sketch, new_blocks
from submax.core.units.pieces import Gap, Pieces, Role

LONGEST_LINE = 4_000
"""A longer line is cut as prose is, or it could seldom be chosen."""
_LINE_FEED, _RETURN = map(ord, "\n\r")


class Lines(NamedTuple):
    """The lines that are not blank, each with its indentation and without its line break."""

    starts: Ints
    ends: Ints
    indents: Ints


def read_lines(text: str, chars: Chars) -> Lines:
    lines = Lines(*np.empty((3, text.count("\n") + 1), np.int32))
    count = _read(chars, lines)
    return Lines(*(column[:count] for column in lines))


def sketch_lines(text: str, chars: Chars) -> Sketch:
    lines = read_lines(text, chars)
    return Sketch(loosen(new_blocks(lines.starts, lines.ends, Gap.LINES), Gap.PROSE))


def nest_by_depth(depths: list[int], may_head: list[bool]) -> list[int]:
    """For each line, the nearest one above that is less deep and may head others; or -1."""
    parents: list[int] = []
    heads: list[int] = []
    for line, depth in enumerate(depths):
        while heads and depths[heads[-1]] >= depth:
            heads.pop()
        parents.append(heads[-1] if heads else -1)
        if may_head[line]:
            heads.append(line)
    return parents


def loosen(blocks: Pieces, gap: Gap, longest: ArrayLike = LONGEST_LINE) -> Pieces:
    """Turn the units that are too long into prose, in place."""
    long = (blocks["end"] - blocks["start"] > longest) & (blocks["role"] == Role.WHOLE.value)
    blocks["role"][long], blocks["gap"][long] = Role.SENTENCE.value, gap.value
    return blocks


@kernel
def _read(text: Chars, lines: Lines) -> int:
    count, start, size = 0, 0, len(text)
    while start < size:
        end = start
        while end < size and text[end] != _LINE_FEED:
            end += 1
        content = skip(text, start, end, SPACE)
        if content < end:
            lines.starts[count], lines.indents[count] = start, content - start
            lines.ends[count] = end - (text[end - 1] == _RETURN)
            count += 1
        start = end + 1
    return count
