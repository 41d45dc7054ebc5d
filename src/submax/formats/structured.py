"""The way in to the kinds that machines write: find a text's row in the table, and outline it."""

from collections.abc import Iterator
from itertools import chain

from submax.core.jit import Chars
from submax.core.units.outline import Outline, Sketch
from submax.core.units.pieces import Gap, is_unit
from submax.formats.kinds import BY_ALIAS, BY_KIND, FORMATS, FROM_TOOLS, Format, recognise
from submax.formats.languages import guess_language
from submax.options import Kind

HUGE = 50_000
"""If every unit of a table or a program has more characters than this, its syntax is given up."""
_FEW_LINES = 2_000
"""Characters within which a tool's output has several lines."""


def add_structured(
    outline: Outline, start: int, end: int, parent: int, kind: Kind | None = None, language: str | None = None
) -> bool:
    """Add the blocks of `outline.text[start:end]` if it is of one of these kinds, and say whether it was.

    `language` is a fence's info word or a file name's extension. `code` and `lines` never fail.
    """
    rows = _candidates(outline.text, start, end, kind, BY_ALIAS.get((language or "").lower()))
    return _add_first(outline, start, end, parent, rows)


def add_tool_output(outline: Outline, start: int, end: int, parent: int) -> bool:
    """As `add_structured`, for the kinds that must be told before a text is read as writing."""
    if outline.text.count("\n", start, min(end, start + _FEW_LINES)) < 4:
        return False
    found = next(recognise(outline.text, start, end, FROM_TOOLS), None)
    if found is None:
        return False
    earlier = (row for row in FORMATS[: FORMATS.index(found)] if row not in FROM_TOOLS)
    return _add_first(
        outline, start, end, parent, chain(recognise(outline.text, start, end, earlier), [found])
    )


def _add_first(outline: Outline, start: int, end: int, parent: int, rows: Iterator[Format]) -> bool:
    for row in rows:
        first = _with_indentation(outline.text, start)
        text, chars = outline.text[first:end], outline.chars[first:end]
        if not text.strip():
            return True
        if sketch := _sketch(row, text, chars):
            outline.attach(sketch, first, parent)
            return True
    return False


def _candidates(text: str, start: int, end: int, kind: Kind | None, named: Format | None) -> Iterator[Format]:
    """The rows to try, in order."""
    if kind not in (None, "code"):
        yield BY_KIND[kind]
        return
    if named:
        yield named
    if kind == "code":
        yield BY_KIND[guess_language(text[start:end])]
    yield from (row for row in recognise(text, start, end) if row is not named)


def _with_indentation(text: str, start: int) -> int:
    at = start
    while at and text[at - 1] in " \t":
        at -= 1
    return at if not at or text[at - 1] == "\n" else start


def _sketch(row: Format, text: str, chars: Chars) -> Sketch | None:
    sketch = row.outline(text, chars)
    if row.fallback and not (sketch and _has_choice(sketch)):
        return _sketch(BY_KIND[row.fallback], text, chars)
    if sketch and row.marker != Gap.LINES:
        gaps = sketch.blocks["gap"]
        gaps[gaps == Gap.LINES.value] = row.marker.value
    return sketch


def _has_choice(sketch: Sketch) -> bool:
    return bool(((sketch.blocks["end"] - sketch.blocks["start"] <= HUGE) & is_unit(sketch.blocks)).any())
