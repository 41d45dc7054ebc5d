"""Listings, as `ls`, `find`, `tree` and `git status` print them: whole lines, each under its heading."""

import re

import numpy as np

from submax.core.jit import Chars
from submax.core.units.outline import Sketch, new_blocks
from submax.core.units.pieces import Gap, Role
from submax.formats.lines import loosen, nest_by_depth, read_lines
from submax.formats.samples import Sample

_NAME = r"[\w.@+~/\\-]"
_BARE = r"[a-z_][a-zA-Z\d_.+-]{0,60}+"
_ENTRY = re.compile(
    rf"""
      [-dl][-rwxsStT]{{9}} | [│|\ \xa0]*+[├└|`][─-]{{2}}\                     # ls -l, tree
    | [*|\\/\ ]*+(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{{7,40}}\ \S                 # a commit on one line
    | \s*+(?: [a-z]++(?:\ [a-z]++){{0,2}}:\ \ ++ | [MADRCU?!]{{1,2}}\d*+\s++  # a state
            | [\d.]++[KMG]?\t )?                                              # or a size,
      (?={_NAME}*(?:[/\\]|\w\.[a-z])) {_NAME}++                               # a path,
      (?: :?$ | \ ->\  | \ ++\|\ ++\d | (?:(?:\s\s++|\t){_NAME}++)++$ )       # and perhaps others
    | {_BARE}$ | {_BARE}(?:(?:\s\s++|\t){_BARE}){{2,}}+$                     # names alone
    """,
    re.VERBOSE,
)
_CLUE = re.compile(
    r"[/\\─.\n](?:(?<=\.)[a-z]|(?<=\n)(?:[-d]rw|[0-9a-f]{7}|[a-z]\S*+(?:\n|\t|  ))|(?<![.\n]))"
)
_CLUE_SAMPLE = 600
_GIT_STATUS = re.compile(r"^(?:On branch|HEAD detached) ", re.MULTILINE)
_BRANCH = re.compile(r"[│|\s]*+(?:[├└|`][─-]{2} )?")
_LEAST_ENTRIES = 3


def is_listing(sample: Sample) -> bool:
    if not (sample.has_lines and _CLUE.search(sample.head(_CLUE_SAMPLE))):
        return False
    for lines in (sample.first_lines, sample.last_lines):
        entries = sum(bool(_ENTRY.match(line)) for line in lines)
        if 2 * entries <= len(lines) or any(line.startswith(("```", "# ", "{")) for line in lines):
            return False
    is_status = bool(_GIT_STATUS.search(sample.head(_CLUE_SAMPLE)))  # which has sentences of its own
    return len(sample.first_lines) >= _LEAST_ENTRIES and (is_status or not sample.is_mixed)


def sketch_listing(text: str, chars: Chars) -> Sketch:
    lines = read_lines(text, chars)
    blocks = new_blocks(lines.starts, lines.ends, Gap.LINES)
    depths = lines.indents
    if "── " in text or "-- " in text:
        depths = np.array(
            [len(found[0]) for at in lines.starts.tolist() if (found := _BRANCH.match(text, at))]
        )
    headings = chars[lines.ends - 1] == ord(":")
    if headings.any() or depths.any():
        hints = chars[lines.starts + lines.indents] == ord("(")  # git's advice heads nothing
        blocks["parent"] = nest_by_depth((2 * depths - headings).tolist(), (~hints).tolist())
        heads = blocks["parent"][1:] == np.arange(len(blocks) - 1)
        blocks["role"][:-1][headings[:-1] & heads] = Role.LABEL.value
    return Sketch(loosen(blocks, Gap.PROSE))
