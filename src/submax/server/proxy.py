"""The proxy: compress the chat in a request, if it has one, and pass the request on."""

from dataclasses import dataclass
from functools import partial
from time import perf_counter

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from submax.chat.chats import ChatCompressor, ChatResult
from submax.errors import InputError
from submax.server.encodings import ENCODINGS, decoded
from submax.server.intake import Intake, while_connected
from submax.server.metrics import Metrics
from submax.server.rewrite import THINKING_BETA, Rewriter, Rewritten
from submax.server.routes import is_bedrock, routes_for
from submax.server.settings import Settings
from submax.server.upstream import Upstream

BYPASS_HEADER = "x-submax-bypass"


@dataclass(frozen=True)
class Proxy:
    upstream: Upstream
    chats: ChatCompressor
    intake: Intake
    metrics: Metrics
    settings: Settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        body = await self.intake.read(request)
        if request.headers.get("authorization", "").startswith("AWS4-"):
            raise InputError(
                "this request has an AWS signature, which no longer holds once a proxy has passed it on: "
                "use a Bedrock API key (AWS_BEARER_TOKEN_BEDROCK), or call submax.compress_messages yourself"
            )
        await while_connected(request, self._forward(request, body, send))

    async def _forward(self, request: Request, body: bytes, send: Send) -> None:
        rewriter = self._rewriter(request)
        counts = {"tokens-saved": 0} if rewriter.routes else {}
        if rewriter.routes and (rewriter.chats or rewriter.drop_thinking):
            start = perf_counter()
            rewritten = await self._rewrite(rewriter, body)
            if rewritten.chat:
                counts |= self._account(rewritten.chat, perf_counter() - start)
            if not self.settings.shadow:
                body = rewritten.body or body
                if rewritten.drops_thinking and not rewriter.betas_in_body:
                    request = _with_beta(request)
        headers = [(f"x-submax-{name}".encode(), b"%d" % count) for name, count in counts.items()]
        await self.upstream.relay(request, body, headers, send)

    def _rewriter(self, request: Request) -> Rewriter:
        bypass = request.headers.get(BYPASS_HEADER, "0").lower() not in ("0", "false")
        return Rewriter(
            chats=None if bypass else self.chats,
            routes=routes_for(request.scope["path"]) if request.method == "POST" else [],
            encoding=request.headers.get("content-encoding", "").lower(),
            drop_thinking=self.settings.drop_thinking,
            betas_in_body=is_bedrock(request.scope["path"]),
        )

    async def _rewrite(self, rewriter: Rewriter, body: bytes) -> Rewritten:
        plain: bytes | None = body
        if rewriter.encoding in ENCODINGS:
            decode = partial(decoded, encoding=rewriter.encoding, most=self.settings.most_body_bytes)
            plain = await self.intake.run(decode, body)
            self.intake.check_size(len(plain or b""))
        rewritten = await self.intake.run(rewriter, plain) if plain else None
        if rewritten is None:
            self.metrics.failed("unreadable_body")
        return rewritten or Rewritten()

    def _account(self, chat: ChatResult, seconds: float) -> dict[str, int]:
        """Record what was saved, and give it as the counts for the response's headers."""
        shadow = self.settings.shadow
        self.metrics.compressed("shadow" if shadow else "proxy", chat.original_tokens, chat.tokens, seconds)
        self.metrics.failed("block", len(chat.failures))
        counts = {
            "shadow-tokens-saved" if shadow else "tokens-saved": chat.original_tokens - chat.tokens,
            "failed-blocks": len(chat.failures),
        }
        remarks = {"least-window": chat.least_window, "unknown-messages": chat.unknown_messages}
        return counts | {name: count for name, count in remarks.items() if count}


def _with_beta(request: Request) -> Request:
    headers = request.headers.mutablecopy()
    betas = [beta.strip() for value in headers.getlist("anthropic-beta") for beta in value.split(",")]
    headers["anthropic-beta"] = ",".join(dict.fromkeys([*betas, THINKING_BETA]))
    return Request({**request.scope, "headers": headers.raw})
