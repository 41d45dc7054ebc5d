"""Gemini's `contents`. The REST API spells its fields in camel case, and the Python SDK in snake case."""

from collections.abc import Iterator

from submax.chat.calls import ToolCall, tool_call
from submax.chat.nodes import Node
from submax.chat.parts import (
    Called,
    FixedText,
    ModelText,
    Part,
    Returned,
    UserText,
    data_slot,
    joined,
    result_slots,
    text_slots,
)


def knows(content: Node) -> bool:
    return bool(content["parts"]) and not any(part["type"] for part in content["parts"])


def read(content: Node) -> Iterator[Part]:
    role, parts = content["role"].text, content["parts"]
    written = text_slots(*(part["text"] for part in parts))
    if role == "model":
        yield ModelText(joined(written))
    for part in parts:
        if call := part["functionCall"] or part["function_call"]:
            signed = bool(part["thoughtSignature"] or part["thought_signature"])
            arguments = call["args"]
            yield Called(
                call["id"].text, tool_call(call["name"].text, arguments.value), data_slot(arguments), signed
            )
        elif result := part["functionResponse"] or part["function_response"]:
            yield Returned(
                result["id"].text, result_slots(result["response"]), ToolCall(result["name"].text, {})
            )
    if role != "model":
        yield UserText(written) if role in ("user", "") else FixedText(joined(written))
