"""The uncompressed context as one string, and where each document lies in it."""

from dataclasses import dataclass
from typing import NamedTuple

from submax.document import Document
from submax.errors import InputError

MOST_CHARACTERS = 100_000_000
"""About 25 million tokens of English."""

SEPARATOR = "\n\n"


class Extent(NamedTuple):
    """A document's place: its id at `start`, its title at `title`, and its text in `body:end`."""

    start: int
    title: int
    body: int
    end: int


@dataclass(frozen=True, slots=True)
class Source:
    documents: list[Document]
    text: str
    extents: list[Extent]

    @property
    def warnings(self) -> tuple[str, ...]:
        """What could not be read in the documents' files."""
        return tuple(warning for document in self.documents for warning in document.warnings)


def join(documents: list[Document]) -> Source:
    """Each document under its id and title, with a blank line between documents."""
    parts, extents, at = [], [], 0
    for document in documents:
        label = "" if document.id is None else f"[{document.id}] " if document.title else f"[{document.id}]"
        heading = f"{label}{document.title or ''}\n" if label or document.title else ""
        body = at + len(heading)
        extents.append(Extent(at, at + len(label), body, body + len(document.text)))
        at = body + len(document.text) + len(SEPARATOR)
        if at > MOST_CHARACTERS + len(SEPARATOR):
            raise InputError(
                f"the input is over the limit of {MOST_CHARACTERS:,} characters: compress it in parts"
            )
        parts.append(heading + document.text)
    return Source(documents, SEPARATOR.join(parts), extents)
