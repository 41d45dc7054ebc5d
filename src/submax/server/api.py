"""`POST /v1/compress`."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from submax.chat.chats import ChatCompressor
from submax.report.html import view
from submax.server.intake import Intake, while_connected
from submax.server.metrics import Metrics
from submax.server.replies import json_reply
from submax.server.schema import DocumentsRequest, MessagesRequest, TextRequest, parse


@dataclass(frozen=True)
class Api:
    chats: ChatCompressor
    intake: Intake
    metrics: Metrics

    async def compress(self, request: Request) -> Response:
        body = await self.intake.read(request)
        start = perf_counter()
        response, original_tokens, tokens = await while_connected(
            request, self.intake.run(self._answer, body)
        )
        self.metrics.compressed("compress", original_tokens, tokens, perf_counter() - start)
        return response

    def _answer(self, body: bytes) -> tuple[Response, int, int]:
        asked = parse(body)
        data = self._messages(asked) if isinstance(asked, MessagesRequest) else self._context(asked)
        return json_reply(data), data["original_tokens"], data["tokens"]

    def _context(self, asked: TextRequest | DocumentsRequest) -> dict[str, Any]:
        context = (
            [asked.text]
            if isinstance(asked, TextRequest)
            else [document if isinstance(document, str) else vars(document) for document in asked.documents]
        )
        result = self.chats.compressor.compress(
            context, asked.query, ratio=asked.ratio, budget=asked.budget, keep=asked.keep, kind=asked.kind
        )
        return result.to_dict(asked.explain) | ({"html": view(result)} if asked.html else {})

    def _messages(self, asked: MessagesRequest) -> dict[str, Any]:
        options = asked.model_dump(exclude={"messages", "tools"}, exclude_none=True)
        if "ratio" in options or "budget" in options:  # either stands in for the server's choice of both
            options = {"ratio": None, "budget": None} | options
        chats = replace(self.chats, policy=replace(self.chats.policy, **options))
        chat = chats.compress({"messages": asked.messages, "tools": asked.tools})
        self.metrics.failed("block", len(chat.failures))
        return {
            "messages": chat.messages,
            "tokens": chat.tokens,
            "original_tokens": chat.original_tokens,
            "failed_blocks": len(chat.failures),
            "least_window": chat.least_window,
            "unknown_messages": chat.unknown_messages,
        }
