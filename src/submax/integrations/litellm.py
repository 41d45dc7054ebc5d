"""LiteLLM: a hook for its proxy."""

import asyncio
from typing import Any, Unpack

from submax.chat.messages import ChatOptions, chat_compressor, compress_chat, warn_of
from submax.chat.request import chat_field
from submax.errors import needs_extra

with needs_extra("litellm"):
    from litellm.integrations.custom_logger import CustomLogger

_CHAT_CALLS = (
    "completion",
    "acompletion",
    "anthropic_messages",
    "responses",
    "aresponses",
    "acompact_responses",
)


class SubmaxHook(CustomLogger):
    """Applies `compress_chat` to each request. The model loads now, so a proxy without it does not start."""

    def __init__(self, **options: Unpack[ChatOptions]) -> None:
        super().__init__()
        self._options = options
        chat_compressor(**options).compressor.warm_up()

    async def async_pre_call_hook(
        self, user_api_key_dict: object, cache: object, data: dict[str, Any], call_type: str
    ) -> dict[str, Any]:
        if call_type in _CHAT_CALLS and (field := chat_field(data)):
            data[field] = await asyncio.to_thread(self._compressed, data)
        return data

    def _compressed(self, request: dict[str, Any]) -> object:
        result = compress_chat(request, **self._options)
        warn_of(result)
        return result.messages
