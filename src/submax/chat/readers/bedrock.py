"""Amazon Bedrock's Converse, in which a block has no `type`, but one key that names its kind."""

from collections.abc import Iterator

from submax.chat.calls import tool_call
from submax.chat.nodes import Node
from submax.chat.parts import (
    Called,
    ModelText,
    Part,
    Returned,
    Slot,
    UserText,
    data_slot,
    joined,
    result_slots,
    text_slots,
)


def knows(message: Node) -> bool:
    first = next(iter(message["content"]), Node(None))
    return (
        isinstance(first.value, dict) and not first["type"] and message["role"].text in ("user", "assistant")
    )


def read(message: Node) -> Iterator[Part]:
    content = message["content"]
    written = text_slots(*(block["text"] for block in content))
    if message["role"].text == "assistant":
        yield ModelText(joined(written), any(_is_signed(block["reasoningContent"]) for block in content))
        for use in filter(None, (block["toolUse"] for block in content)):
            call = tool_call(use["name"].text, use["input"].value)
            yield Called(use["toolUseId"].text, call, data_slot(use["input"]))
    else:
        for result in filter(None, (block["toolResult"] for block in content)):
            yield Returned(
                result["toolUseId"].text, [s for block in result["content"] for s in _slots(block)]
            )
        yield UserText(written)


def _is_signed(reasoning: Node) -> bool:
    return bool(reasoning["reasoningText"]["signature"] or reasoning["redactedContent"])


def _slots(block: Node) -> list[Slot]:
    found = block["searchResult"]
    passages = () if found["citations"]["enabled"].value else (item["text"] for item in found["content"])
    return text_slots(block["text"], *passages) + result_slots(block["json"])
