"""The pieces that the caller's `keep` asks for."""

import re

import numpy as np

from submax.core.jit import Bools
from submax.core.units.pieces import Gap, Pieces
from submax.options import Every, Rule

_GAPS = {
    Every.RECORD: (Gap.ROWS, Gap.RECORDS, Gap.ITEMS, Gap.MEMBERS),
    Every.CODE: (Gap.CODE, Gap.SLASHED, Gap.PYTHON, Gap.SUITE, Gap.FRAGMENT, Gap.DIFF),
}
_BY_GAP = {wanted: np.array([gap in gaps for gap in Gap]) for wanted, gaps in _GAPS.items()}


def required_pieces(text: str, pieces: Pieces, rules: list[Rule]) -> tuple[Bools, list[str]]:
    """The pieces that any rule asks for, and a warning for each pattern that matches nothing."""
    required, warnings = np.zeros(len(pieces), np.bool_), []
    for position, rule in enumerate(rules):
        found = every(pieces, rule) if isinstance(rule, Every) else matching(text, pieces, rule)
        if not isinstance(rule, Every) and not found.any():
            warnings.append(f"nothing matches keep[{position}]")
        required |= found
    return required, warnings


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
