"""The texts of a prompt, each in the three states that it goes through."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from submax.chat.calls import ToolCall, tool_call, values
from submax.chat.parts import Slot

Role = Literal["system", "user", "model", "arguments", "results"]
"""`system` is all that is fixed: instructions, the definitions of tools, and each message's frame."""
BULKY_CHARACTERS = 120
"""A shorter text always stays, as a notice would take about as much room. So do paths and most commands."""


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


def bulky_texts(entry: Entry, shown: str) -> list[str]:
    """What the model reads as lines: a text itself, but the long strings of a call's arguments."""
    if entry.role != "arguments":
        return [shown]
    call = entry.call if entry.call and shown is entry.original.text else tool_call("", shown)
    return [text for text in values(call.arguments) if len(text) >= BULKY_CHARACTERS]
