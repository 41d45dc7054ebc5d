"""The parts of a result: what was kept of each document, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, Literal, NamedTuple


class Span(NamedTuple):
    """A slice of the input that was kept: `documents[document].text[start:end]`."""

    document: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class KeptDocument:
    """What is left of one document: its slices and gap markers, without its title."""

    index: int
    text: str
    title: str | None
    id: str | int | None
    metadata: Mapping[str, Any] | None
    _edges: tuple[int, ...] = field(repr=False)  # a start and an end for each span
    score: float | None = None
    """From 0 to 1: the chance that this document holds what the query needs or, with no query, its share of
    what is central. None if the input fitted as it was, since nothing is scored then."""

    @property
    def spans(self) -> tuple[Span, ...]:
        """The slices of the document's text that were kept, in order."""
        return tuple(map(Span, repeat(self.index), self._edges[::2], self._edges[1::2]))


Reason = Literal["fits", "pinned", "selected", "needed", "cut", "routine", "repeat", "price", "budget"]


class Decision(NamedTuple):
    """Why one unit was kept or dropped.

    The three gains are what the unit added when it was chosen or, if it was not, what it would add
    to everything that was.
    """

    span: Span
    text: str
    kept: bool
    reason: Reason
    tokens: int
    coverage: float
    diversity: float
    relevance: float
    price: float
