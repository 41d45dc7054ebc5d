"""What the adapters for retrieved documents share: one budget over all of a framework's documents."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from submax import Compressor, Document
from submax.options import Keep, Kind, Mode, as_patterns, check_choice, check_size

Theirs = TypeVar("Theirs")
Metadata = dict[str, Any]

SPANS_KEY = "submax_spans"
"""In a surviving document's metadata: the `[start, end]` of each kept slice of its original text."""

_log = logging.getLogger("submax")


class DocumentAdapter:
    """The options of each such adapter. The first four are those of `Compressor.compress`.

    Args:
        title_key: The metadata that holds a document's title, if your prompt prints titles.
        compressor: A `Compressor`, for another tokenizer or model, or just a mode.
    """

    def __init__(
        self,
        *,
        ratio: float | None = None,
        budget: int | None = None,
        keep: Keep = (),
        kind: Kind | None = None,
        title_key: str | None = None,
        compressor: Compressor | Mode = "balanced",
    ) -> None:
        super().__init__()
        check_size(ratio, budget)
        if kind is not None:
            check_choice("kind", kind, Kind)
        self._ratio, self._budget, self._keep, self._kind = ratio, budget, as_patterns(keep), kind
        self._title_key = title_key
        self._compressor = compressor if isinstance(compressor, Compressor) else Compressor(compressor)

    def _survivors(
        self,
        originals: Sequence[Theirs],
        query: str | None,
        read: Callable[[Theirs], tuple[str | None, Mapping[str, Any]]],
        copy: Callable[[Theirs, str, Metadata], Theirs],
    ) -> list[Theirs]:
        """A copy of each document that keeps some text, in order. One with no text, as an image, passes."""
        contents = [read(original) for original in originals]
        places = [place for place, (text, _) in enumerate(contents) if text]
        documents = [Document(text, self._title(metadata)) for text, metadata in contents if text]
        result = self._compressor.compress(
            documents, query, ratio=self._ratio, budget=self._budget, keep=self._keep, kind=self._kind
        )
        for warning in result.warnings:
            _log.info(warning)

        kept = {places[document.index]: document for document in result.documents if document.spans}
        survivors = []
        for place, (original, (text, metadata)) in enumerate(zip(originals, contents, strict=True)):
            if place in kept:
                spans = [[span.start, span.end] for span in kept[place].spans]
                survivors.append(copy(original, kept[place].text, {**metadata, SPANS_KEY: spans}))
            elif not text:
                survivors.append(original)
        return survivors

    def _title(self, metadata: Mapping[str, Any]) -> str | None:
        title = metadata.get(self._title_key) if self._title_key else None
        return title if isinstance(title, str) else None
