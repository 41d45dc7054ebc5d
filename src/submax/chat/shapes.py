"""The calls and texts in a message of OpenAI Chat Completions, OpenAI Responses or Anthropic Messages.

The three shapes never clash, so one reader serves them all. What it does not know, it does not report.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple


class Call(NamedTuple):
    id: str
    name: str
    arguments: object


class Slot(NamedTuple):
    """A text and its place, `holder[key]`."""

    holder: dict[str, Any]
    key: str
    text: str


class ToolText(NamedTuple):
    call_id: str
    slot: Slot


class UserTurn(NamedTuple):
    """All that a user wrote in one message."""

    slots: list[Slot]


def read(message: object) -> Iterator[Call | ToolText | UserTurn]:
    role, kind = _string(message, "role"), _string(message, "type")
    if role == "assistant":
        yield from _assistant_calls(message)
    elif role == "user":
        for block in _items(message, "content"):
            if _string(block, "type") == "tool_result":
                yield from _tool_texts(block, "tool_use_id", "content")
        yield UserTurn(_slots(message, "content"))
    elif role in ("tool", "function"):
        yield from _tool_texts(message, "tool_call_id" if role == "tool" else "name", "content")
    elif kind in ("function_call", "custom_tool_call"):
        yield _call(_string(message, "call_id"), message)
    elif kind in ("function_call_output", "custom_tool_call_output"):
        yield from _tool_texts(message, "call_id", "output")


def copied(value: Any) -> Any:
    """A copy of the containers in `value`. Strings and the SDKs' objects are shared, and never changed."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(copied, value))
    return value


def _assistant_calls(message: object) -> Iterator[Call]:
    for call in _items(message, "tool_calls"):
        yield _call(_string(call, "id"), _field(call, "function") or _field(call, "custom"))
    if call := _field(message, "function_call"):  # the older form, whose result names the function
        yield _call(_string(call, "name"), call)
    for block in _items(message, "content"):
        if _string(block, "type") == "tool_use":
            yield _call(_string(block, "id"), block)


def _call(call_id: str, call: object) -> Call:
    return Call(call_id, _string(call, "name"), _field(call, "arguments") or _field(call, "input"))


def _tool_texts(result: object, id_key: str, key: str) -> Iterator[ToolText]:
    return (ToolText(_string(result, id_key), slot) for slot in _slots(result, key))


def _slots(holder: object, key: str) -> list[Slot]:
    """The texts in `holder[key]`, which is a string or a list of content blocks."""
    if not isinstance(holder, dict):
        return []
    if isinstance(text := holder.get(key), str):
        return [Slot(holder, key, text)]
    blocks = (block for block in _items(holder, key) if _string(block, "type") in ("text", "input_text"))
    return [slot for block in blocks for slot in _slots(block, "text")]


def _field(item: object, name: str) -> object:
    """A key of a mapping, or an attribute of an SDK object, which callers append to a chat as it is."""
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)


def _string(item: object, name: str) -> str:
    return value if isinstance(value := _field(item, name), str) else ""


def _items(item: object, name: str) -> list[object] | tuple[object, ...]:
    return value if isinstance(value := _field(item, name), list | tuple) else ()
