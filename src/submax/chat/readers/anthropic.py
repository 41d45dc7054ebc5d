"""Anthropic Messages."""

from collections.abc import Iterator

from submax.chat.calls import tool_call
from submax.chat.nodes import Node
from submax.chat.parts import (
    Called,
    FixedText,
    ModelText,
    Part,
    Returned,
    Slot,
    UserText,
    data_slot,
    joined,
    text_slots,
)
from submax.chat.readers.content import is_signed, texts

_OWN_BLOCKS = ("tool_use", "tool_result", "document", "search_result")


def knows(message: Node) -> bool:
    return message["role"].text in ("user", "assistant") and any(
        block["type"].text in _OWN_BLOCKS for block in message["content"]
    )


def read(message: Node) -> Iterator[Part]:
    content = message["content"]
    if message["role"].text == "assistant":
        yield ModelText(joined(texts(content)), is_signed(content))
        yield from (_called(block) for block in content if block["type"].text == "tool_use")
        return
    for block in content:
        if block["type"].text == "tool_result":
            inner = block["content"]
            slots = sorted((*texts(inner), *_documents(inner, cited=False)))
            yield Returned(block["tool_use_id"].text, slots)
            yield FixedText(joined(_documents(inner, cited=True)))
    yield UserText(texts(content), _documents(content, cited=False))
    yield FixedText(joined(_documents(content, cited=True)))


def _called(block: Node) -> Called:
    arguments, caller = block["input"], block["caller"]["type"].text
    call = tool_call(block["name"].text, arguments.value, block["toolset_name"].text, caller)
    return Called(block["id"].text, call, data_slot(arguments))


def _documents(content: Node, cited: bool) -> list[Slot]:
    """Citations point at places in the text as it was sent, so a document that has them on must stay."""
    slots: list[Slot] = []
    for block in content:
        if bool(block["citations"]["enabled"].value) == cited:
            match block["type"].text, block["source"]["type"].text:
                case "search_result", _:
                    slots += texts(block["content"])
                case "document", "text":
                    slots += text_slots(block["source"]["data"])
                case "document", "content":
                    slots += texts(block["source"]["content"])
    return slots
