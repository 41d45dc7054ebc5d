"""The proxy: compress the chat in a request, if it has one, and pass the request on."""

from dataclasses import dataclass
from functools import partial
from time import perf_counter

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from submax.chat.messages import ChatCompressor
from submax.server.intake import Intake, while_connected
from submax.server.metrics import Metrics
from submax.server.rewrite import chat_field, rewrite
from submax.server.upstream import RawHeaders, Upstream

BYPASS_HEADER = "x-submax-bypass"


@dataclass(frozen=True)
class Proxy:
    upstream: Upstream
    chats: ChatCompressor
    intake: Intake
    metrics: Metrics
    shadow: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        body = await self.intake.read(request)
        await while_connected(request, self._forward(request, body, send))

    async def _forward(self, request: Request, body: bytes, send: Send) -> None:
        field = chat_field(request.scope["path"]) if request.method == "POST" else None
        bypass = request.headers.get(BYPASS_HEADER, "0").lower() not in ("0", "false")
        counts: dict[str, int] = {}
        if field:
            counts["tokens-saved"] = 0
        if field and not bypass:
            body = await self._compress(field, body, counts)
        headers: RawHeaders = [(f"x-submax-{name}".encode(), b"%d" % count) for name, count in counts.items()]
        await self.upstream.relay(request, body, headers, send)

    async def _compress(self, field: str, body: bytes, counts: dict[str, int]) -> bytes:
        """The body to send on. What was saved goes in `counts`."""
        start = perf_counter()
        rewritten = await self.intake.run(partial(rewrite, self.chats, field), body)
        if rewritten is None:
            self.metrics.failed("unreadable_body")
            return body
        chat, route = rewritten.chat, "shadow" if self.shadow else "proxy"
        self.metrics.compressed(route, chat.original_tokens, chat.tokens, perf_counter() - start)
        self.metrics.failed("block", len(chat.failures))
        counts["failed-blocks"] = len(chat.failures)
        counts["shadow-tokens-saved" if self.shadow else "tokens-saved"] = chat.original_tokens - chat.tokens
        return body if self.shadow else rewritten.body
