"""Unified diffs and `git log`: hunks under their file's header, and all of a commit under its hash."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from submax.core.jit import Chars
from submax.core.units.outline import Sketch, new_blocks
from submax.core.units.pieces import Gap, Role
from submax.formats.lines import loosen
from submax.formats.samples import SAMPLE, Sample

LONGEST_HUNK = 1_200
"""A longer hunk is cut between its changes, each of which brings the `@@` line."""
LONGEST_CHANGE = 20_000
"""A longer one has lines that no person wrote, and is cut as prose is."""

_HEADER = r"""
    (?:diff\ (?:--|-\w+\ )|Index:\ \S+\r?\n={9}).*
    (?:\n(?:index|new|old|deleted|(?:dis)?similarity|rename|copy|Binary|---|\+\+\+)\ .*)*+
    | ---\ .*\n\+\+\+\ .*(?=\n@@)
"""
_HUNK = r"@@+\ -\d[^\n]*"
_COMMIT = r"""
    (?:[*|\\/][*|\\/\ ]*+)?commit\ [0-9a-f]{7}.*+ (?:\n[|\\/\ ]*+(?:Merge|Author|Commit|\w*Date):.*+)*+
    | From\ [0-9a-f]{40}\ .*+
"""
_OPENS_HISTORY = re.compile(r"(?:.*+\n){0,2}?[* ]*+commit [0-9a-f]{7}.*+\n[|\\ ]*+(?:Merge|Author):")
_PART = re.compile(rf"^(?:(?P<file>{_HEADER})|(?P<hunk>{_HUNK})|(?P<commit>{_COMMIT}))", re.M | re.X)
_OPENING = re.compile(r"\s*+(?:diff -|Index: |--- \S|@@ -\d|commit [0-9a-f]{7}|From [0-9a-f]{40} )")
_CHANGE = re.compile(r"(?:(?: .*+|\r?)\n){0,4}+(?:[^ \r\n].*+\n?){0,24}+(?: .*+\Z)?")
_PARAGRAPH = re.compile(r"(?:.*\S.*+\n?){1,12}+")

_Block = tuple[int, int, int, Role]  # start, end, parent, role


def is_diff(sample: Sample) -> bool:
    text, start, end = sample.text, sample.start, sample.end
    if not (sample.has_lines and _OPENING.match(text, start, end)):
        return False
    return text.startswith("@@", start) or any(
        text.find(mark, start, end) > 0 for mark in ("\n@@ -", "\ndiff --")
    )


def is_history(sample: Sample) -> bool:
    return bool(_OPENS_HISTORY.match(sample.text, sample.start, min(sample.end, sample.start + SAMPLE)))


def sketch_diff(text: str, _: Chars) -> Sketch:
    rows: list[_Block] = []
    file = commit = -1
    for part, following in pairwise([None, *_PART.finditer(text), None]):
        start, body = part.span() if part else (0, 0)
        end, name = following.start() if following else len(text), part and part.lastgroup
        if name == "hunk" and end - start <= LONGEST_HUNK:
            rows.append((start, _trim(text, start, end), file, Role.WHOLE))
            continue
        parent = file if name == "hunk" else commit if name == "file" else -1
        units = list(_stretches(_CHANGE if name == "hunk" else _PARAGRAPH, text, body + bool(part), end))
        if part:
            heads = bool(units or (name == "file" and following and following.lastgroup == "hunk"))
            rows.append((start, _trim(text, start, body), parent, Role.LABEL if heads else Role.WHOLE))
            parent = len(rows) - 1
            file = file if name == "hunk" else parent if name == "file" else -1
            commit = parent if name == "commit" else commit
        rows += [(*unit, parent, Role.WHOLE) for unit in units]
    starts, ends, parents, roles = np.array(rows).T
    blocks = new_blocks(starts, ends, Gap.LINES)
    blocks["parent"], blocks["role"] = parents, roles
    return Sketch(loosen(blocks, Gap.FRAGMENT, LONGEST_CHANGE))


def _stretches(pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for found in pattern.finditer(text, start, end):
        if lines := found[0].strip():
            first = text.find(lines[0], found.start())
            yield text.rfind("\n", 0, first) + 1, _trim(text, first, found.end())


def _trim(text: str, start: int, end: int) -> int:
    """The end of the last line that is not blank."""
    last = start + len(text[start:end].rstrip())
    return last + len(text[last:end].partition("\n")[0].rstrip("\r"))
