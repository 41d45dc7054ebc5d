"""What passes between the caller and the pipeline."""

from collections.abc import Callable
from typing import NamedTuple

from submax.core.config import Config
from submax.core.features.costs import Costs
from submax.core.jit import Chars
from submax.core.relevance.score import Scorer
from submax.core.relevance.summaries import has_topic
from submax.core.text.source import Source
from submax.core.units.pieces import Layout
from submax.options import Kind, Rule


class Job(NamedTuple):
    """A context, and how to read it."""

    config: Config
    source: Source
    kind: Kind | None


class Request(NamedTuple):
    queries: list[str]
    ratio: float | None
    budget: int | None
    keep: list[Rule]


class Counted(NamedTuple):
    tokens: int  # of the whole source
    costs: Costs


class Analysis(NamedTuple):
    """All that is known of a context before a query is. It serves any number of them."""

    chars: Chars
    layout: Layout
    scorer: Scorer
    counted: Callable[[], Counted]  # waits for the second core

    def queries(self, request: Request) -> list[str]:
        """The caller's, or else the question that the text itself ends with, if they name any topic."""
        asked = request.queries or [self.layout.query or ""]
        return [query for query in asked if query and has_topic(query)]
