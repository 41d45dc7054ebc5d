"""What every request passes first: who may call, and what a failure may reveal."""

import hmac
import logging
import traceback
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from submax.errors import InputError
from submax.server.metrics import Metrics
from submax.server.replies import Refusal
from submax.server.settings import Settings

TOKEN_HEADER = "x-submax-token"
_OPEN_PATHS = ("/", "/health", "/openapi.json")
"""These say nothing of any request, so they need no token."""

_log = logging.getLogger("submax")


class Guard:
    """Plain ASGI middleware: Starlette's `BaseHTTPMiddleware` would hide a client's disconnect."""

    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app, self._settings, self._metrics = app, settings, metrics
        self._hosts = {"localhost", "127.0.0.1", "::1", settings.host, *settings.allowed_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def noting(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            self._admit(scope)
            await self._app(scope, receive, noting)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = _as_refusal(error)
            self._metrics.failed(refusal.reason)
            if not started:  # otherwise the connection drops, so a part never passes for the whole
                await refusal.reply()(scope, receive, send)

    def _admit(self, scope: Scope) -> None:
        headers, token = Headers(scope=scope), self._settings.token
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # The address that was connected to is allowed, as no other site can be served from it.
        if (name := _without_port(host)) not in self._hosts and name != scope["server"][0]:
            raise Refusal(HTTPStatus.FORBIDDEN, "forbidden", "this Host is not allowed: see --allow-host")
        if origin not in (None, f"http://{host}", f"https://{host}", *self._settings.allowed_origins):
            raise Refusal(HTTPStatus.FORBIDDEN, "forbidden", "this Origin is not allowed: see --allow-origin")
        if token and not (scope["method"] in ("GET", "HEAD") and scope["path"] in _OPEN_PATHS):
            given = headers.get(TOKEN_HEADER, "")
            if not hmac.compare_digest(given.encode(), token.encode()):
                raise Refusal(
                    HTTPStatus.UNAUTHORIZED, "unauthorized", "send the access token in X-Submax-Token"
                )


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return (name if colon and port.isdigit() else host).removeprefix("[").removesuffix("]")


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Refusal(HTTPStatus.BAD_REQUEST, "invalid_request", str(error))
    # An error's message can quote a prompt or a key, so only its type and place are logged.
    _log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "internal", "an internal error: see the server's log")
