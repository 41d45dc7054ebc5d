"""A provider's request body, with its messages compressed and every other byte as it was."""

import json
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from submax.chat.messages import ChatCompressor, ChatResult

_CHAT_FIELDS = {"/chat/completions": "messages", "/responses": "input", "/v1/messages": "messages"}


class Rewritten(NamedTuple):
    body: bytes
    chat: ChatResult[Any]


def chat_field(path: str) -> str | None:
    """The field that holds the chat, if the route takes one. Providers put various prefixes before it."""
    return next((field for end, field in _CHAT_FIELDS.items() if path.rstrip("/").endswith(end)), None)


def rewrite(chats: ChatCompressor, field: str, body: bytes) -> Rewritten | None:
    """None if the body is not a JSON object in UTF-8. Judging such a body is left to the upstream."""
    try:
        source = body.decode()
        request = json.loads(source)
        if not isinstance(request, dict):
            return None
        chat = _compress(chats, request, field)
        if chat.tokens == chat.original_tokens:
            return Rewritten(body, chat)
        return Rewritten("".join(_spliced(source, request)).encode("utf-8", "backslashreplace"), chat)
    except (ValueError, RecursionError):
        return None


def _compress(chats: ChatCompressor, request: dict[str, Any], field: str) -> ChatResult[Any]:
    messages = request.get(field)
    if isinstance(messages, str):  # the Responses API's short form of one user message
        chat = chats.compress([{"role": "user", "content": messages}])
        request[field] = chat.messages[0]["content"]
    elif isinstance(messages, list):
        chat = chats.compress(messages)
        request[field] = chat.messages
    else:
        chat = ChatResult([])
    return chat


def _spliced(source: str, request: object) -> Iterator[str]:
    """`source`, with the strings that differ in `request` replaced.

    Writing the JSON anew would respell numbers, so earlier turns would change under the provider's cache.
    """
    done = 0
    for (start, end, old), new in zip(_literals(source), _strings(request), strict=True):
        if old != new:
            yield source[done:start]
            yield json.dumps(new, ensure_ascii=False)
            done = end
    yield source[done:]


def _literals(source: str) -> Iterator[tuple[int, int, str]]:
    end = 0
    while (start := source.find('"', end)) >= 0:
        text, end = scanstring(source, start + 1)
        yield start, end, text


def _strings(data: object) -> Iterator[str]:
    """Keys and string values, in the order in which JSON writes them."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        for key, value in data.items():
            yield key
            yield from _strings(value)
    elif isinstance(data, list):
        for item in data:
            yield from _strings(item)
