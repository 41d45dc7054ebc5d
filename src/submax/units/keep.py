"""The pieces that the caller's `keep` asks for."""

import re
from collections.abc import Iterable

import numpy as np

from submax.errors import InputError
from submax.jit import Bools
from submax.units.pieces import Pieces

Keep = str | re.Pattern[str] | Iterable[str | re.Pattern[str]]


def as_patterns(keep: Keep) -> list[re.Pattern[str]]:
    """`keep` as patterns. A string matches whatever the white space in it, so also across a wrapped line."""
    patterns = []
    for item in keep if isinstance(keep, Iterable) and not isinstance(keep, str) else [keep]:
        if isinstance(item, str) and item.strip():
            patterns.append(re.compile(r"\s+".join(map(re.escape, item.split()))))
        elif isinstance(item, re.Pattern) and isinstance(item.pattern, str):
            patterns.append(item)
        else:
            raise InputError(f"keep takes strings that are not blank and compiled patterns, not {item!r:.40}")
    return patterns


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
