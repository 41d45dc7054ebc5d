"""The one server that requests are passed to, and what of a request and a response crosses over."""

import re
from collections.abc import Iterable
from http import HTTPStatus

import aiohttp
from starlette.requests import Request
from starlette.types import Send
from yarl import URL

from submax.errors import InputError
from submax.server.replies import Refusal

RawHeaders = list[tuple[bytes, bytes]]

_OWN_PREFIX = b"x-submax-"
_PER_CONNECTION = frozenset(
    b"connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer "
    b"transfer-encoding upgrade".split()
)
_SET_ANEW = frozenset((b"host", b"content-length", b"expect"))
_VERSION = re.compile(r"^/v1[a-z0-9]*(?=/)")
_VERSIONED_BASE = re.compile(r"/v\d[a-z0-9]*(?:/(?:.*/)?(?:openai|openapi|compat))?$")
"""Such as `/v1`, `/api/v4` or `/v1beta/openai`. A gateway's `/v1/account/anthropic` is not one."""
_CONNECT_SECONDS = 30
_IDLE_SECONDS = 4
"""Below the five seconds after which many servers close an idle connection."""


class Upstream:
    def __init__(self, url: str) -> None:
        self._base = URL(url)

    async def __aenter__(self) -> None:
        # A relay: it sets no limit on an answer's time, keeps no cookies, and adds and decodes nothing.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            auto_decompress=False,
        )

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def relay(self, request: Request, body: bytes, extra: RawHeaders, send: Send) -> None:
        """Send the request on with `body`, and its answer back as it arrives, with `extra` headers."""
        headers = [
            (name.decode(), value.decode(errors="replace"))
            for name, value in _end_to_end(request.headers.raw)
            if name not in _SET_ANEW
        ]
        try:
            async with self._session.request(
                request.method, self._url(request), headers=headers, data=body or None, allow_redirects=False
            ) as answer:
                start = {"status": answer.status, "headers": _end_to_end(answer.raw_headers) + extra}
                await send({"type": "http.response.start", **start})
                async for chunk in answer.content.iter_any():
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
        except (aiohttp.ClientError, TimeoutError) as error:
            message = f"the upstream did not answer ({type(error).__name__}): check --upstream, or try again"
            raise Refusal(HTTPStatus.BAD_GATEWAY, "upstream", message) from error
        await send({"type": "http.response.body"})

    def _url(self, request: Request) -> URL:
        """The scheme, host and port are the upstream's own, whatever the request says."""
        prefix, path = self._base.raw_path.rstrip("/"), request.scope["raw_path"].decode()
        if not path.startswith("/") or ".." in request.scope["path"].replace("\\", "/").split("/"):
            raise InputError("give a path that starts with `/` and holds no `..`")
        if _VERSIONED_BASE.search(prefix):  # an upstream may be given as it was in `base_url`
            path = _VERSION.sub("", path)
        return URL.build(
            scheme=self._base.scheme,
            authority=self._base.raw_authority,
            path=prefix + path,
            query_string=request.scope["query_string"].decode(),
            encoded=True,
        )


def _end_to_end(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    """The headers that are meant for the far end: not those of this connection, and not submax's own."""
    pairs = [(name.lower(), value) for name, value in headers]
    listed = b",".join(value for name, value in pairs if name == b"connection").lower()
    local = _PER_CONNECTION.union(name.strip() for name in listed.split(b","))
    return [(name, value) for name, value in pairs if name not in local and not name.startswith(_OWN_PREFIX)]
