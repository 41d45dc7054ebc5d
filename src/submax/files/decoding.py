"""Bytes as text."""

import re
from itertools import islice

from submax.errors import InputError
from submax.files.notes import Notes

_BINARY = "is a binary file, or text in an unusual encoding: save it as UTF-8, or name its encoding"
_TWO_IN_A_ROW = re.compile(rb"[\x80-\xff]{2}")
_ASCII = bytes(range(128))


def decode(data: bytes, encoding: str | None, notes: Notes) -> str:
    """The text, with `\\n` for every line end. A byte that is not in the encoding becomes U+FFFD."""
    encoding = encoding or _detect(data, notes)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f"unknown encoding {encoding!r}: give one such as utf-8, gbk or cp1252") from error
    except UnicodeDecodeError as error:
        text = data.decode(encoding, "replace")
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        notes.warn(f"has bytes that are not {encoding}, first on line {line:,}, each marked \ufffd")
    if text.count("\0") > max(1, len(data) // 10):
        raise notes.error(_BINARY)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _detect(data: bytes, notes: Notes) -> str:
    if b"\0" not in data[:1000] and _is_utf_8(data):  # English in UTF-16 would pass too, but for its NULs
        return "utf-8"
    import chardet

    # Its statistics look only at the start, so lines that say nothing of the encoding are left out.
    telling = (line for line in data.splitlines(keepends=True) if not line.isascii() or b"charset" in line)
    sample = data if b"\0" in data[:1000] else b"".join(islice(telling, 2000))
    found = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
    )
    if (guess := found["encoding"]) is None:
        raise notes.error(_BINARY)
    if guess.startswith(("utf-16", "utf-32")):
        return guess
    if guess.startswith("utf-8") or _is_utf_8(data):
        return "utf-8"
    is_slight = len(sample.translate(None, _ASCII)) <= 4 and not _TWO_IN_A_ROW.search(sample)
    if is_slight and found["confidence"] < 0.1:
        guess = "cp1252"  # a few accents or signs fit many code pages, and this is by far the commonest
    notes.warn(f"is not Unicode, and was read as {guess}: if that is wrong, name its encoding")
    return guess


def _is_utf_8(data: bytes) -> bool:
    """Whether it is UTF-8, but for stray bytes. In other encodings, few characters are valid by chance."""
    if data.isascii():
        return True
    valid = data.decode("utf-8", "ignore")
    stray_bytes = len(data) - len(valid.encode())
    return stray_bytes <= len(valid) - len(valid.encode("ascii", "ignore"))
