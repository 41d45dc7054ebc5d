"""Folding: taking out of a tool's result the characters that carry nothing. No word or value changes."""

import json
import re
from itertools import pairwise

from submax.chat.calls import ToolCall
from submax.chat.purpose import command_of, names_file, reads_file, reads_in_shell
from submax.formats.terminal import as_displayed

_PADDED_NUMBER = re.compile(r"\n( {0,5}+)(\d{1,9})(→|(?=[\t ]|\r?\n|\Z))")
_NUMBERS_LINES = re.compile(r"\bnl\b|\bb?cat\s+-\w*[nb]|--number\b")
_WIDTH = 6
"""The columns to which `cat -n` pads a number, and the tools that imitate it."""

_VALUE_START = re.compile(r'\n(?=\{\s*+"|\[\s*+[-\d"\[{])')
_LINE_END = re.compile(r"[ \t\r]*+(?:\n|\Z)")
_BETWEEN_SPACES = re.compile(r'(?:[^"\s]++|"(?:[^"\\]++|\\.)*+")++')
_REPR = re.compile(r"[\[(]?\w+(?:=\S|\(\w+=)")
_JSON_IN_REPR = re.compile(r"text='[\[{]\\n(?:[^'\\\n]++|\\.)*+")
_JSON_IN_TEXT_BLOCK = re.compile(r'"text": "[\[{]\\\\n(?:[^\\]++|\\[^n])*+')
_QUOTED_BREAK, _TWICE_QUOTED_BREAK = (
    re.compile(rf"{line_break}(?:(?<=[,{{\[]{line_break}) ++|(?<!\\{line_break}) *+(?=[}}\]]))")
    for line_break in (r"\\n", r"\\\\n")
)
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
    found = [line for line in _PADDED_NUMBER.finditer(lined) if line.end(2) - line.start(1) == _WIDTH]
    counting = sum(int(above[2]) + 1 == int(below[2]) for above, below in pairwise(found))
    if not found or 2 * counting < len(found):
        return text
    if lined.startswith(" ", found[0].end(2)) and 5 * len(found) < 4 * text.count("\n"):
        return text  # a number and a space may be a file's own text, unless all its lines have them
    return _PADDED_NUMBER.sub(_unpadded, lined)[1:]


def _unpadded(line: re.Match[str]) -> str:
    """An arrow costs a token on every line, and the tab of `cat -n` mostly none."""
    return f"\n{line[2]}" + "\t" * len(line[3]) if line.end(2) - line.start(1) == _WIDTH else line[0]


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
    """Agents often print an MCP result with `str`, and cut it off. Its JSON stands in quotes, once or twice.

    It may not parse, but a line break of its own is never inside one of its strings.
    """
    inner = _JSON_IN_TEXT_BLOCK.sub(lambda block: _TWICE_QUOTED_BREAK.sub("", block[0]), literal[0])
    return _QUOTED_BREAK.sub("", inner)
