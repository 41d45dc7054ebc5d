"""What crosses the proxy, byte by byte, and what happens when either side leaves."""

import gzip
import json
import socket
from http.client import IncompleteRead

import pytest
from chats import QUESTION, completions, prose
from promises import count
from wire import call, eventually, metric, send

import submax

ROUTE = "/v1/chat/completions"
BULK = prose(1000)
CHAT = {"model": "m", "messages": completions(QUESTION, ("fetch", {}, BULK))}


@pytest.mark.parametrize(
    "body",
    [
        b'{ "messages" :[{"role":"user","content":"caf\\u00e9 \\ud800"}],\n"n": 1.50 }',
        b'{"messages": 3}',
        b"[1]",
        b"not JSON \xff",
        b"[" * 100_000,
        gzip.compress(json.dumps(CHAT).encode()),
        json.dumps(CHAT)[:-1].encode() + b', "messages": []}',
    ],
    ids=["small", "odd field", "no object", "no JSON", "deep", "gzip", "a key twice"],
)
def test_an_unchanged_body_is_forwarded_byte_for_byte(url, provider, body):
    reply = call(url, ROUTE, body)
    assert provider.seen[0].body == body
    assert (reply.status, reply.headers["x-submax-tokens-saved"]) == (200, "0")


def test_in_a_changed_body_only_the_compressed_string_differs(url, provider):
    bulk = f'A "café" \ud800 sign. {BULK}'.replace("zeppelin", 'zeppelin "é\ud800"')
    messages = completions(QUESTION, ("fetch", {}, bulk), ("fetch", {}, bulk))
    body = f'{{"n" :1.50e3,"\\u00e9\\"":"\\/", "messages":\n{json.dumps(messages, indent=1)}}}'.encode()
    call(url, ROUTE, body)
    before, after = body.split(json.dumps(bulk).encode(), 1)
    assert provider.seen[0].body.startswith(before)
    assert provider.seen[0].body.endswith(after)
    assert provider.last["messages"] == submax.compress_messages(messages) != messages


def test_other_routes_and_their_headers_pass_through(url, provider):
    headers = {"Authorization": "Bearer k", "X-Custom": "1", "Connection": "X-Hop", "X-Hop": "1"}
    for _ in range(2):  # the cookie that the first answer sets must not come back
        reply = call(url, "/v1/files/a%2Fb?x=%20&x=2", CHAT, headers, "PUT")
    method, target, received, body = provider.seen[1]
    assert (method, target, body) == ("PUT", "/v1/files/a%2Fb?x=%20&x=2", json.dumps(CHAT).encode())
    assert received == {
        "host": provider.url.removeprefix("http://"),
        "accept-encoding": "identity",
        "content-length": str(len(body)),
        "authorization": "Bearer k",
        "x-custom": "1",
    }
    assert json.loads(gzip.decompress(reply.body))["object"] == "list"
    assert [len(reply.headers.get_all(name)) for name in ("set-cookie", "date", "server")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("base", "path", "target"),
    [
        ("/v1", "/v1/chat/completions", "/v1/chat/completions"),
        ("/v1/", "/chat/completions", "/v1/chat/completions"),
        ("/openai", "/v1/chat/completions?a=1", "/openai/v1/chat/completions?a=1"),
        ("/v1beta/openai/", "/v1/chat/completions", "/v1beta/openai/chat/completions"),
        ("/api/v4", "/v1/chat/completions", "/api/v4/chat/completions"),
        ("/v1/account/anthropic", "/v1/messages", "/v1/account/anthropic/v1/messages"),
    ],
)
def test_the_upstream_may_have_a_path(start, provider, base, path, target):
    call(start(upstream=provider.url + base), path, CHAT)
    assert provider.seen[0].target == target
    assert provider.last != CHAT


def test_requests_go_only_to_the_upstream(url, provider):
    assert call(url, ROUTE, {"model": "307"}).headers["location"] == "/elsewhere"
    assert len(provider.seen) == 1
    with socket.create_server(("127.0.0.1", 0)) as other:
        place = f"127.0.0.1:{other.getsockname()[1]}"
        assert call(url, f"//{place}/v1/models", headers={"X-Forwarded-Host": place}).status == 200
        for path in (f"http://{place}/v1/models", f"@{place}/", "/v1/../admin", "/v1/%2e%2e/admin"):
            assert call(url, path, headers={"Host": "localhost"}).status == 400
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert len(provider.seen) == 2


def test_a_header_bypasses_compression(url, provider):
    reply = call(url, ROUTE, CHAT, {"X-Submax-Bypass": "1"})
    assert provider.seen[0].body == json.dumps(CHAT).encode()
    assert "x-submax-bypass" not in provider.seen[0].headers
    assert reply.headers["x-submax-tokens-saved"] == "0"


def test_shadow_forwards_the_original_and_reports_the_saving(start, url, provider):
    saved = call(url, ROUTE, CHAT).headers["x-submax-tokens-saved"]
    shadow = start(upstream=provider.url, shadow=True)
    headers = call(shadow, ROUTE, CHAT).headers
    assert provider.seen[1].body == json.dumps(CHAT).encode()
    assert (headers["x-submax-tokens-saved"], headers["x-submax-shadow-tokens-saved"]) == ("0", saved)
    tokens = count(QUESTION) + count("{}") + count(BULK) + 3 * 4
    assert metric(shadow, "submax_tokens_in_total", route="shadow") == tokens
    assert metric(shadow, "submax_tokens_out_total", route="shadow") == tokens - int(saved) < tokens


def test_a_block_that_fails_goes_on_whole_and_is_counted(start, provider):
    url = start(
        submax.Compressor("fast", lambda text: len(text) // ("poison" not in text)), upstream=provider.url
    )
    messages = completions(QUESTION, ("a", {}, f"poison {BULK}"), ("b", {}, BULK))
    reply = call(url, ROUTE, {"messages": messages})
    assert [provider.last["messages"][at] == messages[at] for at in (2, 4)] == [True, False]
    assert reply.headers["x-submax-failed-blocks"] == "1"
    assert metric(url, "submax_failures_total", reason="block") == 1


@pytest.mark.parametrize("asked", [{"model": "silent"}, {"stream": True}], ids=["waiting", "streaming"])
def test_a_client_that_leaves_cancels_the_upstream_call(url, provider, asked):
    connection = send(url, ROUTE, CHAT | asked)
    assert eventually(lambda: provider.seen)
    if "stream" in asked:
        assert connection.sock.recv(12) == b"HTTP/1.1 200"
    assert not provider.abandoned.is_set()
    connection.close()
    assert provider.abandoned.wait(20)


def test_a_stream_that_breaks_upstream_does_not_look_complete(url, provider):
    response = send(url, ROUTE, {"model": "broken", "stream": True}).getresponse()
    assert b"Hello" in response.readline()
    provider.proceed.set()
    with pytest.raises(IncompleteRead):
        response.read()


def test_an_upstream_that_is_down_gives_502(start):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = start(upstream=f"http://127.0.0.1:{closed.getsockname()[1]}")
        reply = call(url, ROUTE, CHAT)
    assert (reply.status, reply.json()["error"]["type"]) == (502, "upstream")
    assert metric(url, "submax_failures_total", reason="upstream") == 1
