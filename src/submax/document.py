"""What callers pass as context."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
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

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"a document's text must be a string, not {type(self.text).__name__}")
        if not isinstance(self.title, str | None):
            raise InputError(f"a document's title must be a string or None, not {type(self.title).__name__}")


Item = str | Document | Mapping[str, Any]
Context = Item | Iterable[Item]

_KEYS = frozenset(Document.__match_args__)


def as_documents(context: Context) -> list[Document]:
    """Any accepted form of context, as a list of documents."""
    if isinstance(context, str | bytes | Document | Mapping) or not isinstance(context, Iterable):
        return [_as_document(context)]
    return [_as_document(item) for item in context]


def _as_document(item: object) -> Document:
    if isinstance(item, str):
        return Document(item)
    if isinstance(item, Document):
        return item
    if not isinstance(item, Mapping):
        raise InputError(
            f"context must be a string or a list of strings, Documents or mappings, not {type(item).__name__}"
        )
    if "text" not in item or not _KEYS.issuperset(item):
        raise InputError(
            f"a document has the keys {list(item)}: give 'text', and optionally 'title', 'id' and 'metadata'"
        )
    return Document(**item)
