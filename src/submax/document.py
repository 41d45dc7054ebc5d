"""One text of a context."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from submax.errors import InputError


@dataclass(frozen=True, slots=True)
class Document:
    """One text. Its title and id are printed above whatever is kept of it."""

    text: str
    title: str | None = None
    id: str | int | None = None
    """For citations: printed as `[id]` before the title, and ignored for relevance."""
    metadata: Mapping[str, Any] | None = None
    """Handed back in the result, and never read."""
    warnings: tuple[str, ...] = field(default=(), kw_only=True)
    """What `read` could not make out in its file. They come first among a result's warnings."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"a document's text must be a string, not {type(self.text).__name__}")
        if not isinstance(self.title, str | None):
            raise InputError(f"a document's title must be a string or None, not {type(self.title).__name__}")
