"""JavaScript, TypeScript, Go, Rust and Java, cut where tree-sitter says that a statement starts a line."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from submax.core.jit import Chars
from submax.core.units.outline import Sketch
from submax.core.units.pieces import Gap
from submax.formats.lines import read_lines
from submax.formats.nesting import Statements, block_size, nest

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_TYPESCRIPT, _TSX = ("typescript", "language_typescript"), ("typescript", "language_tsx")
_GRAMMARS = {
    "javascript": [("javascript", "language"), _TYPESCRIPT, _TSX],
    "typescript": [_TYPESCRIPT, _TSX],
    "go": [("go", "language")],
    "rust": [("rust", "language")],
    "java": [("java", "language")],
}
"""By language: the grammars to try, each as its package and the function that returns it."""

_LISTS = frozenset(
    """array array_initializer block class_body constructor_body declaration_list enum_variant_list
    expression_switch_statement field_declaration_list field_initializer_list interface_body interface_type
    literal_value match_block named_imports object object_type select_statement statement_block switch_block
    switch_body type_switch_statement""".split()  # noqa: SIM905
)
"""Nodes from whose brackets any members can be dropped."""
_PREFIXES = frozenset(["attribute_item", "decorator"])
_DEEPEST, _CHUNK, _ANY_LINE = 150, 1 << 16, sys.maxsize
_INDENT = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*")

_Cut = tuple[int, int, bool]  # the line that a statement starts, its depth, and whether it is a clause


def sketch_braces(text: str, chars: Chars, language: str) -> Sketch | None:
    """None if the code does not parse, or the `code` extra is not installed."""
    source = text.encode(errors="replace")
    root = _parse(source, language)
    if root is None:
        return None
    cuts = list(_Walk(source, block_size(len(text))).members(root.named_children, 0, 0))
    numbers, depths, clauses = np.array([(0, 0, False), *cuts[1:]], np.int32).T
    lines, line_starts = read_lines(text, chars), np.append(0, (chars == ord("\n")).nonzero()[0] + 1)
    firsts = lines.starts.searchsorted(line_starts[numbers])
    ends = lines.ends[np.append(firsts[1:], 0) - 1]
    return nest(Statements(lines.starts[firsts], ends, depths.copy(), clauses > 0), Gap.LINES)


def _parser(package: str, function: str) -> "Parser":
    from tree_sitter import Language, Parser

    return Parser(Language(getattr(import_module(f"tree_sitter_{package}"), function)()))


def _parse(source: bytes, language: str) -> "Node | None":
    """A parse stops at its first error, as recovering from many takes a hundred times as long."""
    reached = 0

    def should_stop(offset: int, has_error: bool) -> bool:
        nonlocal reached
        reached = offset
        return has_error

    for grammar in _GRAMMARS[language]:
        with suppress(ModuleNotFoundError, ValueError):
            tree = _parser(*grammar).parse(
                lambda at, _: source[at : at + _CHUNK], progress_callback=should_stop
            )
            if not tree.root_node.has_error:
                return tree.root_node
        if reached > max(_CHUNK, 0.99 * len(source)):  # the grammar was right, and the file is cut off
            break
    return None


class _Walk:
    """Finds the cuts in a tree. It looks only inside the nodes that are too long to stay whole."""

    def __init__(self, source: bytes, longest: int) -> None:
        self._source, self._longest = source, longest

    def members(self, nodes: list["Node"], depth: int, level: int) -> Iterator[_Cut]:
        """A comment or an attribute goes with what follows it."""
        held_to = -1  # the last line on which a member still goes with the one above
        for node in nodes:
            line, starts = node.start_point.row, self._starts_line(node)
            if starts and line > held_to:
                yield line, depth, False
            if node.type in _PREFIXES:
                held_to = _ANY_LINE
            elif not node.is_extra:
                held_to = -1
            elif starts:  # a comment, which may take in its line break
                held_to = max(held_to, node.end_point.row + bool(node.end_point.column))
            if node.end_byte - node.start_byte > self._longest:
                yield from self._inside(node, depth, level)

    def _inside(self, node: "Node", depth: int, level: int) -> Iterator[_Cut]:
        if level > _DEEPEST or node.start_point.row == node.end_point.row:
            return
        members = _members(node) if node.type in _LISTS else []
        first = next((member for member in members if not member.is_extra), None)
        if first and self._starts_line(first) and self._starts_line(closer := node.children[-1]):
            yield from self.members(members, depth + 1, level + 1)
            yield closer.start_point.row, depth, True
            return
        for child in node.named_children:
            if child.end_byte - child.start_byte > self._longest:
                yield from self._inside(child, depth, level + 1)

    def _starts_line(self, node: "Node") -> bool:
        start = node.start_byte
        return bool(_INDENT.fullmatch(self._source, start - node.start_point.column, start))


def _members(node: "Node") -> list["Node"]:
    """What lies between a node's brackets."""
    children = node.children
    opening = next((k for k, child in enumerate(children) if child.type in ("{", "[")), len(children))
    inside = (child for child in children[opening + 1 : -1] if child.is_named)
    return [
        m for child in inside for m in (child.named_children if child.type == "statement_list" else [child])
    ]
