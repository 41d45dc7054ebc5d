"""What the rest of a provider's request says about its chat."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from submax.chat.calls import values
from submax.chat.expand import is_expand
from submax.chat.nodes import Node

_CHAT_FIELDS = ("messages", "input", "contents")
_SYSTEM_FIELDS = ("system", "instructions", "systemInstruction", "system_instruction")
_TOOL_FIELDS = ("tools", "functions", "toolConfig")
_TOOL_HOLDERS = ("tools", "function", "toolSpec", "functionDeclarations", "function_declarations")


class Request(NamedTuple):
    field: str
    """The field that holds the chat."""
    system: str
    tools: str
    """The definitions of the tools, as JSON."""
    offers_expand: bool
    continues: bool
    """The provider holds the earlier turns, so a result may come without its call."""
    drops_thinking: bool
    """The provider may drop signed thinking whose history has changed, where it would otherwise refuse."""


def read_request(body: Mapping[str, Any]) -> Request:
    request = Node(body)
    holders = (request, request["config"])  # Gemini's SDK takes the system prompt and the tools in `config`
    system = [holder[name].value for holder in holders for name in _SYSTEM_FIELDS if holder[name]]
    tools = [holder[name] for holder in holders for name in _TOOL_FIELDS if holder[name]]
    return Request(
        field=chat_field(body),
        system="\n".join(values(system)),
        tools="".join(json.dumps(node.value, ensure_ascii=False, default=_as_data) for node in tools),
        offers_expand=any(is_expand(name) for node in tools for name in _names(node)),
        continues=bool(request["previous_response_id"] or request["conversation"]),
        drops_thinking=thinking(request)["block_binding"]["prefix_mismatch_behavior"].text == "drop_block",
    )


def chat_field(body: Mapping[str, Any]) -> str:
    return next((name for name in _CHAT_FIELDS if isinstance(body.get(name), list | tuple | str)), "")


def thinking(request: Node) -> Node:
    """Anthropic's settings for thinking, which Bedrock's Converse passes on in a field of its own."""
    return request["thinking"] or request["additionalModelRequestFields"]["thinking"]


def _names(tools: Node) -> Iterator[str]:
    yield tools["name"].text
    for inner in (*tools, *filter(None, (tools[name] for name in _TOOL_HOLDERS))):
        yield from _names(inner)


def _as_data(tool: Any) -> object:
    """An SDK's object as its fields, and a plain function, which some SDKs take for a tool, as its docs."""
    is_model = hasattr(tool, "model_dump") and not isinstance(tool, type)
    return tool.model_dump(exclude_none=True) if is_model else tool.__doc__
