"""OpenAI Chat Completions, and Ollama, whose calls have no ids and whose results name their tool."""

from collections.abc import Iterator

from submax.chat.calls import ToolCall, tool_call
from submax.chat.nodes import Node
from submax.chat.parts import Called, FixedText, ModelText, Part, Returned, UserText, data_slot, joined
from submax.chat.readers.content import is_signed, texts


def knows(message: Node) -> bool:
    role = message["role"].text
    if role in ("tool", "function"):
        return bool(message["tool_call_id"] or texts(message["content"]))
    return role in ("system", "developer", "user", "assistant")


def read(message: Node) -> Iterator[Part]:
    slots = texts(message["content"])
    match message["role"].text:
        case "assistant":
            signed = is_signed(message["thinking_blocks"]) or is_signed(message["reasoning_details"])
            yield ModelText(joined(slots), signed or is_signed(message["content"]))
            for call in message["tool_calls"]:
                called = _called(call["id"].text, call["function"] or call["custom"])
                yield called._replace(signed=True) if call["extra_content"]["google"] else called
            if older_form := message["function_call"]:
                yield _called("", older_form)
        case "tool" | "function":
            name = message["tool_name"].text or message["name"].text
            yield Returned(message["tool_call_id"].text, slots, ToolCall(name, {}))
        case "user":
            yield UserText(slots)
        case _:
            yield FixedText(joined(slots))


def _called(call_id: str, function: Node) -> Called:
    arguments = function["arguments"] or function["input"]
    return Called(call_id, tool_call(function["name"].text, arguments.value), data_slot(arguments))
