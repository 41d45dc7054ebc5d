"""The pieces that the caller's `keep` asks for."""

import re
from collections.abc import Iterable

import numpy as np

from submax.errors import InputError
from submax.jit import Bools
from submax.options import Every
from submax.units.pieces import Gap, Pieces

Rule = re.Pattern[str] | Every
Keep = str | Rule | Iterable[str | Rule]

_GAPS = {
    Every.RECORD: (Gap.ROWS, Gap.RECORDS, Gap.ITEMS, Gap.MEMBERS),
    Every.CODE: (Gap.CODE, Gap.SLASHED, Gap.PYTHON, Gap.SUITE, Gap.FRAGMENT, Gap.DIFF),
}
_BY_GAP = {wanted: np.array([gap in gaps for gap in Gap]) for wanted, gaps in _GAPS.items()}


def as_patterns(keep: Keep) -> list[Rule]:
    """`keep` as a list. A string matches whatever the white space in it, so also across a wrapped line."""
    rules: list[Rule] = []
    for item in keep if isinstance(keep, Iterable) and not isinstance(keep, str) else [keep]:
        if isinstance(item, str) and item.strip():
            rules.append(re.compile(r"\s+".join(map(re.escape, item.split()))))
        elif isinstance(item, Every) or (isinstance(item, re.Pattern) and isinstance(item.pattern, str)):
            rules.append(item)
        else:
            raise InputError(
                f"keep takes strings that are not blank, compiled patterns and submax.Every, not {item!r:.40}"
            )
    return rules


def every(pieces: Pieces, wanted: Every) -> Bools:
    return _BY_GAP[wanted].take(pieces["gap"])


def matching(text: str, pieces: Pieces, pattern: re.Pattern[str]) -> Bools:
    """The pieces that match by themselves, and those that share a match which spans several."""
    starts, ends = pieces["start"].copy(), pieces["end"].copy()
    found = np.array(
        [bool(pattern.search(text[a:b])) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)],
        np.bool_,
    )
    for match in pattern.finditer(text):
        found[
            ends.searchsorted(np.int32(match.start()), "right") : starts.searchsorted(np.int32(match.end()))
        ] = True
    return found
