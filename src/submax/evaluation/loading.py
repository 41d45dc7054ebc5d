"""Rows from JSON Lines and JSON files."""

import gzip
import json
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from submax.errors import InputError
from submax.evaluation.layouts import translate
from submax.evaluation.rows import Row, as_row

_UNPACK: dict[str, Callable[[bytes], bytes]] = {".gz": gzip.decompress, ".xz": lzma.decompress}
_VISIBLE = re.compile(r"\S")


def read_rows(name: str | Path) -> list[Row]:
    """The rows of a file, in any layout that `layouts` knows. `-` is standard input."""
    rows: list[Row] = []
    for place, record in _records(_read(str(name)), str(name)):
        if not isinstance(record, dict):
            raise InputError(f"{place} is {record!r:.40}: give one JSON object for each row")
        try:
            for translated in translate(record):
                rows.append(as_row(translated, str(len(rows) + 1)))
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(
                f"{place} is not quite HotpotQA, SQuAD or LongBench ({error!r:.60}): "
                "give 'documents', 'query' and 'answers'"
            ) from error
    if not rows:
        raise InputError(f"{name} has no rows: give one JSON object on each line")
    return rows


def _read(name: str) -> str:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        data = _UNPACK.get(Path(name).suffix.lower(), bytes)(data)
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not Unicode text: save it as JSON Lines in UTF-8") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name} ({reason}): check the file") from error


def _records(text: str, name: str) -> Iterator[tuple[str, object]]:
    """Each JSON value in `text`, or each item if it is an array, and where to find it."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while found := _VISIBLE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}, line {line} is not JSON ({error}): correct it") from error
        if isinstance(value, list):
            yield from ((f"{name}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"{name}, line {line}", value
