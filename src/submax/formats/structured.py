"""The way in to the kinds that machines write: JSON, CSV, code, logs, diffs and plain lines."""

from collections.abc import Iterator

from submax.core.jit import Chars
from submax.core.units.outline import Outline, Sketch
from submax.core.units.pieces import is_unit
from submax.formats.braces import GRAMMARS, sketch_braces
from submax.formats.csv import find_table, sketch_csv
from submax.formats.diff import sketch_diff
from submax.formats.indented import sketch_indented
from submax.formats.json import looks_like_json, sketch_json
from submax.formats.languages import NAMED, guess_language
from submax.formats.lines import sketch_lines
from submax.formats.log import has_file_headings, sketch_log, sketch_matches
from submax.formats.python import sketch_python
from submax.formats.recognise import recognise
from submax.options import Kind

HUGE = 50_000
"""If every unit of a table or a program has more characters than this, its syntax is given up."""


def add_structured(
    outline: Outline, start: int, end: int, parent: int, kind: Kind | None = None, language: str | None = None
) -> bool:
    """Add the blocks of `outline.text[start:end]` if it is of one of these kinds, and say whether it was.

    `language` is a fence's info word or a file name's extension. `code` and `lines` never fail.
    """
    for candidate in _candidates(outline.text, start, end, kind, NAMED.get((language or "").lower())):
        first = _with_indentation(outline.text, start)
        text, seen = outline.text[first:end], outline.chars[first:end]
        if not text.strip():
            return True
        if sketch := _sketch(candidate, text, seen):
            outline.attach(sketch, first, parent)
            return True
    return False


def _candidates(text: str, start: int, end: int, kind: Kind | None, named: Kind | None) -> Iterator[Kind]:
    """The kinds to try, in order. Only JSON and the kinds that are not structured can fail."""
    if kind not in (None, "code"):
        yield kind
        return
    if named:
        yield named
    if kind == "code":
        yield guess_language(text[start:end])
    if not named and looks_like_json(text, start, end):
        yield "json"
    if recognised := recognise(text, start, end):
        yield recognised


def _with_indentation(text: str, start: int) -> int:
    at = start
    while at and text[at - 1] in " \t":
        at -= 1
    return at if not at or text[at - 1] == "\n" else start


def _sketch(kind: Kind, text: str, seen: Chars) -> Sketch | None:
    match kind:
        case "json":
            return sketch_json(text, seen)
        case "csv":
            return _choosable(sketch_csv(text, find_table(text))) or sketch_lines(text, seen)
        case "log":
            return (sketch_matches if has_file_headings(text) else sketch_log)(text, seen)
        case "diff":
            return sketch_diff(text)
        case "lines":
            return sketch_lines(text, seen)
        case "code":
            return sketch_indented(text, seen)
        case "python":
            return _choosable(sketch_python(text, seen)) or sketch_indented(text, seen)
        case language if language in GRAMMARS:
            return _choosable(sketch_braces(text, seen, language)) or sketch_indented(text, seen)
    return None


def _choosable(sketch: Sketch | None) -> Sketch | None:
    if sketch and ((sketch.blocks["end"] - sketch.blocks["start"] <= HUGE) & is_unit(sketch.blocks)).any():
        return sketch
    return None
