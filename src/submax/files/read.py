"""Which format a file has, and its text."""

import re
import sys
from collections import Counter
from pathlib import Path

import charset_normalizer

from submax.core.text.source import MOST_CHARACTERS
from submax.document import Document
from submax.errors import InputError, needs_extra

MOST_BYTES = 4 * MOST_CHARACTERS

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HTML = re.compile(r"\s*+<(?:!doctype html|html[\s>])", re.IGNORECASE)


def read_documents(names: list[str]) -> tuple[list[Document], list[str]]:
    """Each file as one document, and warnings. `-`, or no name at all, is standard input.

    A title is the file's name, or its path where two files share a name.
    """
    namesakes = Counter(Path(name).name for name in names)
    documents = []
    warnings: list[str] = []
    for name in names or ["-"]:
        text = _text("standard input" if name == "-" else name, _bytes(name), warnings)
        title = Path(name).name if namesakes[Path(name).name] == 1 else name
        documents.append(Document(text, title if text and name != "-" else None))
    return documents, warnings


def _bytes(name: str) -> bytes:
    try:
        if name == "-":
            if not sys.stdin:
                raise InputError("standard input is closed: give the path of a file")
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        elif Path(name).stat().st_size <= MOST_BYTES:
            with Path(name).open("rb") as file:
                data = file.read(MOST_BYTES + 1)  # a pipe has no size
        else:
            raise _too_large(name)
    except OSError as error:
        raise InputError(f"cannot read {name} ({error.strerror}): give the path of a file") from error
    if len(data) > MOST_BYTES:
        raise _too_large(name)
    return data


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is over the limit of {MOST_BYTES:,} bytes: compress it in parts")


def _text(name: str, data: bytes, warnings: list[str]) -> str:
    if data.startswith(b"%PDF-"):
        with needs_extra("files"):
            from submax.files.pdf import read_pdf
        return read_pdf(name, data, warnings)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{name} is encrypted or in an old Office format: save it as .docx with no password")
    if data.startswith(_ZIP) and b"word/" in data:
        with needs_extra("files"):
            from submax.files.markup import read_docx
        return read_docx(name, data, MOST_BYTES)
    text = _decode(name, data)
    if name.lower().endswith((".html", ".htm", ".xhtml")) or _HTML.match(text):
        with needs_extra("files"):
            from submax.files.markup import read_html
        return read_html(name, text)
    return text


def _decode(name: str, data: bytes) -> str:
    decoded = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if decoded is None or str(decoded).count("\0") > max(1, len(data) // 10):
        raise InputError(f"{name} is a binary file, or text in an unusual encoding: save it as UTF-8 text")
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")
