"""LangChain: a compressor for retrieved documents, and middleware for agents."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from operator import attrgetter
from typing import Any, Unpack

from submax import compress_messages
from submax.errors import needs_extra
from submax.integrations.chats import ChatOptions, checked
from submax.integrations.documents import DocumentAdapter, Metadata

with needs_extra("langchain"):
    from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, Document
    from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage


class SubmaxCompressor(DocumentAdapter, BaseDocumentCompressor):
    """Keeps what bears on the query, within one budget for all the documents."""

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        return self._survivors(documents, query, attrgetter("page_content", "metadata"), _copy)


def _copy(document: Document, text: str, metadata: Metadata) -> Document:
    return document.model_copy(update={"page_content": text, "metadata": metadata})


class SubmaxMiddleware(AgentMiddleware):
    """Applies `compress_messages` to what the model is sent. The agent's state keeps the originals."""

    def __init__(self, **options: Unpack[ChatOptions]) -> None:
        super().__init__()
        self._options = checked(options)

    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]
    ) -> ModelResponse:
        return handler(self._compressed(request))

    async def awrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], Awaitable[ModelResponse]]
    ) -> ModelResponse:
        return await handler(await asyncio.to_thread(self._compressed, request))

    def _compressed(self, request: ModelRequest) -> ModelRequest:
        chat = compress_messages(map(_as_openai, request.messages), **self._options)
        return request.override(messages=list(map(_with_content, request.messages, chat)))


def _as_openai(message: AnyMessage) -> dict[str, Any]:
    """LangChain's own conversion may split a message or refuse a block, and could not be undone."""
    if isinstance(message, AIMessage):
        calls = [
            {"id": call["id"], "function": {"name": call["name"], "arguments": call["args"]}}
            for call in message.tool_calls
        ]
        return {"role": "assistant", "tool_calls": calls}
    content = message.content
    if isinstance(content, list):
        content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in content]
    if isinstance(message, ToolMessage):
        return {"role": "tool", "tool_call_id": message.tool_call_id, "content": content}
    return {"role": "user", "content": content} if isinstance(message, HumanMessage) else {}


def _with_content(message: AnyMessage, compressed: dict[str, Any]) -> AnyMessage:
    if "content" not in compressed:
        return message
    content = compressed["content"]
    if isinstance(content, list):
        pairs = zip(message.content, content, strict=True)
        content = [new["text"] if isinstance(old, str) else new for old, new in pairs]
    return message.model_copy(update={"content": content})
