"""A reader behind an OpenAI-compatible chat endpoint."""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from submax.errors import InputError, ModelError, needs_extra
from submax.evaluation.readers import CallError
from submax.support.progress import say

with needs_extra("eval"):
    import openai
    from openai.types.chat import ChatCompletion

_KEY = "SUBMAX_READER_KEY"
_TIMEOUT = 300
_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/\S*)?", re.IGNORECASE)
_OF_HTTP = {"accept", "accept-encoding", "connection", "content-length", "content-type", "host"}
_ADVICE = {
    401: f"put its API key in {_KEY}",
    404: "check the model's name, and that the URL ends as the server expects, usually in /v1",
}


class EndpointReader:
    """`request` adds fields to each call's body. The client retries rate limits and server errors."""

    def __init__(self, model: str, url: str, request: Mapping[str, object], concurrency: int) -> None:
        if not _URL.fullmatch(url):
            raise InputError(f"the endpoint {url!r} is not a URL: give one such as http://localhost:8000/v1")
        self._model, self._request = model, {"temperature": 0, **request}
        self._client = _client(url)
        self._has_replied, self._chose_temperature = False, "temperature" in request
        self.identity: object = [url.rstrip("/"), model, sorted(self._request.items())]
        self.concurrency = concurrency

    def reply(self, prompt: str) -> str:
        try:
            completion = self._complete(prompt)
            content, reason = completion.choices[0].message.content, completion.choices[0].finish_reason
        except openai.OpenAIError as error:
            raise self._explain(error) from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:  # the client checks no body
            raise CallError("the endpoint's response is not a chat completion") from error
        self._has_replied = True
        if reason == "length":
            raise CallError("""its reply was cut off: allow more, as with --request '{"max_tokens": 4096}'""")
        if not isinstance(content, str) or not content.strip() or reason == "content_filter":
            raise CallError(f"the endpoint gave no reply (finish_reason: {reason})")
        return content

    def _complete(self, prompt: str) -> ChatCompletion:
        """Reasoning models refuse a temperature. If it was only our default, they are asked without it."""
        request = self._request.copy()
        try:
            return self._client.chat.completions.create(
                model=self._model, messages=[{"role": "user", "content": prompt}], extra_body=request
            )
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if self._chose_temperature or "temperature" not in request or "temperature" not in str(error):
                raise
        if self._request.pop("temperature", None) is not None:
            say(f"{self._model} refuses a temperature of 0, so it uses its own, and its replies may vary")
        return self._complete(prompt)

    def _explain(self, error: openai.OpenAIError) -> ModelError:
        """Until one call has worked, a fault in the set-up stops the run."""
        advice = _ADVICE.get(getattr(error, "status_code", 0))
        if type(error) is openai.APIConnectionError:
            advice = "check the URL, and that the server is running"
        reason = " ".join(str(error).split())[:200]
        if advice and not self._has_replied:
            return ModelError(f"the endpoint failed ({reason}): {advice}")
        return CallError(reason)


def _client(url: str) -> openai.OpenAI:
    """OpenAI's key, organisation, project and custom headers go only where its own client would send them."""
    home, key = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com", os.environ.get(_KEY)
    if urlsplit(url)[:2] == urlsplit(home)[:2]:
        key = key or os.environ.get("OPENAI_API_KEY") or "none"
        return openai.OpenAI(base_url=url, api_key=key, timeout=_TIMEOUT)
    own = {"Authorization": f"Bearer {key or 'none'}", "User-Agent": "submax"}
    allowed = _OF_HTTP | {name.lower() for name in own}

    def withhold(request: Any) -> None:
        for name in set(request.headers) - allowed:
            del request.headers[name]

    transport = openai.DefaultHttpxClient(event_hooks={"request": [withhold]})
    return openai.OpenAI(
        base_url=url, api_key=key or "none", timeout=_TIMEOUT, default_headers=own, http_client=transport
    )
