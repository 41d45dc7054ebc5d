"""One reader for each format of message. What a reader does not report is never changed."""

from collections.abc import Iterator

from submax.chat.nodes import Node
from submax.chat.parts import Part, Unknown
from submax.chat.readers import anthropic, bedrock, completions, gemini, responses

_READERS = (gemini, responses, bedrock, anthropic, completions)
"""A message goes to the first that knows it. A plain message reads the same in several of them."""


def read(message: Node) -> Iterator[Part]:
    for reader in _READERS:
        if reader.knows(message):
            yield from reader.read(message)
            return
    yield Unknown()
