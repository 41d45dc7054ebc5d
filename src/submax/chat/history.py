"""What the chat has said so far, which is all that a block's query may depend on."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from submax.chat.shapes import Call

HUMAN_CHARACTERS = 800
CALL_CHARACTERS = 400


class Asked(NamedTuple):
    tool: str
    words: str
    """The tool's name and the values of its arguments."""


class History:
    def __init__(self) -> None:
        self.human = ""
        """What the user wrote, recent first, up to `HUMAN_CHARACTERS`."""
        self._calls: dict[str, Asked | None] = {}
        self._seen: set[tuple[str, str]] = set()

    def hear(self, text: str) -> None:
        self.human = f"{_ends(text.strip(), HUMAN_CHARACTERS)}\n{self.human}".strip()[:HUMAN_CHARACTERS]

    def note(self, call: Call) -> None:
        arguments = _parsed(call.arguments)
        signature = call.name, json.dumps(arguments, sort_keys=True, default=str)
        words = " ".join((call.name.replace("_", " "), *_values(arguments)))
        first = call.id and call.name and signature not in self._seen
        self._calls[call.id] = Asked(call.name, _ends(words, CALL_CHARACTERS)) if first else None
        self._seen.add(signature)

    def first_call(self, call_id: str) -> Asked | None:
        """The latest call with this id, unless there is none or it repeats an earlier call."""
        return self._calls.get(call_id)


def _parsed(arguments: object) -> object:
    """Arguments as data, so that a repeat is known whatever its spacing and the order of its keys."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # a model can write anything here
            return json.loads(arguments) or None
    return arguments or None


def _values(data: object) -> Iterator[str]:
    if isinstance(data, dict):  # sorted, as a store of chats may not keep the order of keys
        data = [data[key] for key in sorted(data)]
    if isinstance(data, list | tuple):
        for item in data:
            yield from _values(item)
    elif isinstance(data, str | int | float) and not isinstance(data, bool):
        yield str(data)


def _ends(text: str, most: int) -> str:
    """The start and the end of a long text, where people put their request."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}\n{text[-(most // 2) :]}"
