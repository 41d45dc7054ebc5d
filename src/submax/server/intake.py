"""The limits on what the server takes on, and the threads that keep compression off the event loop."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

from submax.server.replies import Refusal
from submax.server.settings import MEGABYTE, Settings

T = TypeVar("T")

_LARGE_BYTES = MEGABYTE
"""Larger bodies take turns on a thread of their own: small ones never wait, and memory is bounded."""
_MOST_THREADS = 4
"""Kernels release the GIL but the code between them does not, so more threads only contend for it."""
_FULL_BODIES = 8
"""The bodies that are being read or are waiting take at most this many times the limit for one."""


class Intake:
    """Work is done or refused, never skipped. Only the event loop calls this, so it needs no lock."""

    def __init__(self, settings: Settings) -> None:
        self._most_bytes, self._most_pending = settings.most_body_bytes, settings.most_pending
        self._bytes = self._pending = 0
        self._small = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "submax")
        self._large = ThreadPoolExecutor(1, "submax-large")

    async def read(self, request: Request) -> bytes:
        self.check_size(int(request.headers.get("content-length", 0)))
        chunks, size = [], 0
        try:
            async for chunk in request.stream():
                chunks.append(chunk)
                size += len(chunk)
                self._bytes += len(chunk)
                self.check_size(size)
                if self._bytes > _FULL_BODIES * self._most_bytes:
                    raise _overloaded()
        finally:
            self._bytes -= size
        return b"".join(chunks)

    async def run(self, work: Callable[[bytes], T], body: bytes) -> T:
        if self._pending >= self._most_pending:
            raise _overloaded()
        self._pending += 1
        self._bytes += len(body)
        try:
            threads = self._large if len(body) > _LARGE_BYTES else self._small
            return await asyncio.wrap_future(threads.submit(work, body))
        finally:
            self._pending -= 1
            self._bytes -= len(body)

    def close(self) -> None:
        for threads in (self._small, self._large):
            threads.shutdown(wait=False, cancel_futures=True)

    def check_size(self, size: int) -> None:
        if size > self._most_bytes:
            raise Refusal(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                "too_large",
                f"the body is over {self._most_bytes:,} bytes: send less, or raise --max-body-mb",
            )


async def while_connected(request: Request, work: Awaitable[T]) -> T:
    """Await `work`, and cancel it if the client leaves. The request's body must have been read."""
    task, disconnect = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait((task, disconnect), return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
        disconnect.cancel()


def _overloaded() -> Refusal:
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "overloaded", "too many requests are waiting: try again")
