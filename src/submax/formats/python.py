"""Python, cut at its statements so that what is kept still compiles. Its layout needs no parser."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from submax.core.jit import Chars, IntRows, kernel, step
from submax.core.units.outline import Sketch
from submax.core.units.pieces import Gap, Pieces
from submax.formats.lines import Lines, read_lines
from submax.formats.nesting import Statements, keyword, keywords, nest

LONGEST_COMMENT = 300
"""A longer comment is a unit of its own. A shorter one goes with the statement below it."""
_DEEPEST = 100  # Python's own limit

_CLAUSES = keywords("elif else except finally")
_HEADERS = (*_CLAUSES, *keywords("async case class def for if match try while with"))
(_MATCH,) = keywords("match")
_HASH, _AT, _COLON, _BACKSLASH, _LINE_FEED, _RETURN, _SPACE = map(ord, "#@:\\\n\r ")
_QUOTES, _OPENERS, _CLOSERS = (tuple(map(ord, chars)) for chars in ("'\"", "([{", ")]}"))
_NONLOCAL = re.compile(r"nonlocal\b((?:[\w \t,]|\\\r?\n)+)")
_NAME = re.compile(r"\w+")
_FUNCTION = re.compile(r"^\s*(?:async\s+)?def\b", re.MULTILINE)


def sketch_python(text: str, chars: Chars) -> Sketch | None:
    """None if the quotes, brackets or indentation are not Python's."""
    lines = read_lines(text, chars)
    starts, ends, depths = np.empty((3, len(lines.starts)), np.int32)
    clauses = np.empty(len(starts), np.bool_)
    statements = Statements(starts, ends, depths, clauses)
    count = _scan(chars, lines, np.empty((_DEEPEST + 1, 2), np.int32), statements)
    if count < 0:
        return None
    blocks, ties = nest(Statements(starts[:count], ends[:count], depths[:count], clauses[:count]), Gap.PYTHON)
    blocks["gap"][1:][blocks["parent"][1:] == np.arange(len(blocks) - 1)] = Gap.SUITE.value
    bindings = np.array(list(_bindings(text, blocks)), np.int32).reshape(-1, 2)
    return Sketch(blocks, np.concatenate((ties, bindings)))


def _bindings(text: str, blocks: Pieces) -> Iterator[tuple[int, int]]:
    """`nonlocal x` compiles only if a function around it binds x, so it needs their lines that name x."""
    starts, ends, parents = (np.ascontiguousarray(blocks[field]).data for field in ("start", "end", "parent"))

    @cache
    def owner(block: int) -> int:
        """The function whose own statement a block is, or -1."""
        parent: int = parents[block]
        return (
            parent if parent < 0 or _FUNCTION.search(text[starts[parent] : ends[parent]]) else owner(parent)
        )

    @cache
    def uses(function: int) -> defaultdict[str, list[int]]:
        found, block = defaultdict(list), function + 1
        while block < len(parents) and parents[block] >= function:
            for name in (
                set(_NAME.findall(text, starts[block], ends[block])) if owner(block) == function else ()
            ):
                found[name].append(block)
            block += 1
        return found

    for declaration in _NONLOCAL.finditer(text):
        function = block = bisect_right(starts, declaration.start()) - 1
        while (function := owner(function)) >= 0:
            yield from (
                (block, use) for name in _NAME.findall(declaration[1]) for use in uses(function)[name]
            )


@step
def _escape_end(chars: Chars, at: int) -> int:
    return at + 2 + (at + 2 < len(chars) and chars[at + 1] == _RETURN and chars[at + 2] == _LINE_FEED)


@step
def _triple(chars: Chars, at: int) -> bool:
    return bool(at + 2 < len(chars) and chars[at + 1] == chars[at] and chars[at + 2] == chars[at])


@step
def _string_end(chars: Chars, at: int) -> int:
    """-1 for a string that is never closed."""
    quote, width = chars[at], 3 if _triple(chars, at) else 1
    at += width
    while at < len(chars) and (width == 3 or chars[at] != _LINE_FEED):
        if chars[at] == quote and (width == 1 or _triple(chars, at)):
            return at + width
        at = _escape_end(chars, at) if chars[at] == _BACKSLASH else at + 1
    return -1


@step
def _logical_line(chars: Chars, at: int) -> tuple[int, bool]:
    """The end of the logical line at `at`, or -1, and whether it ends with a colon."""
    brackets, last = 0, 0
    while 0 <= at < len(chars) and brackets >= 0 and (brackets or chars[at] != _LINE_FEED):
        char = chars[at]
        if char == _HASH:
            while at < len(chars) and chars[at] != _LINE_FEED:
                at += 1
        elif char == _BACKSLASH:
            at = _escape_end(chars, at)
        else:
            brackets += (char in _OPENERS) - (char in _CLOSERS)
            at, last = _string_end(chars, at) if char in _QUOTES else at + 1, char if char > _SPACE else last
    return -1 if brackets else at, last == _COLON


@step
def _depth(levels: IntRows, depth: int, indent: int, expected: bool) -> int:
    """The depth of a line, or -1. It is indented if, and only if, a block is `expected`."""
    if expected:
        if depth == _DEEPEST or indent <= levels[depth, 0]:
            return -1
        levels[depth + 1, 0] = indent
        return depth + 1
    while depth >= 0 and indent != levels[depth, 0]:
        depth -= 1
    return depth


@step
def _put(statements: Statements, count: int, start: int, end: int, depth: int, clause: bool) -> int:
    statements.starts[count], statements.ends[count] = start, end
    statements.depths[count], statements.clauses[count] = depth, clause
    return count + 1


@kernel
def _scan(chars: Chars, lines: Lines, levels: IntRows, statements: Statements) -> int:
    """Fill `statements`, each with the comments and decorators above it. Returns their number, or -1.

    `levels` has, by depth, the indentation and whether the latest statement is a `match`.
    """
    count, line, top, depth, expected, decorated = 0, 0, 0, -1, False, False
    while line < len(lines.starts):
        first, indent = line, lines.indents[line]
        at, line = lines.starts[line] + indent, line + 1
        if chars[at] == _HASH:
            continue
        if depth < 0:
            levels[0, 0], depth = indent, 0
        depth, word = _depth(levels, depth, indent, expected), keyword(chars, at)
        end, opens = _logical_line(chars, at)
        if end < 0 or depth < 0 or (opens and word not in _HEADERS):
            return -1
        while line < len(lines.starts) and lines.starts[line] < end:
            line += 1
        clause = word in _CLAUSES or (depth > 0 and levels[depth - 1, 1] > 0)
        if lines.starts[first] - lines.starts[top] > LONGEST_COMMENT and not (
            clause or expected or decorated
        ):
            count, top = (
                _put(statements, count, lines.starts[top], lines.ends[first - 1], depth, False),
                first,
            )
        expected, decorated, levels[depth, 1] = opens, chars[at] == _AT, word == _MATCH
        if not decorated:
            count, top = _put(statements, count, lines.starts[top], lines.ends[line - 1], depth, clause), line
    return _put(statements, count, lines.starts[top], lines.ends[line - 1], 0, False) if top < line else count
