"""A reader behind an OpenAI-compatible chat endpoint."""

import os
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from submax.errors import InputError, ModelError, needs_extra
from submax.evaluation.readers import CallError

with needs_extra("eval"):
    import openai

_KEY = "SUBMAX_READER_KEY"
_TIMEOUT = 300
_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/\S*)?", re.IGNORECASE)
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
        self._client = openai.OpenAI(base_url=url, api_key=_key(url), timeout=_TIMEOUT)
        self._has_replied = False
        self.identity: object = [url.rstrip("/"), model, sorted(self._request.items())]
        self.concurrency = concurrency

    def reply(self, prompt: str) -> str:
        try:
            completion = self._client.chat.completions.create(
                model=self._model, messages=[{"role": "user", "content": prompt}], extra_body=self._request
            )
            content, reason = completion.choices[0].message.content, completion.choices[0].finish_reason
        except openai.OpenAIError as error:
            raise self._explain(error) from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:  # the client checks no body
            raise CallError("the endpoint's response is not a chat completion") from error
        self._has_replied = True
        if not isinstance(content, str) or not content.strip() or reason == "content_filter":
            raise CallError(f"the endpoint gave no reply (finish_reason: {reason})")
        return content

    def _explain(self, error: openai.OpenAIError) -> ModelError:
        """Until one call has worked, a fault in the set-up stops the run."""
        advice = _ADVICE.get(getattr(error, "status_code", 0))
        if type(error) is openai.APIConnectionError:
            advice = "check the URL, and that the server is running"
        reason = " ".join(str(error).split())[:200]
        if advice and not self._has_replied:
            return ModelError(f"the endpoint failed ({reason}): {advice}")
        return CallError(reason)


def _key(url: str) -> str:
    """OpenAI's key goes only where OpenAI's own client would send it."""
    home = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com"
    shared = os.environ.get("OPENAI_API_KEY") if urlsplit(url)[:2] == urlsplit(home)[:2] else None
    return os.environ.get(_KEY) or shared or "none"
