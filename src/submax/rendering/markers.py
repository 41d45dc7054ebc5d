"""What stands in for a run of dropped pieces."""

from typing import NamedTuple

import numpy as np

from submax.jit import Ints
from submax.text.tokens import Counter
from submax.units.pieces import Gap, Layout

ELLIPSIS = "[…]"
_NOUNS = {Gap.LINES: "line", Gap.ROWS: "row", Gap.EXAMPLES: "example"}


class Cut(NamedTuple):
    """The dropped pieces `first:last`, and the white space on each side (none at a document's edge)."""

    first: int
    last: int
    before: str
    after: str


def marker(text: str, layout: Layout, cut: Cut) -> str:
    """The text that replaces a cut and the white space around it."""
    gap = layout.pieces["gap"][cut.first]
    if gap == Gap.PROSE:
        return _spaced(ELLIPSIS, cut)
    count = cut.last - cut.first
    return _spaced(f"[… {count} {_NOUNS[gap]}{'s' * (count > 1)} omitted]", cut)


def marker_tokens(count: Counter) -> Ints:
    """What a typical marker costs, by `Gap`."""
    return np.array(
        count([f" {ELLIPSIS}", *(f"[… 12 {noun}s omitted]\n" for noun in _NOUNS.values())]), np.int32
    )


def _spaced(mark: str, cut: Cut) -> str:
    before, after = cut.before, cut.after
    indent = after[after.rfind("\n") + 1 :] if "\n" in after else ""
    return f"{_squeeze(before)}{mark}{_squeeze(after)}{indent}"


def _squeeze(space: str) -> str:
    return "\n" * min(space.count("\n"), 2) or (" " if space else "")
