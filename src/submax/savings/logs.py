"""Recorded chats, in JSON Lines."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from submax.chat.request import chat_field
from submax.errors import InputError

_WRAPPERS = ("message", "payload")
"""Agents' own logs put each message under one of these keys, beside a time and other notes."""


def read_chats(path: Path) -> Iterator[Mapping[str, Any]]:
    """A line is a whole chat or one message. The messages of a file make one chat together."""
    bare, wrapped = [], []
    for record in _records(path):
        if isinstance(record, list):
            yield {"messages": record}
        elif isinstance(record.get(chat_field(record)), list):
            yield record
        elif inner := [record[key] for key in _WRAPPERS if isinstance(record.get(key), dict)]:
            wrapped.append(inner[0])
        else:
            bare.append(record)
    if wrapped or bare:  # beside wrapped messages, the other lines are the log's own notes
        yield {"messages": wrapped or bare}


def _records(path: Path) -> Iterator[Any]:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parsed(line, f"{path}, line {number}")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not in UTF-8: save it as uncompressed JSON Lines in UTF-8") from error


def _parsed(line: str, place: str) -> Any:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not JSON: give one chat or one message on each line") from error
    if not isinstance(record, list | dict):
        raise InputError(f"{place} is neither a chat nor a message: give one of them on each line")
    return record
