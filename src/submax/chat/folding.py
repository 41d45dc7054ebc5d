"""Folding: taking out of a tool's result the characters that carry nothing. No word or value changes."""

import ast
import json
import re
from contextlib import suppress
from itertools import pairwise

from submax.chat.calls import ToolCall
from submax.chat.purpose import command_of, names_file, reads_file, reads_in_shell
from submax.formats.terminal import as_displayed

_PADDED_NUMBER = re.compile(r"\n( {0,5}+)(\d{1,9})(?=[\t→ ]|\r?\n|\Z)")
_NUMBERS_LINES = re.compile(r"\bnl\b|\bb?cat\s+-\w*[nb]|--number\b")
_WIDTH = 6
"""The columns to which `cat -n` pads a number, and the tools that imitate it."""

_VALUE_START = re.compile(r'\n(?=\{\s*+"|\[\s*+[-\d"\[{])')
_LINE_END = re.compile(r"[ \t\r]*+(?:\n|\Z)")
_BETWEEN_SPACES = re.compile(r'(?:[^"\s]++|"(?:[^"\\]++|\\.)*+")++')
_REPR = re.compile(r"[\[(]?\w+(?:=\S|\(\w+=)")
_JSON_IN_REPR = re.compile(r"(?<=\btext=)'[\[{](?:[^'\\\n]++|\\.)*+'")
_JSON_IN_TEXT_BLOCK = re.compile(r'(?<="type":"text","text":)"[\[{](?:[^"\\]++|\\.)*+"')
_CHECKER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len)
_MOST_MISSES = 8  # each costs a pass over the text


def fold(text: str, call: ToolCall) -> str:
    """The result of `call` without terminal codes, old frames, padding and JSON's white space.

    The text of a file stays exact. If the request does not say what the call was, it may have read one.
    """
    if ("\x1b" in text or "\r" in text) and call.name and not reads_file(call):
        text = as_displayed(text) or text  # providers refuse an empty text
    unpadded = _without_padding(text)
    if unpadded != text and (not reads_in_shell(call) or _NUMBERS_LINES.search(command_of(call))):
        text = unpadded
    if ("{" in text or "[" in text) and call.name and not names_file(call):
        text = _with_tight_json(text)
        if _REPR.match(text):
            text = _JSON_IN_REPR.sub(_tight_in_repr, text)
    return text


def _without_padding(text: str) -> str:
    """Only numbers that count lines lose their padding, so a column of other numbers stays aligned."""
    lined = f"\n{text}"
    found = [line for line in _PADDED_NUMBER.finditer(lined) if line.end() - line.start() - 1 == _WIDTH]
    counting = sum(int(above[2]) + 1 == int(below[2]) for above, below in pairwise(found))
    if not found or 2 * counting < len(found):
        return text
    if lined.startswith(" ", found[0].end()) and 5 * len(found) < 4 * text.count("\n"):
        return text  # a number and a space may be a file's own text, unless all its lines have them
    edges = [1, *(edge for line in found for edge in line.span(1)), len(lined)]
    return "".join([lined[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)])


def _with_tight_json(text: str) -> str:
    """Each JSON value that has its lines to itself, without the white space outside its strings."""
    lined, parts, done, at, misses = f"\n{text}", [], 1, 0, 0
    while misses < _MOST_MISSES and (opening := _VALUE_START.search(lined, at)):
        start = at = opening.end()
        try:
            _, at = _CHECKER.raw_decode(lined, start)
        except (ValueError, RecursionError):
            misses += 1
            continue
        if _LINE_END.match(lined, at):
            parts += [lined[done:start], *_BETWEEN_SPACES.findall(lined, start, at)]
            done = at
    return "".join([*parts, lined[done:]])


def _tight_in_repr(literal: re.Match[str]) -> str:
    """Agents often print an MCP result with `str`. Its JSON then stands in quotes, once or twice over."""
    with suppress(SyntaxError, ValueError):
        if repr(value := ast.literal_eval(literal[0])) == literal[0]:
            return repr(_JSON_IN_TEXT_BLOCK.sub(_tight_in_text_block, _with_tight_json(value)))
    return literal[0]


def _tight_in_text_block(literal: re.Match[str]) -> str:
    return json.dumps(_with_tight_json(json.loads(literal[0])), ensure_ascii=literal[0].isascii())
