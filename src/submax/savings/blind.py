"""Blind turns: the model quoted something that the compressed prompt would no longer have shown it.

No model runs, so this finds only what strings can show. It is a floor on the harm.
"""

import re
from collections.abc import Iterator, Sequence

from submax.chat.entries import Entry

_LEAST_LINE = 15
_NAME = re.compile(r"\[\d+\]|\w[\w./:-]{4,}\w", re.ASCII)
_NOT_A_WORD = re.compile(r"[\d_/.]|[a-z][A-Z]")
_NEW_TEXT = re.compile(r"new.?(str|text)|content|file.?text|description", re.IGNORECASE)
_OLD_TEXT = re.compile(r"old.?(str|text)", re.IGNORECASE)


def quotes(arguments: object, key: str = "") -> Iterator[str]:
    """What a call must have read: the lines that it replaces, and the paths, names and ids that it uses."""
    if isinstance(arguments, dict):
        for name, value in arguments.items():
            yield from quotes(value, name)
    elif isinstance(arguments, list):
        for value in arguments:
            yield from quotes(value, key)
    elif _OLD_TEXT.match(key):
        yield from (line for line in map(str.strip, str(arguments).split("\n")) if len(line) >= _LEAST_LINE)
    elif not _NEW_TEXT.match(key):
        yield from filter(_NOT_A_WORD.search, _NAME.findall(str(arguments)))


def holds(entries: Sequence[Entry], quote: str, *, original: bool) -> bool:
    """Arguments and JSON results hold a quote in its escaped form. Most quotes are of recent entries."""
    escaped = quote.replace("\\", "\\\\").replace('"', '\\"').replace("\t", "\\t")
    texts = ((entry.original if original else entry.shown).text for entry in reversed(entries))
    return any(quote in text or (escaped != quote and escaped in text) for text in texts)
