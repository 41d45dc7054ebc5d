"""The real `openai` client, against a chat endpoint on loopback."""

import json
import re
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def completion(content, reason="stop"):
    return 200, {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": reason}]}


def find_river(prompt):
    found = re.search(r"The river (\w+)", prompt)
    return completion(found[1] if found else "unknown")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(body | {"key": self.headers["Authorization"], "path": self.path})
        self.server.headers = str(self.headers)
        status, reply = self.server.respond(body["messages"][0]["content"])
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "SUBMAX_READER_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.respond, server.url = [], find_river, f"http://127.0.0.1:{server.server_port}/v1"
        server.flags = ["--reader", "toy", "--endpoint", server.url, "--ratios", "0.2", "--json"]
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_replies_are_graded_beside_the_uncompressed_prompt(evaluate, towns, server):
    server.respond = lambda prompt: (
        completion("lost") if "Nile" in prompt and len(prompt) > 800 else find_river(prompt)
    )
    outcome = evaluate(towns, *server.flags, "--request", '{"seed": 7}')
    assert outcome.status == 0
    assert [outcome.scores[ratio]["exact"]["mean"] for ratio in (1, 0.2)] == [75, 100]
    assert outcome.scores[0.2]["f1_change"]["mean"] == 25
    sent = {(call["path"], call["model"], call["temperature"], call["seed"]) for call in server.calls}
    assert sent == {("/v1/chat/completions", "toy", 0, 7)}


@pytest.mark.parametrize(
    "failure",
    [
        (400, {"error": {"message": "too long"}}),
        (500, {}),
        (200, {}),
        (200, "<html>"),
        completion(None, "length"),
        completion("The river that flows through", "length"),
    ],
)
def test_a_failed_call_is_reported_not_scored_and_asked_again(evaluate, towns, server, failure):
    server.respond = lambda prompt: failure if "Tiber" in prompt else find_river(prompt)
    outcome = evaluate(towns, *server.flags)
    assert outcome.status == 1
    assert "2 failed, first row Rome" in outcome.err
    assert (outcome.scores[0.2]["f1"]["mean"], outcome.scores[0.2]["f1"]["rows"]) == (100, 3)

    server.respond, server.calls = find_river, []
    outcome = evaluate(towns, *server.flags)
    assert (outcome.status, outcome.scores[0.2]["f1"]["rows"], len(server.calls)) == (0, 4, 2)
    assert "reused 6 replies" in outcome.err


def test_a_killed_run_resumes(evaluate, towns, server, tmp_path):
    def kill_at_fourth(prompt):
        if len(server.calls) == 4:
            process.send_signal(signal.SIGKILL)
        return find_river(prompt)

    server.respond, server.handle_error = kill_at_fourth, lambda *_: None
    command = [sys.executable, "-m", "submax", "eval", "-", "--mode", "fast", "--cache", tmp_path / "cache"]
    process = subprocess.Popen([*command, *server.flags, "--concurrency", "1"], stdin=subprocess.PIPE)
    process.communicate(json.dumps(towns).encode())
    assert process.returncode == -signal.SIGKILL
    assert evaluate(towns, *server.flags).scores[0.2]["f1"]["mean"] == 100
    assert len(server.calls) == 8 + 1


@pytest.mark.parametrize(
    "change", [["--reader", "other"], ["--request", '{"seed": 1}'], ["--prompt", "{context}"]]
)
def test_other_settings_get_replies_of_their_own(evaluate, towns, server, change):
    evaluate(towns, *server.flags)
    evaluate(towns, *server.flags, *change)
    assert len(server.calls) == 16


@pytest.mark.parametrize(("status", "advice"), [(401, "SUBMAX_READER_KEY"), (404, "the model's name")])
def test_a_wrong_set_up_stops_the_run_at_once(evaluate, towns, server, status, advice):
    server.respond = lambda _: (status, {})
    outcome = evaluate(towns, *server.flags, "--concurrency", "1")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert advice in outcome.err
    assert len(server.calls) < 8


def test_openais_key_goes_only_to_openais_address(evaluate, towns, server, monkeypatch):
    def key(model):
        evaluate(towns[:1], *server.flags, "--reader", model)
        return server.calls[-1]["key"]

    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    assert key("first") == "Bearer none"
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert key("second") == "Bearer for-openai"
    monkeypatch.setenv("SUBMAX_READER_KEY", "for-the-reader")
    assert key("third") == "Bearer for-the-reader"


@pytest.mark.parametrize("custom", ["api-key: secret-key", "authorization: Bearer secret-key"])
def test_so_do_its_other_headers(evaluate, towns, server, monkeypatch, custom):
    secrets = {
        "OPENAI_CUSTOM_HEADERS": custom,
        "OPENAI_ORG_ID": "secret-org",
        "OPENAI_PROJECT_ID": "secret-id",
    }
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    assert evaluate(towns[:1], *server.flags).status == 0
    assert "secret" not in server.headers
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    evaluate(towns[:1], *server.flags, "--reader", "other")
    assert all(f"secret-{part}" in server.headers for part in ("key", "org", "id"))


def test_a_model_that_refuses_a_temperature_is_asked_without_one(evaluate, towns, server):
    refusal = 400, {"error": {"message": "Unsupported value: 'temperature' does not support 0"}}
    server.respond = lambda prompt: refusal if "temperature" in server.calls[-1] else find_river(prompt)
    outcome = evaluate(towns, *server.flags, "--concurrency", "1")
    assert (outcome.status, outcome.scores[0.2]["f1"]["mean"], len(server.calls)) == (0, 100, 8 + 1)
    assert outcome.err.count("refuses a temperature") == 1
    chosen = evaluate(towns, *server.flags, "--concurrency", "1", "--request", '{"temperature": 0.5}')
    assert chosen.status == 1
    assert "does not support" in chosen.err


@pytest.mark.parametrize(
    ("task", "asked"),
    [("lcc_e", "next line"), ("passage_count", "How many"), ("new", "what the text"), ("vcsum", "Summarize")],
)
def test_a_longbench_row_with_no_input_is_asked_its_task(evaluate, server, task, asked):
    evaluate([{"input": "", "context": "x = 1\n" * 99, "answers": ["7"], "dataset": task}], *server.flags)
    assert [asked in call["messages"][0]["content"] for call in server.calls] == [True, True]


def test_fields_in_a_rows_text_stay_text(evaluate, server):
    row = {"context": "Use {query} and \\1. " * 9, "query": "{context}?", "answers": "x"}
    evaluate([row], *server.flags, "--ratios", "1", "--prompt", '{"a": 1} {context}|{query}')
    assert [call["messages"][0]["content"] for call in server.calls] == [
        f'{{"a": 1}} {row["context"]}|{{context}}?'
    ]


def test_without_references_replies_are_compared_with_the_uncompressed_one(evaluate, towns, server):
    server.respond = lambda prompt: completion("red green blue grey" if len(prompt) > 800 else "red green")
    outcome = evaluate([{"documents": row["documents"]} for row in towns[:1]], *server.flags)
    assert [round(outcome.scores[ratio]["rouge1"]["mean"]) for ratio in (1, 0.2)] == [100, 67]
    assert "f1" not in outcome.scores[0.2]
