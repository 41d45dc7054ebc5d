"""The texts of a prompt, each in the three states that it goes through."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from submax.chat.calls import ToolCall, tool_call
from submax.chat.nodes import Node
from submax.chat.parts import Slot, data_slot

Role = Literal["system", "user", "model", "arguments", "results"]
"""`system` is all that is fixed: instructions, the definitions of tools, and each message's frame."""
_BULKY_CHARACTERS, _BULKY_LIST_CHARACTERS = 120, 400
"""A shorter argument always stays. That is how paths, names and most commands do."""


class Text(NamedTuple):
    text: str
    tokens: int


@dataclass(slots=True, eq=False)
class Entry:
    role: Role
    original: Text
    """As the client sent it."""
    alone: Text
    """Compressed by itself, with no regard to the rest of the chat."""
    slot: Slot | None = None
    call: ToolCall | None = None
    result: int = 0
    """How many tool results the chat has had, up to and including this one."""
    open: bool = False
    """`dedupe` and `window` may change it."""
    expansion: bool = False
    """It is what `submax_expand` gave back."""
    shown: Text = field(init=False)
    """As the model reads it now."""
    turn: int = field(init=False)
    """How many times the model has spoken, up to and including this entry."""

    def __post_init__(self) -> None:
        self.shown = self.alone

    @property
    def full_text(self) -> str:
        """What the model gets back if it expands a cut in this entry."""
        return (self.alone if self.expansion else self.original).text


def tokens_by_role(entries: Iterable[Entry]) -> Counter[Role]:
    tokens = Counter[Role]()
    for entry in entries:
        tokens[entry.role] += entry.shown.tokens
    return tokens


def bulky_values(data: Node) -> list[Node]:
    """The long strings in a call's arguments, and the long lists of short items, such as a plan."""
    inner = [data[key] for key in data.value] if isinstance(data.value, dict) else list(data)
    found = [node for item in inner for node in bulky_values(item)]
    is_plain_list = not found and isinstance(data.value, list)
    is_bulky = (
        len(data_slot(data).text) >= _BULKY_LIST_CHARACTERS
        if is_plain_list
        else len(data.text) >= _BULKY_CHARACTERS
    )
    return [data] if is_bulky else found


def bulky_texts(entry: Entry, shown: str) -> list[str]:
    """What the model reads as lines: a text itself, but the long strings of a call's arguments."""
    if entry.role != "arguments":
        return [shown]
    return [node.text for node in bulky_values(Node(tool_call("", shown).arguments))]
