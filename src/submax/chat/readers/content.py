"""Content as OpenAI and Anthropic both write it: a string, or a list of blocks that each have a `type`."""

from submax.chat.nodes import Node
from submax.chat.parts import Slot, text_slots

_TEXT_TYPES = ("text", "input_text", "output_text")


def texts(content: Node) -> list[Slot]:
    return text_slots(content, *(block["text"] for block in content if block["type"].text in _TEXT_TYPES))


def is_signed(blocks: Node) -> bool:
    """Whether the blocks hold Anthropic's thinking, which gateways also carry in OpenAI's format."""
    return any(block["signature"].text or block["type"].text == "redacted_thinking" for block in blocks)
