"""Code in any language, cut at whole lines and nested by indentation."""

import re

import numpy as np

from submax.core.jit import Bools, Chars, Ints, kernel, step
from submax.core.units.outline import Sketch
from submax.core.units.pieces import Gap
from submax.formats.languages import SECTION
from submax.formats.lines import Lines, loosen, read_lines
from submax.formats.nesting import Statements, keyword, keywords, nest

_MOST_CLAUSES = 64
"""Clauses are shown together, so a longer chain of them is broken."""
_CLAUSES = keywords("catch done elif else elseif elsif end ensure esac except fi finally rescue")
_SECTION = re.compile(rf"(?m)^{SECTION}")
_SETTING = re.compile(r"(?m)^[\w.-]++ *+[=:]")
_CLOSERS, _ENDS = (tuple(map(ord, chars)) for chars in (")]}", ",;[{}"))
_BRACE, _LESS, _SLASH = map(ord, "{</")


def sketch_indented(text: str, chars: Chars) -> Sketch:
    lines = read_lines(text, chars)
    clauses = np.zeros(len(lines.starts), np.bool_)
    _find_clauses(chars, lines, np.zeros(lines.indents.max() + 1, np.int32), clauses)
    blocks, ties = nest(Statements(lines.starts, lines.ends, _depths(text, lines), clauses), Gap.LINES)
    return Sketch(loosen(blocks, Gap.FRAGMENT), ties)


def _depths(text: str, lines: Lines) -> Ints:
    """The settings of a TOML or INI file belong to the `[section]` above, though they are not indented."""
    headers = [found.start() for found in _SECTION.finditer(text)]
    if not headers or not _SETTING.search(text):
        return lines.indents
    depths: Ints = lines.indents + ((lines.starts > headers[0]) & ~np.isin(lines.starts, headers))
    return depths


@step
def _goes_on(chars: Chars, at: int, above: int) -> bool:
    """Whether the line at `at` goes on with, or closes, a block. The line above it ends at `above`."""
    if chars[at] == _BRACE:
        return chars[above - 1] not in _ENDS
    closes_tag = chars[at] == _LESS and at + 1 < len(chars) and chars[at + 1] == _SLASH
    return closes_tag or chars[at] in _CLOSERS or keyword(chars, at) in _CLAUSES


@kernel
def _find_clauses(chars: Chars, lines: Lines, chained: Ints, clauses: Bools) -> None:
    for line in range(1, len(clauses)):
        indent = lines.indents[line]
        goes_on = _goes_on(chars, lines.starts[line] + indent, lines.ends[line - 1])
        clauses[line] = goes_on and chained[indent] < _MOST_CLAUSES
        chained[indent] = chained[indent] + 1 if clauses[line] else 0
