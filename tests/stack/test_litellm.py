"""The hook in a real LiteLLM proxy, between the providers' own clients and an upstream on loopback."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import anthropic
import openai
import pytest
from chats import completions, reads

import submax

QUESTION = "What does a return ticket on the ferry cost?"
KEY = "sk-made-up-for-this-test-0123456789"
REPLIES = {
    "/v1/chat/completions": {
        "choices": [
            {"index": 0, "message": {"role": "assistant", "content": "£18."}, "finish_reason": "stop"}
        ]
    },
    "/v1/responses": {"created_at": 0, "object": "response", "status": "completed", "output": []},
    "/v1/messages": {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": "£18."}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    },
}


class Upstream(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps({"id": "reply", "model": "any", **REPLIES[self.path]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def upstream():
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def proxy(upstream, tmp_path_factory):
    """Started from the two files in the manual."""
    folder = tmp_path_factory.mktemp("litellm")
    manual = (Path(__file__).parents[2] / "docs" / "integrations.md").read_text("utf-8")
    files = dict(re.findall(r"^```\w+\n# (submax_hook.py|config.yaml)\n(.*?)^```", manual, re.M | re.S))
    base = f"http://127.0.0.1:{upstream.server_port}"
    models = [
        {"model_name": name, "litellm_params": {"model": model, "api_base": url, "api_key": "none"}}
        for name, model, url in (
            ("gpt", "openai/gpt-4o", f"{base}/v1"),
            ("claude", "anthropic/claude-sonnet-4-5", base),
        )
    ]
    files["config.yaml"] += f"model_list: {json.dumps(models)}\ngeneral_settings: {{master_key: {KEY}}}\n"
    for name, text in files.items():
        (folder / name).write_text(text)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("litellm"), "--config", "config.yaml", "--host", "127.0.0.1"]
    log = folder / "log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, "--port", str(port)], cwd=folder, stdout=output, stderr=output
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while "Uvicorn running" not in log.read_text():
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="module")
def bulk(handbook):
    return "\n\n".join(f"Edition {n}\n{handbook}" for n in range(5))


def shortened(chat):
    expected = submax.compress_messages(chat, ratio=0.3)
    assert len(json.dumps(expected)) < 0.7 * len(json.dumps(chat))
    return expected


def test_openai_chat_completions(proxy, upstream, bulk):
    function = {"name": "guide", "arguments": '{"topic": "ferry"}'}
    chat = [
        {"role": "user", "content": QUESTION},
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [{"id": "c1", "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": "c1", "content": bulk},
    ]
    with openai.OpenAI(base_url=f"{proxy}/v1", api_key=KEY, max_retries=0) as client:
        assert client.chat.completions.create(model="gpt", messages=chat).choices[0].message.content == "£18."
    assert upstream.received["messages"] == shortened(chat)


def test_openai_responses(proxy, upstream, bulk):
    chat = [{"role": "user", "content": f"<document>{bulk}</document>\n{QUESTION}"}]
    with openai.OpenAI(base_url=f"{proxy}/v1", api_key=KEY, max_retries=0) as client:
        client.responses.create(model="gpt", input=chat)
        assert upstream.received["input"] == shortened(chat)
        client.responses.create(model="gpt", input=chat[0]["content"])
        assert upstream.received["input"] == shortened(chat)[0]["content"]


def test_anthropic_messages(proxy, upstream, bulk):
    chat = [
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "guide", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": bulk}]},
    ]
    with anthropic.Anthropic(base_url=proxy, api_key=KEY, max_retries=0) as client:
        assert client.messages.create(model="claude", max_tokens=9, messages=chat).content[0].text == "£18."
    assert upstream.received["messages"] == shortened(chat)


def test_the_hook_fits_a_window_and_mentions_a_tool_that_the_client_offers():
    from submax.integrations.litellm import SubmaxHook

    hook = SubmaxHook(dedupe=True, window=3000)
    request = {"messages": completions(QUESTION, *reads(8)), "tools": [submax.expand_tool()]}
    data = asyncio.run(hook.async_pre_call_hook(None, None, dict(request), "acompletion"))
    assert submax.compress_chat(data).original_tokens <= 3000
    assert "submax_expand id" in data["messages"][2]["content"]
