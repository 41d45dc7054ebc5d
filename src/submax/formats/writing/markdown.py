"""Markdown's own blocks: fenced code and quotations."""

import re
from collections.abc import Iterator

from submax.core.units.outline import Outline
from submax.core.units.pieces import Gap, Role
from submax.formats.structured import add_structured
from submax.formats.writing.shapes import Survey

_FENCE = re.compile(
    r"(?:(?:[-*+]|\d+[.)]) +)?(?P<mark>`{3,}+(?![^\n`]*+`)|~{3,}+)[ \t]*(?P<language>[\w+#-]*)"
)
_MAY_OPEN, _MAY_CLOSE = re.compile(rb"[f-]"), re.compile(rb"f")
_QUOTED_BLOCK = re.compile(r"```|~~~|-:? ?\|")
_SHORT_CODE, _SHORT_QUOTE = 80, 40  # markers would cost more than cutting these saves
_PROSE_LANGUAGES = frozenset(["", "text", "txt", "plain", "plaintext", "markdown", "md"])


def find_fences(text: str, lines: Survey) -> Iterator[range]:
    """The lines of each code block, fences included. One that is never closed runs to the end."""
    shapes, at = lines.shapes, 0
    while candidate := _MAY_OPEN.search(shapes, at):
        first, at = candidate.span()
        if opening := _FENCE.match(text, lines.starts[first], lines.ends[first]):
            marks = (found.start() for found in _MAY_CLOSE.finditer(shapes, at))
            at = next((line + 1 for line in marks if _closes(text, lines, first, line, opening)), len(shapes))
            yield range(first, at)


def _closes(text: str, lines: Survey, first: int, line: int, opening: re.Match[str]) -> bool:
    mark, column = opening["mark"], lines.indents[first] + opening.start("mark") - opening.start()
    written = text[lines.starts[line] : lines.ends[line]]
    return written.startswith(mark) and not written.strip(mark[0]) and lines.indents[line] < column + 4


def add_fence(outline: Outline, lines: Survey, block: range, parent: int) -> None:
    text, first, last = outline.text, block.start, block[-1]
    opening = _FENCE.match(text, lines.starts[first], lines.ends[first])
    assert opening
    closed = last > first and _closes(text, lines, first, last, opening)
    start, end = text.find("\n", lines.ends[first]) + 1, lines.ends[last - closed]
    if last - closed == first or not text[start:end].strip():
        outline.add(*lines.span(first, block.stop), Role.WHOLE, parent)
        return
    fence = outline.add(lines.starts[first], lines.ends[first], Role.SYNTAX, parent)
    language = opening["language"].lower()
    if end - start < _SHORT_CODE and text[start] not in "[{":
        outline.add(start, start + len(text[start:end].rstrip()), Role.WHOLE, fence, gap=Gap.CODE)
    elif not add_structured(outline, start, end, fence, language=language or None):
        if language in _PROSE_LANGUAGES and end - start > 80 * (len(block) - 2):  # a quoted document
            outline.add(start, end, Role.SENTENCE, fence)
        else:
            add_structured(outline, start, end, fence, "lines" if language in _PROSE_LANGUAGES else "code")
    if closed:
        outline.tie(fence, outline.add(lines.starts[last], lines.ends[last], Role.SYNTAX, fence, opens=False))


def add_quote(outline: Outline, lines: Survey, block: range, parent: int) -> None:
    """What is kept of a quotation still reads as one. If it holds code or a table, it stays whole."""
    start, end = lines.span(block.start, block.stop)
    if end - start < _SHORT_QUOTE or _QUOTED_BLOCK.search(outline.text, start, end):
        outline.add(start, end, Role.WHOLE, parent)
    else:
        outline.add(start + 1, end, Role.SENTENCE, outline.add(start, start + 1, Role.SYNTAX, parent))
