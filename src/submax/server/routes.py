"""The providers' routes that take a chat. Those that count or compact it must see what the model will."""

import re
from typing import NamedTuple

from submax.chat.nodes import Path


class Route(NamedTuple):
    pattern: str
    """How the path ends. Providers and gateways put various prefixes before it."""
    field: str
    wrapper: Path = ()
    """Where the request lies in the body, if it is not the body itself."""


_BEDROCK = r"/model/.+/"
_ROUTES = (
    Route(r"/chat/completions|/api/chat", "messages"),
    Route(r"/responses(/compact|/input_tokens)?", "input"),
    Route(r"/messages(/count_tokens)?|:(rawPredict|streamRawPredict)", "messages"),
    Route(r":(generateContent|streamGenerateContent|countTokens|computeTokens)", "contents"),
    Route(r":countTokens", "contents", ("generateContentRequest",)),
    Route(_BEDROCK + r"(converse|converse-stream|invoke|invoke-with-response-stream)", "messages"),
    Route(_BEDROCK + "count-tokens", "messages", ("input", "converse")),
    Route(_BEDROCK + "count-tokens", "messages", ("input", "invokeModel", "body")),
)
_MOST_CHARACTERS = 2200
"""Of a path's end. Bedrock allows a model's id 2,048."""


def routes_for(path: str) -> list[Route]:
    """The places in which a request to `path` may hold a chat."""
    end = path.rstrip("/")[-_MOST_CHARACTERS:]
    return [route for route in _ROUTES if re.search(f"(?:{route.pattern})$", end)]


def is_bedrock(path: str) -> bool:
    return bool(re.search(_BEDROCK, path[-_MOST_CHARACTERS:]))
