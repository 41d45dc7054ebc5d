"""The way in to the kinds that machines write: JSON, CSV, code, logs, diffs and plain lines."""

from submax.options import Kind
from submax.units.kinds.json import looks_like_json, sketch_json
from submax.units.kinds.lines import sketch_lines
from submax.units.outline import Outline


def add_structured(
    outline: Outline, start: int, end: int, parent: int, kind: Kind | None = None, language: str | None = None
) -> bool:
    """Add the blocks of `outline.text[start:end]` if it is of one of these kinds, and say whether it was.

    `language` is a fence's info word or a file name's extension. `code` and `lines` never fail.
    """
    text, seen = outline.text[start:end], outline.reader._replace(chars=outline.reader.chars[start:end])
    sketch = None
    if kind == "json" or (kind is None and looks_like_json(outline.text, start, end)):
        sketch = sketch_json(text, seen)
    elif kind in ("code", "lines"):
        sketch = sketch_lines(text, seen)
    if sketch:
        outline.attach(sketch, start, parent)
    return sketch is not None
