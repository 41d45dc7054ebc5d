"""More providers and routes, each through its own client, and what the proxy does for long runs."""

import base64
import gzip
import json

import anthropic
import boto3
import chats
import ollama
import openai
import pytest
import trustme
import zstandard
from botocore.exceptions import ClientError
from chats import NEEDLE, QUESTION, prose, reads
from google import genai
from wire import call

import submax
from submax.chat.policy import Policy

BULK = prose(400)
FETCH = ("fetch", {"page": "harbour"}, BULK)
SHORT = chats.result_of(submax.compress_messages(chats.completions(QUESTION, FETCH))[-1])
BETA = "thinking-binding-controls-2026-08-01"


def assert_all_compressed(provider, *ends):
    assert [
        seen.target.partition("?")[0].endswith(end) for seen, end in zip(provider.seen, ends, strict=True)
    ] == [True] * len(ends)
    for seen in provider.seen:
        assert json.dumps(SHORT, ensure_ascii=False).encode() in seen.body


@pytest.mark.parametrize("vertex", [False, True])
def test_gemini(url, provider, vertex):
    asked = {"model": "m", "contents": chats.gemini(QUESTION, FETCH)}
    with genai.Client(vertexai=vertex, api_key="none", http_options={"base_url": url}) as client:
        client.models.generate_content(**asked, config={"tools": [submax.expand_tool("gemini")]})
        assert b"submax_expand id" in provider.seen.pop().body
        client.models.generate_content(**asked)
        list(client.models.generate_content_stream(**asked))
        client.models.count_tokens(**asked)
    call(url, "/v1beta/models/m:countTokens", {"generateContentRequest": asked})
    assert_all_compressed(provider, ":generateContent", ":streamGenerateContent", *[":countTokens"] * 2)


def test_ollama(url, provider):
    reply = ollama.Client(url).chat("m", chats.ollama(QUESTION, FETCH))
    assert reply.message.content == "Hello"
    assert_all_compressed(provider, "/api/chat")


def bedrock_client(url, **options):
    return boto3.Session().client("bedrock-runtime", "us-east-1", endpoint_url=url, **options)


@pytest.fixture
def _no_aws_account(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "none")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "none")
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK", raising=False)


@pytest.mark.usefixtures("_no_aws_account")
def test_bedrock_with_an_api_key(start, provider, monkeypatch, tmp_path):
    """boto3 sends an API key only over HTTPS."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server")
    url = start(upstream=provider.url, tls_cert=str(tmp_path / "server")).replace("http:", "https:")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "key")
    client = bedrock_client(url, verify=str(tmp_path / "authority"))
    model, messages = (
        "arn:aws:bedrock:us-east-1:123456789012:inference-profile/m",
        chats.bedrock(QUESTION, FETCH),
    )
    client.converse(modelId=model, messages=messages, toolConfig={"tools": [submax.expand_tool("bedrock")]})
    assert b"submax_expand id" in provider.seen.pop().body
    client.converse(modelId=model, messages=messages)
    client.count_tokens(modelId=model, input={"converse": {"messages": messages}})
    assert_all_compressed(provider, "%2Fm/converse", "/count-tokens")
    assert provider.seen[0].headers["authorization"] == "Bearer key"
    client.close()
    with pytest.raises(submax.InputError, match="give PEM files"):
        start(tls_cert=str(tmp_path / "authority"))


@pytest.mark.usefixtures("_no_aws_account")
def test_a_signed_request_is_told_to_use_an_api_key(url, provider):
    with pytest.raises(ClientError, match="use a Bedrock API key"):
        bedrock_client(url).converse(modelId="m", messages=chats.bedrock(QUESTION))
    assert not provider.seen


@pytest.mark.usefixtures("_no_aws_account")
def test_claude_in_each_cloud_counts_what_it_is_sent(url, provider):
    asked = {"model": "m", "messages": chats.anthropic(QUESTION, FETCH)}
    for client in (
        anthropic.Anthropic(base_url=url, api_key="none"),
        anthropic.AnthropicVertex(base_url=f"{url}/v1", access_token="none", project_id="p", region="r"),
        anthropic.AnthropicBedrock(base_url=url, api_key="none", aws_region="us-east-1"),
    ):
        with client:
            client.messages.create(**asked, max_tokens=9)
            client.messages.count_tokens(**asked)
    inner = base64.b64decode(provider.last["input"]["invokeModel"]["body"])
    provider.seen[-1] = provider.seen[-1]._replace(body=inner)
    ends = (
        "/messages",
        "/count_tokens",
        "m:rawPredict",
        "count-tokens:rawPredict",
        "/invoke",
        "/count-tokens",
    )
    assert_all_compressed(provider, *ends)


def test_responses_counts_compacts_and_continues(url, provider):
    asked = {"model": "m", "input": chats.responses(QUESTION, FETCH)}
    with openai.OpenAI(base_url=f"{url}/v1", api_key="none") as client:
        client.responses.input_tokens.count(**asked)
        client.responses.compact(**asked)
        assert_all_compressed(provider, "/input_tokens", "/compact")
        client.responses.create(model="m", previous_response_id="resp_1", input=asked["input"][2:])
        assert len(provider.last["input"][0]["output"]) < len(BULK) / 2
        shell = [
            {"type": "shell_call", "call_id": "1", "action": {"commands": ["harbour-news"]}},
            {"type": "shell_call_output", "call_id": "1", "output": [{"stdout": BULK, "stderr": ""}]},
            {
                "type": "mcp_call",
                "id": "2",
                "server_label": "s",
                "name": "news",
                "arguments": "{}",
                "output": BULK,
            },
        ]
        client.responses.create(model="m", input=[asked["input"][0], *shell])
        assert provider.seen[-1].body.count(NEEDLE.encode()) == 2
        assert len(provider.seen[-1].body) < len(BULK)


@pytest.mark.parametrize(("name", "codec"), [("gzip", gzip), ("zstd", zstandard)])
def test_an_encoded_body_stays_encoded_and_may_not_unpack_past_the_limit(start, provider, name, codec):
    url, headers = start(upstream=provider.url, most_body_bytes=50_000), {"Content-Encoding": name}
    body = json.dumps({"messages": chats.completions(QUESTION, FETCH)}).encode()
    call(url, "/v1/chat/completions", codec.compress(body), headers)
    assert provider.seen[0].headers["content-encoding"] == name
    assert json.loads(codec.decompress(provider.seen[0].body))["messages"][2]["content"] == SHORT
    call(url, "/v1/chat/completions", damaged := codec.compress(body)[:-9], headers)
    assert provider.seen[1].body == damaged
    assert call(url, "/v1/chat/completions", codec.compress(b" " * 50_001), headers).status == 413


def test_a_window_that_cannot_be_met_is_said_in_a_header(start, provider):
    url = start(upstream=provider.url, policy=Policy(window=500))
    messages = chats.anthropic(QUESTION, *reads(3))
    reply = call(url, "/v1/messages", {"messages": [*messages, {"from": "elsewhere"}]})
    best = submax.compress_chat([*messages, {"from": "elsewhere"}], window=500)
    assert provider.last["messages"] == best.messages != messages
    assert int(reply.headers["x-submax-least-window"]) == best.least_window > 500
    assert reply.headers["x-submax-unknown-messages"] == "1"


def test_signed_thinking_is_dropped_only_if_the_server_is_told_to(start, provider):
    messages = chats.anthropic(QUESTION, *reads(8))
    for message in messages[1::2]:
        message["content"].insert(0, {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"})
    asked, settings = {"messages": messages, "thinking": {"type": "adaptive"}}, {"upstream": provider.url}
    reply = call(start(**settings, policy=Policy(window=3000)), "/v1/messages", asked)
    assert provider.last == asked
    assert "x-submax-least-window" in reply.headers

    url = start(**settings, policy=Policy(window=3000), drop_thinking=True)
    opted_in = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
    call(url, "/v1/messages", asked, {"anthropic-beta": "other"})
    assert provider.seen[-1].headers["anthropic-beta"] == f"other,{BETA}"
    assert provider.last == submax.compress_chat(asked | {"thinking": opted_in}, window=3000).request
    assert provider.last["messages"] != messages
    call(url, "/model/m/invoke", asked, {"X-Submax-Bypass": "1"})
    assert provider.last == asked | {"thinking": opted_in, "anthropic_beta": [BETA]}
    call(url, "/v1/messages", asked | {"thinking": {"type": "between_tools"}})  # which has no such setting
    assert provider.last["messages"] == messages
