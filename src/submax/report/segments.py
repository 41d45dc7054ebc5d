"""The input, cut wherever a unit or a kept span starts or ends."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from submax.decisions import Decision, Span


class Segment(NamedTuple):
    text: str
    kept: bool
    decision: Decision | None
    """None between units: white space, headings and syntax."""


def segments(text: str, kept: list[Span], decisions: list[Decision]) -> Iterator[Segment]:
    """One document's text, in order and in full."""
    units = [decision.span for decision in decisions]
    edges = sorted({0, len(text), *(edge for span in kept + units for edge in (span.start, span.end))})
    for start, end in pairwise(edges):
        unit = _holding(units, start)
        yield Segment(text[start:end], _holding(kept, start) >= 0, decisions[unit] if unit >= 0 else None)


def _holding(spans: list[Span], at: int) -> int:
    index = bisect_right(spans, at, key=lambda span: span.start) - 1
    return index if index >= 0 and at < spans[index].end else -1
