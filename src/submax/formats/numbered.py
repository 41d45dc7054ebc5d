"""A view of a file with line numbers, as `cat -n`, `grep -n` and agents' tools for reading print it."""

import re
from itertools import pairwise

import numpy as np

from submax.core.jit import Chars
from submax.core.text.alphabet import code_points
from submax.core.units.outline import Sketch
from submax.formats.indented import sketch_indented
from submax.formats.languages import is_code
from submax.formats.samples import Sample

_NUMBER = re.compile(r"^( *+)(\d{1,9}+)(\t|→|: ?(?!\d\d:)| ?[|│] ?| |(?=\r?$))", re.MULTILINE)
_CLUE = re.compile(r"(?:.*+\n){0,4}? *+\d++[\t→:|│ ].*+\n *+\d")
_LEAST_LINES = 5


def is_numbered(sample: Sample) -> bool:
    """Lines that count up. A table's first column may too, so the rest must be code, or no row of cells."""
    if not _CLUE.match(sample.text, sample.start, min(sample.end, sample.start + 2_000)):
        return False
    found = [number for line in sample.first_lines if (number := _NUMBER.match(line))]
    counting = sum(int(above[2]) + 1 == int(below[2]) for above, below in pairwise(found))
    if counting < max(_LEAST_LINES, 0.7 * len(sample.first_lines)) or sample.ends_in_prose:
        return False
    lines = [number.string[number.end() :] for number in found]
    if any(number[3] == "→" for number in found) or not all(lines):  # no table has blank rows
        return True
    padded = found[0][1] and found[0][3] == "\t" and not all("\t" in line.strip() for line in lines)
    return bool(padded) or is_code("\n".join(lines))


def sketch_numbered(text: str, chars: Chars) -> Sketch | None:
    """The outline of the file itself, carried over line by line. A blank line goes with the block above."""
    bare = _NUMBER.sub("", text)
    if not bare.strip():
        return None
    sketch = sketch_indented(bare, bare_chars := code_points(bare))
    line_starts, bare_starts = (np.append(0, (c == ord("\n")).nonzero()[0] + 1) for c in (chars, bare_chars))
    starts = line_starts[bare_starts.searchsorted(sketch.blocks["start"], "right") - 1]
    starts[0] = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    ends = np.append(starts[1:], len(text))
    sketch.blocks["start"] = starts
    sketch.blocks["end"] = [
        _content_end(text, a, b) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    return sketch


def _content_end(text: str, start: int, end: int) -> int:
    return start + len(text[start:end].rstrip("\r\n"))
