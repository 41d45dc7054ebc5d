"""The input items of OpenAI Responses. Its plain messages read as those of Chat Completions do."""

from collections.abc import Iterator

from submax.chat.calls import ToolCall, tool_call
from submax.chat.nodes import Node
from submax.chat.parts import Called, FixedText, ModelText, Part, Returned, data_slot, text_slots
from submax.chat.readers.content import texts

_ARGUMENTS = {
    "function_call": "arguments",
    "custom_tool_call": "input",
    "mcp_call": "arguments",
    "shell_call": "action",
    "local_shell_call": "action",
    "apply_patch_call": "operation",
}
"""The kinds of call, and where each holds its arguments."""


def knows(item: Node) -> bool:
    kind = item["type"].text
    if kind in ("reasoning", "additional_tools"):
        return True
    return bool(kind) and not (item["role"] or item["content"] or item["text"] or item["data"])


def read(item: Node) -> Iterator[Part]:
    kind, output = item["type"].text, item["output"]
    call_id = item["call_id"].text or item["id"].text
    if kind == "reasoning" or kind.endswith("_call"):
        yield ModelText()
    if kind in _ARGUMENTS:
        arguments = item[_ARGUMENTS[kind]]
        slot = data_slot(arguments)
        yield Called(call_id, _call(item, kind, slot.text), slot)
    if kind == "shell_call_output":
        streams = (run[stream] for run in output for stream in ("stdout", "stderr"))
        yield Returned(call_id, text_slots(*streams), _call(item, "shell_call"))
    elif (call_kind := kind.removesuffix("_output")) in _ARGUMENTS and output:
        yield Returned(call_id, texts(output), _call(item, call_kind))
    elif kind == "program_output":
        yield FixedText(item["result"].text)


def _call(item: Node, kind: str, arguments: str = "") -> ToolCall:
    """A built-in tool has no name of its own, and goes by its type: `shell`, `apply_patch`."""
    built_in = "" if kind in ("function_call", "custom_tool_call") else kind.removesuffix("_call")
    namespace = item["namespace"].text or item["server_label"].text
    return tool_call(item["name"].text or built_in, arguments, namespace, item["caller"]["type"].text)
