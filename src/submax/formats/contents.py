"""Which parts of a text are known to be prose, a log or code. All else counts as records."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from submax.formats.json import parses
from submax.formats.kinds import Content, Format, recognise
from submax.formats.paragraphs import LEAST, running_prose

_FENCED = re.compile(r"^ *+(`{3,}+|~{3,}+)[^`\n]*+\n(?:.*+\n)*?(?: *+\1[`~]*+[ \r]*+$|.*+\Z)", re.MULTILINE)
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|r\\n|.)")
_ESCAPED = {"\\n": " \n", "\\r\\n": "   \n", "\\r": " \n", "\\t": " \t", "\\\\": "\\\\"}


class Stretch(NamedTuple):
    start: int
    end: int
    content: Content


def row_of(text: str) -> Format | None:
    """The row of the table that all of `text` is of, or None for writing and mixtures."""
    rows = recognise(text, 0, len(text))
    return next((row for row in rows if row.kind != "json" or parses(text)), None)


def stretches(text: str, row: Format | None) -> Iterator[Stretch]:
    """The known parts of a text of this row, in order."""
    if text.isspace():
        yield Stretch(0, len(text), Content.PROSE)
    elif row is None:
        yield from _in_writing(text)
    elif row.kind == "json":
        yield from _in_strings(text)
    elif row.content is not Content.RECORDS:
        spans = row.parts(text) if row.parts else [(0, len(text))]
        yield from (Stretch(start, end, row.content) for start, end in spans)


def _in_writing(text: str) -> Iterator[Stretch]:
    fences = [fence.span() for fence in _FENCED.finditer(text)] if "```" in text or "~~~" in text else []
    at = 0
    for start, end in [*fences, (len(text), len(text))]:
        if start - at >= LEAST:
            yield from (Stretch(at + a, at + b, Content.PROSE) for a, b in running_prose(text[at:start]))
        if start < end:
            yield Stretch(start, end, Content.CODE)
        at = end


def _in_strings(text: str) -> Iterator[Stretch]:
    """A long string is cut as prose is, whatever it holds, so a log in one does not count as a log."""
    for string in _STRING.finditer(text):
        if len(string[0]) > LEAST:
            value, at = _ESCAPE.sub(lambda escape: _unescaped(escape[0]), string[0][1:-1]), string.start() + 1
            row = row_of(value)
            if row is None or row.content is Content.CODE:
                yield from (Stretch(at + a, at + b, content) for a, b, content in stretches(value, row))


@lru_cache(maxsize=8192)
def _unescaped(escape: str) -> str:
    """What an escape stands for, drawn out to its own length, so that places stay the same."""
    if len(escape) == len("\\u0000"):
        return "ªªªªª" + chr(int(escape[2:], 16))
    return _ESCAPED.get(escape, f" {escape[1]}")
