"""Who may call, how much the server takes on, and what it reveals."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading

import pytest
from chats import QUESTION, completions, prose
from wire import call, eventually, finish, metric, send

import submax
from submax.cli import main

TOKEN = "a-secret-of-some-length"
ROUTE = "/v1/chat/completions"
TEXT = {"text": "a"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "Submax.Internal:443", "Origin": "https://submax.internal:443"}, 200),
        ({"Origin": "https://app.example"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
    ids=str,
)
def test_hosts_and_origins_must_be_allowed(start, provider, headers, status):
    lists = {"allowed_hosts": ("submax.internal",), "allowed_origins": ("https://app.example",)}
    url = start(upstream=provider.url, **lists)
    assert [call(url, path, TEXT, headers).status for path in (ROUTE, "/v1/compress")] == [status] * 2
    assert len(provider.seen) == (status == 200)


def test_an_allowed_origin_passes_a_browsers_preflight(start):
    url = start(allowed_origins=("https://app.example",), token=TOKEN)
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-submax-token"}
    for origin, allowed in (("https://app.example", True), ("https://other.example", False)):
        reply = call(url, "/v1/compress", None, {"Origin": origin, **asked}, "OPTIONS")
        assert (reply.headers["access-control-allow-origin"] == origin) == allowed


def test_the_token_is_needed_and_never_forwarded(start, provider):
    url = start(upstream=provider.url, token=TOKEN)
    for headers in ({}, {"X-Submax-Token": "é"}, {"Authorization": f"Bearer {TOKEN}"}):
        assert {call(url, path, TEXT, headers).status for path in (ROUTE, "/v1/compress", "/")} == {401}
    assert [call(url, path).status for path in ("/metrics", "/v1/models", "/health")] == [401, 401, 200]
    assert not provider.seen
    assert call(url, ROUTE, TEXT, {"X-Submax-Token": TOKEN, "Authorization": "Bearer k"}).status == 200
    assert provider.seen[0].headers["authorization"] == "Bearer k"
    assert TOKEN not in repr(provider.seen)


@pytest.mark.parametrize("path", [ROUTE, "/v1/compress"])
def test_an_oversized_body_gets_413(start, provider, path):
    url = start(upstream=provider.url, most_body_bytes=1000)
    assert call(url, path, b"x" * 3_000_000).status == 413
    assert call(url, path, iter([b"x" * 600] * 2)).status == 413
    assert call(url, path, b"", {"Content-Length": str(10**12)}).status == 413
    assert not provider.seen
    assert call(url, path, b'{"text": ""}'.ljust(1000)).status == 200


@pytest.fixture
def slow():
    """A compressor that stops at the word `slow` until it is released."""
    entered, released = threading.Semaphore(0), threading.Event()

    def tokenizer(text):
        if text.startswith("slow"):
            entered.release()
            released.wait(60)
        return len(text) // 4

    yield submax.Compressor("fast", tokenizer), entered, released
    released.set()


def test_overload_is_refused_and_never_skips_compression(start, provider, slow):
    compressor, entered, released = slow
    url = start(compressor, upstream=provider.url, most_pending=1)
    chat = {"messages": completions("slow", ("fetch", {}, prose()))}
    first = send(url, ROUTE, chat)
    assert entered.acquire(timeout=20)
    refused = call(url, ROUTE, chat)
    assert (refused.status, refused.headers["retry-after"]) == (503, "1")
    assert metric(url, "submax_failures_total", reason="overloaded") == 1
    released.set()
    assert [finish(first).status, call(url, ROUTE, chat).status] == [200, 200]
    assert [b"Shortened" in seen.body for seen in provider.seen] == [True, True]


def test_bodies_in_memory_are_bounded_and_freed_when_their_clients_leave(start):
    url = start(most_body_bytes=1000)
    body = b'{"text": ""}'.ljust(900)
    unfinished = [send(url, "/v1/compress", b"x" * 999, {"Content-Length": "1000"}) for _ in range(8)]
    assert eventually(lambda: call(url, "/v1/compress", body).status == 503)
    for connection in unfinished:
        connection.close()
    assert eventually(lambda: call(url, "/v1/compress", body).status == 200)


def test_large_requests_hold_up_nothing_else(start, slow):
    compressor, entered, released = slow
    url = start(compressor)
    large = [send(url, "/v1/compress", {"text": "slow" * 300_000, "ratio": 1}) for _ in range(5)]
    assert entered.acquire(timeout=20)
    assert [call(url, "/health").status, call(url, "/v1/compress", TEXT).status] == [200, 200]
    released.set()
    assert [finish(connection).status for connection in large] == [200] * 5


def test_an_internal_error_reveals_no_prompt(start, capfd):
    url = start(submax.Compressor("fast", lambda text: {}[text]))
    reply = call(url, "/v1/compress", {"text": QUESTION})
    assert reply.status == 500
    assert QUESTION not in reply.body.decode() + capfd.readouterr().err


def test_the_command_serves_and_writes_nothing_of_a_request(provider, tmp_path):
    command = [sys.executable, "-m", "submax", "serve", "--port", "0", "--upstream", provider.url]
    environment = os.environ | {"SUBMAX_TOKEN": TOKEN, "TMPDIR": str(tmp_path)}
    options = ["--mode", "fast", "--threshold", "100", "--exempt", "a", "--drop-records"]
    with subprocess.Popen(
        command + options,
        cwd=tmp_path,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            messages = completions(QUESTION, ("a", {}, prose(50)), ("b", {}, prose(50)))
            for path in (f"{ROUTE}?key=sk-1", "/v1/compress"):
                call(url, path, {"model": "500", "messages": messages}, {"X-Submax-Token": TOKEN})
        finally:
            server.send_signal(signal.SIGINT)
        said = server.stdout.read()
    assert [provider.last["messages"][at] == messages[at] for at in (2, 4)] == [True, False]
    assert re.fullmatch(r"submax: proxy for .*\n", said)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("flags", "token", "named"),
    [
        ("--host 0.0.0.0", "", "SUBMAX_TOKEN"),
        ("--host ::", "", "SUBMAX_TOKEN"),
        ("--host=", "", "SUBMAX_TOKEN"),
        ("--host 0.0.0.0", "short", "16 or more"),
        ("--upstream api.example", "", "--upstream"),
        ("--upstream https://me:key@api.example", "", "password"),
        ("--shadow", "", "--upstream"),
        ("--allow-origin *", "", "--allow-origin"),
        ("--allow-host a.example:80", "", "--allow-host"),
        ("--ratio 0.2 --budget 9", "", "not both"),
        ("--max-pending 0", "", "--max-pending"),
        ("--port 70000", "", "port"),
        ("", "", "choose another"),
    ],
)
def test_unsafe_or_bad_settings_stop_the_start(flags, token, named, monkeypatch, capsys):
    monkeypatch.setenv("SUBMAX_TOKEN", token)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1]), *flags.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
