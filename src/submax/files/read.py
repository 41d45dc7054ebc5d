"""Which format a file has, and its text."""

import os
import re
import sys
from collections import Counter
from pathlib import Path

from submax.document import Document
from submax.errors import InputError, needs_extra
from submax.files.decoding import decode
from submax.files.notes import Notes

MOST_BYTES = 400_000_000
"""The longest input that a call takes, at four bytes a character."""

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HTML = re.compile(r"\s*+(?:<\?xml[^>]*>\s*+)?<(?:!doctype html|html[\s>])", re.IGNORECASE)


def read(path: str | os.PathLike[str], *, encoding: str | None = None) -> Document:
    """A text, PDF, DOCX or HTML file as a document, titled by the file's name.

    The document's `warnings` name what could not be read, and an encoding that had to be guessed.

    Args:
        encoding: The encoding of a text or HTML file. By default it is detected.

    Raises:
        InputError: The file is missing, binary, scanned, encrypted, damaged or too large.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"read takes the path of a file, not a {type(path).__name__}")
    return _document(_file_bytes(Path(path)), os.fspath(path), Path(path).name, encoding)


def read_documents(names: list[str], encoding: str | None = None) -> list[Document]:
    """The files on a command line, where `-`, or no name at all, is standard input.

    A title is the file's name, or its path where two files share a name.
    """
    namesakes = Counter(Path(name).name for name in names)
    documents = []
    for name in names or ["-"]:
        if name == "-":
            documents.append(_document(_piped_bytes(), "standard input", None, encoding))
        else:
            title = Path(name).name if namesakes[Path(name).name] == 1 else name
            documents.append(_document(_file_bytes(Path(name)), name, title, encoding))
    return documents


def _file_bytes(path: Path) -> bytes:
    try:
        _check_size(str(path), path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}): give the path of a file") from error


def _piped_bytes() -> bytes:
    if not sys.stdin:
        raise InputError("standard input is closed: give the path of a file")
    try:
        return sys.stdin.buffer.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read standard input ({error.strerror}): give the path of a file") from error


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} is over the limit of {MOST_BYTES:,} bytes: compress it in parts")


def _document(data: bytes, name: str, title: str | None, encoding: str | None) -> Document:
    _check_size(name, len(data))
    notes = Notes(name)
    text = _text(data, encoding, notes)
    return Document(text, title if text else None, warnings=notes.warnings())


def _text(data: bytes, encoding: str | None, notes: Notes) -> str:
    if data.startswith(b"%PDF-"):
        with needs_extra("files"):
            from submax.files.pdf import read_pdf
        return read_pdf(data, notes)
    if data.startswith(_OLD_OFFICE):
        raise notes.error("is encrypted or in an old Office format: save it as .docx with no password")
    if data.startswith(_ZIP) and b"word/" in data:
        with needs_extra("files"):
            from submax.files.docx import read_docx
        return read_docx(data, MOST_BYTES, notes)
    text = decode(data, encoding, notes)
    if notes.name.lower().endswith((".html", ".htm", ".xhtml")) or _HTML.match(text):
        with needs_extra("files"):
            from submax.files.html import read_html
        return read_html(text, notes)
    return text
