"""A provider and submax's server, both real servers on loopback, each on a thread of the test process."""

import asyncio
import gzip
import json
import threading
import time
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import pytest
import uvicorn
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

import submax
from submax.server.run import listen, web_server
from submax.server.settings import Settings

CALL = {"name": "fetch", "arguments": '{"page": "harbour"}'}


class Seen(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes


class Provider:
    """Answers as the three chat APIs do. A request's `model` names a way to misbehave."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.seen = []
        self.proceed, self.abandoned = threading.Event(), threading.Event()

    @property
    def last(self):
        return json.loads(self.seen[-1].body)

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        target = b"?".join(filter(None, (scope["raw_path"], scope["query_string"]))).decode()
        self.seen.append(Seen(request.method, target, dict(request.headers), await request.body()))
        try:
            asked = dict(self.last)
        except (ValueError, TypeError, RecursionError):
            asked = {}
        await (await self._answer(request, asked))(scope, receive, send)

    async def _answer(self, request, asked):
        route, model = request.url.path.rpartition("/")[2], asked.get("model")
        headers = {"x-ratelimit-remaining-tokens": "99", "set-cookie": "session=1", "retry-after": "7"}
        if isinstance(model, str) and model.isdigit():
            error = {"type": "error", "error": {"type": "upstream_error", "message": f"status {model}"}}
            return JSONResponse(error, int(model), headers | {"location": "/elsewhere"})
        if model == "silent":
            await request.receive()
            self.abandoned.set()
        if asked.get("stream"):
            return StreamingResponse(self._stream(route, model), media_type="text/event-stream")
        if route.endswith(":streamGenerateContent"):
            return Response('data: {"candidates": []}\n\n', media_type="text/event-stream")
        if "gzip" not in request.headers.get("accept-encoding", "") and "/model/" in request.url.path:
            return JSONResponse({})
        body = gzip.compress(json.dumps(_reply(route, asked)).encode())
        return Response(body, 200, headers | {"content-encoding": "gzip"}, "application/json")

    async def _stream(self, route, model):
        """The second event waits for `proceed`, so a relay that buffered would never deliver the first."""
        try:
            for word in ("Hello", " there"):
                event = _event(route, word)
                yield f"event: {event['type']}\n" if "type" in event else ""
                yield f"data: {json.dumps(event)}\n\n"
                while not self.proceed.is_set():
                    await asyncio.sleep(0.005)
                if model == "broken":
                    raise ConnectionError
        except asyncio.CancelledError:
            self.abandoned.set()
            raise


def _reply(route, asked):
    """A call if there are tools and none has been used, or else a greeting."""
    calls = "tools" in asked and len(asked.get("messages") or asked.get("input", ())) == 1
    if route == "completions":
        call = {"tool_calls": [{"id": "call_1", "type": "function", "function": CALL}]}
        return {"choices": [{"message": {"role": "assistant", **(call if calls else {"content": "Hello"})}}]}
    if route == "responses":
        greeting = {"type": "message", "content": [{"type": "output_text", "text": "Hello"}]}
        return {"output": [{"type": "function_call", "call_id": "call_1", **CALL} if calls else greeting]}
    if route == "messages":
        call = {"type": "tool_use", "id": "toolu_1", "name": "fetch", "input": json.loads(CALL["arguments"])}
        return {"role": "assistant", "content": [call if calls else {"type": "text", "text": "Hello"}]}
    if route == "chat":
        return {"message": {"role": "assistant", "content": "Hello"}}
    return {"object": "list", "data": [{"id": "a-model"}]}


def _event(route, word):
    return {
        "completions": {"choices": [{"delta": {"content": word}}]},
        "responses": {"type": "response.output_text.delta", "delta": word},
        "messages": {
            "type": "content_block_delta",
            "index": 0,
            "delta": {"type": "text_delta", "text": word},
        },
    }[route]


@contextmanager
def _running(server):
    with listen(Settings(port=0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        while not server.started and thread.is_alive():
            time.sleep(0.005)
        yield url
        server.should_exit = True
        thread.join(10)


@pytest.fixture(scope="session")
def _provider():
    app = Provider()
    config = uvicorn.Config(app, lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    with _running(uvicorn.Server(config)) as app.url:
        yield app


@pytest.fixture
def provider(_provider):
    _provider.reset()
    return _provider


@pytest.fixture(scope="session")
def compressor():
    compressor = submax.Compressor()
    compressor.warm_up()
    return compressor


@pytest.fixture
def start(compressor):
    """Starts a server with the given settings, and returns its URL."""
    with ExitStack() as servers:
        yield lambda compressor=compressor, **settings: servers.enter_context(
            _running(web_server(compressor, Settings(**settings)))
        )


@pytest.fixture(scope="session")
def url(compressor, _provider):
    """A proxy with the default settings."""
    with _running(web_server(compressor, Settings(upstream=_provider.url))) as url:
        yield url
