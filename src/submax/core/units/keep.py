"""The pieces that the caller's `keep` asks for."""

import re

import numpy as np

from submax.core.jit import Bools
from submax.core.text.source import Source
from submax.core.units.pieces import Gap, Pieces
from submax.errors import InputError
from submax.options import Every, Rule
from submax.result import Span

_GAPS = {
    Every.RECORD: (Gap.ROWS, Gap.RECORDS, Gap.ITEMS, Gap.MEMBERS),
    Every.CODE: (Gap.CODE, Gap.SLASHED, Gap.PYTHON, Gap.SUITE, Gap.FRAGMENT, Gap.DIFF),
}
_BY_GAP = {wanted: np.array([gap in gaps for gap in Gap]) for wanted, gaps in _GAPS.items()}


def required_pieces(source: Source, pieces: Pieces, rules: list[Rule]) -> tuple[Bools, list[str]]:
    """The pieces that any rule asks for, and a warning for each pattern that matches nothing."""
    required, warnings = np.zeros(len(pieces), np.bool_), []
    if spans := [rule for rule in rules if isinstance(rule, Span)]:
        required = overlapping(source, pieces, spans)
    for position, rule in enumerate(rules):
        if isinstance(rule, Span):
            continue
        found = every(pieces, rule) if isinstance(rule, Every) else matching(source.text, pieces, rule)
        if not isinstance(rule, Every) and not found.any():
            warnings.append(f"nothing matches keep[{position}]")
        required |= found
    return required, warnings


def every(pieces: Pieces, wanted: Every) -> Bools:
    return _BY_GAP[wanted].take(pieces["gap"])


def overlapping(source: Source, pieces: Pieces, spans: list[Span]) -> Bools:
    """The pieces that have a character in any of the spans."""
    for span in spans:
        known = 0 <= span.document < len(source.documents)
        if not (known and 0 <= span.start <= span.end <= len(source.documents[span.document].text)):
            raise InputError(f"keep has {span}, which is no slice of this context's documents")
    bodies = [source.extents[span.document].body for span in spans]
    starts, ends = (np.array(spans, np.int32)[:, 1:] + np.array(bodies, np.int32)[:, None]).T
    firsts, lasts = pieces["end"].searchsorted(starts, "right"), pieces["start"].searchsorted(ends)
    opened, closed = (np.bincount(at[starts < ends], minlength=len(pieces) + 1) for at in (firsts, lasts))
    found: Bools = (opened - closed).cumsum()[:-1] > 0
    return found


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
