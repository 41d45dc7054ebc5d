"""What a compression returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from submax.decisions import Decision, KeptDocument, Span
from submax.document import Document


@dataclass(frozen=True, slots=True)
class Result:
    """The compressed context, and an account of it."""

    text: str
    tokens: int
    """The exact count of `text`, never above `budget`."""
    original_tokens: int
    budget: int
    documents: tuple[KeptDocument, ...]
    warnings: tuple[str, ...]
    inputs: tuple[Document, ...] = field(repr=False, compare=False)
    """The documents that spans point into. There are none if the input was only white space."""
    _explain: Callable[[], list[Decision]] = field(repr=False, compare=False)
    query: str = field(default="", repr=False, compare=False)
    """What the text was compressed for: the caller's query, or a question found in the text."""

    @property
    def spans(self) -> tuple[Span, ...]:
        """Every slice that was kept, in order. Titles and markers are not among them."""
        return tuple(span for document in self.documents for span in document.spans)

    @property
    def ratio(self) -> float:
        """The share of the input's tokens that the output takes."""
        return self.tokens / self.original_tokens if self.original_tokens else 1.0

    def explain(self) -> list[Decision]:
        """Why each unit was kept or dropped, in the order of the input."""
        return self._explain()

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        """The result as plain data, as `submax compress --json` prints it, with `explain()` if asked."""
        data: dict[str, Any] = {
            "text": self.text,
            "tokens": self.tokens,
            "original_tokens": self.original_tokens,
            "budget": self.budget,
            "ratio": self.ratio,
            "spans": [span._asdict() for span in self.spans],
            "documents": [
                {
                    "index": d.index,
                    "id": d.id,
                    "title": d.title,
                    "text": d.text,
                    "metadata": d.metadata,
                    "score": d.score,
                }
                for d in self.documents
            ],
            "warnings": list(self.warnings),
        }
        if explain:
            data["explain"] = [{**unit._asdict(), "span": unit.span._asdict()} for unit in self.explain()]
        return data

    def _repr_html_(self) -> str:
        """How a notebook shows a result: the input, with what was kept and dropped marked in place."""
        from submax.report.html import view

        return view(self)

    def __str__(self) -> str:
        return self.text
