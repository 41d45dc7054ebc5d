"""LiteLLM: a hook for its proxy."""

import asyncio
from typing import Any, Unpack

from submax import Compressor, compress_messages
from submax.errors import needs_extra
from submax.integrations.chats import ChatOptions, checked

with needs_extra("litellm"):
    from litellm.integrations.custom_logger import CustomLogger

_CHAT_KEYS = {
    "completion": "messages",
    "acompletion": "messages",
    "anthropic_messages": "messages",
    "responses": "input",
    "aresponses": "input",
}
"""Where each kind of call holds its chat."""


class SubmaxHook(CustomLogger):
    """Applies `compress_messages` to each chat. The model loads now, so a proxy without it does not start."""

    def __init__(self, **options: Unpack[ChatOptions]) -> None:
        super().__init__()
        self._options = checked(options)
        compressor = options.get("compressor", "balanced")
        (compressor if isinstance(compressor, Compressor) else Compressor(compressor)).warm_up()

    async def async_pre_call_hook(
        self, user_api_key_dict: object, cache: object, data: dict[str, Any], call_type: str
    ) -> dict[str, Any]:
        key = _CHAT_KEYS.get(call_type, "")
        if isinstance(chat := data.get(key), list):
            data[key] = await self._compressed(chat)
        elif key == "input" and isinstance(chat, str):  # short for one message from the user
            data[key] = (await self._compressed([{"role": "user", "content": chat}]))[0]["content"]
        return data

    async def _compressed(self, chat: list[Any]) -> list[Any]:
        return await asyncio.to_thread(lambda: compress_messages(chat, **self._options))
