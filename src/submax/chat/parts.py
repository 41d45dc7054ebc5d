"""What a message holds, in the same terms whatever its format. The readers produce these."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from submax.chat.calls import ToolCall
from submax.chat.nodes import Node, Path


class Slot(NamedTuple):
    """A text and its place in the request."""

    path: Path
    text: str
    is_data: bool = False
    """The request holds data here, and `text` is its JSON."""
    in_data: bool = False
    """The text is data or a field of data, so it may be shortened but never left out."""

    def value(self, text: str) -> object:
        """What to put at `path` so that the model reads `text`."""
        return json.loads(text) if self.is_data else text


class Called(NamedTuple):
    id: str
    """Empty in formats that pair a result with its call by name or by order."""
    call: ToolCall
    arguments: Slot
    signed: bool = False
    """A signature covers the call, so its arguments must not change."""


class Returned(NamedTuple):
    """All the texts of one tool result."""

    call_id: str
    slots: Sequence[Slot]
    call: ToolCall = ToolCall("", {})
    """What the result itself says of its call."""


class UserText(NamedTuple):
    slots: Sequence[Slot]
    documents: Sequence[Slot] = ()
    """Texts that the format marks as documents."""


class ModelText(NamedTuple):
    """The first part of every message from the model, even of one with no text."""

    text: str = ""
    signed: bool = False
    """It holds signed thinking, which binds everything before it."""


class FixedText(NamedTuple):
    """Text that takes room and never changes, such as a system prompt."""

    text: str


class Unknown(NamedTuple):
    """A message in no format that a reader knows."""


Part = Called | Returned | UserText | ModelText | FixedText | Unknown


def text_slots(*nodes: Node) -> list[Slot]:
    return [Slot(node.path, node.value) for node in nodes if isinstance(node.value, str)]


def data_slot(node: Node) -> Slot:
    """A string as it is, and other data as its JSON."""
    if isinstance(node.value, str) or not node:
        return Slot(node.path, node.text)
    return Slot(node.path, json_text(node.value), is_data=True, in_data=True)


def json_text(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)


def result_slots(node: Node) -> list[Slot]:
    """A result that is data. One such as `{"output": ..., "code": 0}` only wraps its texts."""
    data = node.value
    if isinstance(data, dict) and not any(isinstance(item, dict | list) for item in data.values()):
        return [slot._replace(in_data=True) for slot in text_slots(*(node[key] for key in data))]
    return [data_slot(node)] if node else []


def joined(slots: Sequence[Slot]) -> str:
    return "\n".join(slot.text for slot in slots)
