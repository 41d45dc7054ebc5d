"""The blocks that are open at a place in a text, outermost first.

The innermost is the parent of what comes next. Each has a rank, and a new block closes those of its own
rank and higher.
"""

import numpy as np

from submax.core.jit import IntRows, step

ROOT, SENDER = 0, 1
MARKDOWN = 1  # plus the heading's level
SPEAKER = 8  # under Markdown's headings. With none above it, a speaker ranks as a sender.
SECTION = 10  # plus the dots in its number
BOLD_TITLE, CAPITALS, TITLE, UNDER_TITLE, RUN_IN = 15, 17, 20, 21, 22
BODY = 24
"""Each column of indentation has four ranks from here: a paragraph's, and these three under it."""
INTRODUCED, IN_RECORD, LISTED_ITEM = 1, 2, 3
HEADER, GROUP, ROW = 100_000, 100_001, 100_002  # a row adds its indentation

RANK, BLOCK, LINE, TRAITS = range(4)
"""The columns of a scope. Row 0 is no scope: it holds the number of the innermost row."""
_DEEPEST = 64


def new_scopes(parent: int) -> IntRows:
    scopes = np.zeros((_DEEPEST, 4), np.int32)
    scopes[0, 0], scopes[1, BLOCK] = 1, parent
    return scopes


@step
def innermost(scopes: IntRows, column: int) -> int:
    return int(scopes[scopes[0, 0], column])


@step
def close(scopes: IntRows, rank: int) -> None:
    while innermost(scopes, RANK) >= rank:
        scopes[0, 0] -= 1


@step
def open_scope(scopes: IntRows, rank: int, block: int, line: int, traits: int) -> None:
    scopes[0, 0] = top = min(scopes[0, 0] + 1, _DEEPEST - 1)
    scopes[top, RANK], scopes[top, BLOCK], scopes[top, LINE], scopes[top, TRAITS] = rank, block, line, traits
