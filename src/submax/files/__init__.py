"""Users' files, as documents."""

import sys
from pathlib import Path

import charset_normalizer

from submax.document import Document
from submax.errors import InputError


def read_documents(names: list[str]) -> tuple[list[Document], list[str]]:
    """Each file as one document, and warnings. `-`, or no name at all, is standard input."""
    return [_read(name) for name in names or ["-"]], []


def _read(name: str) -> Document:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {name} ({error.strerror}): check the path") from error
    decoded = charset_normalizer.from_bytes(data).best()
    if decoded is None:
        raise InputError(f"{name} is a binary file: save it as text")
    return Document(str(decoded), None if name == "-" or not data else name)
