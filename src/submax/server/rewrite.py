"""A provider's request body, with its chat compressed and every other byte as it was."""

import base64
import json
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from submax.chat.chats import ChatCompressor, ChatResult
from submax.chat.nodes import Changes, Node, Path, as_changes
from submax.chat.request import thinking
from submax.server.encodings import ENCODINGS, encoded
from submax.server.routes import Route
from submax.server.splice import spliced

THINKING_BETA = "thinking-binding-controls-2026-08-01"


class Rewritten(NamedTuple):
    body: bytes | None = None
    """None if nothing has changed."""
    chat: ChatResult | None = None
    drops_thinking: bool = False
    """The body now has a setting that needs `THINKING_BETA`."""


@dataclass(frozen=True, kw_only=True)
class Rewriter:
    """How to rewrite one request."""

    chats: ChatCompressor | None
    """None if the chat is to stay as it is."""
    routes: list[Route]
    encoding: str
    drop_thinking: bool
    betas_in_body: bool

    def __call__(self, body: bytes) -> Rewritten | None:
        """None if the body is not a JSON object in UTF-8. Judging such a body is left to the upstream."""
        try:
            rewritten = self._rewrite(body, self.routes)
        except (ValueError, RecursionError):
            return None
        if rewritten.body and self.encoding in ENCODINGS:
            return rewritten._replace(body=encoded(rewritten.body, self.encoding))
        return rewritten

    def _rewrite(self, body: bytes, routes: list[Route]) -> Rewritten:
        source = body.decode()
        if not isinstance(data := json.loads(source), dict):
            raise ValueError("not a JSON object")
        for route in routes:
            request = reduce(lambda node, name: node[str(name)], route.wrapper, Node(data))
            if request.text:  # Bedrock counts the tokens of a body that it is given in base64
                inner = self._rewrite(base64.b64decode(request.text), [route._replace(wrapper=())])
                values = {request.path: base64.b64encode(inner.body).decode()} if inner.body else {}
                return inner._replace(body=_written(source, as_changes(values)))
            if isinstance(request.value, dict) and isinstance(request[route.field].value, list | str):
                settings = self._opt_in(Node(request.value)) if self.drop_thinking else {}
                changes = as_changes(settings)
                chat = (
                    self.chats.compress(request.value, drops_thinking=bool(settings)) if self.chats else None
                )
                changes |= chat.changes if chat else {}
                return Rewritten(_written(source, changes, route.wrapper), chat, bool(settings))
        return Rewritten()

    def _opt_in(self, request: Node) -> dict[Path, object]:
        """What lets Anthropic drop stale thinking. Only these two kinds of thinking take the setting."""
        config = thinking(request)
        if config["type"].text not in ("enabled", "adaptive"):
            return {}
        binding = config["block_binding"].value
        others = binding if isinstance(binding, dict) else {}
        values: dict[Path, object] = {
            (*config.path, "block_binding"): others | {"prefix_mismatch_behavior": "drop_block"}
        }
        if self.betas_in_body:
            holder = request["additionalModelRequestFields"] or request
            betas = [beta.text for beta in holder["anthropic_beta"] if beta.text != THINKING_BETA]
            values[*holder.path, "anthropic_beta"] = [*betas, THINKING_BETA]
        return values


def _written(source: str, changes: Changes, wrapper: Path = ()) -> bytes | None:
    if not changes:
        return None
    for name in reversed(wrapper):
        changes = {name: changes}
    return spliced(source, changes).encode("utf-8", "backslashreplace")
