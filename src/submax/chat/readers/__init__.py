"""One reader for each format of message. What a reader does not report is never changed."""

from collections.abc import Iterator

from submax.chat.nodes import Node
from submax.chat.parts import Part, Unknown, UserText, text_slots
from submax.chat.readers import anthropic, bedrock, completions, gemini, responses

_READERS = (gemini, responses, bedrock, anthropic, completions)
"""A message goes to the first that knows it. A plain message reads the same in several of them."""


def read_all(messages: Node) -> Iterator[list[Part]]:
    """The parts of each message. A string in place of the list is short for one message from the user."""
    if messages.text:
        yield [UserText(text_slots(messages))]
    for message in messages:
        reader = next((reader for reader in _READERS if reader.knows(message)), None)
        yield list(reader.read(message)) if reader else [Unknown()]
