"""The providers' own clients, with only `base_url` changed."""

import anthropic
import openai
import pytest
from chats import NEEDLE, QUESTION, prose
from promises import count

BULK = prose(1000)
ASK = [{"role": "user", "content": QUESTION}]


@pytest.fixture(scope="module")
def gpt(url):
    with openai.OpenAI(base_url=f"{url}/v1", api_key="sk-one", max_retries=0, timeout=30) as client:
        yield client


@pytest.fixture(scope="module")
def claude(url):
    with anthropic.Anthropic(base_url=url, api_key="sk-two", max_retries=0, timeout=30) as client:
        yield client


def assert_compressed(text, response):
    assert NEEDLE in text
    assert int(response.headers["x-submax-tokens-saved"]) == count(BULK) - count(text) > count(BULK) / 2


def test_plain_calls_carry_the_providers_key(gpt, claude, provider):
    assert gpt.chat.completions.create(model="m", messages=ASK).choices[0].message.content == "Hello"
    assert gpt.responses.create(model="m", input=QUESTION).output_text == "Hello"
    assert [model.id for model in gpt.models.list()] == ["a-model"]
    assert claude.messages.create(model="m", max_tokens=9, messages=ASK).content[0].text == "Hello"
    assert [seen.headers["authorization"] for seen in provider.seen[:3]] == ["Bearer sk-one"] * 3
    assert {"sk-two", "Bearer sk-two"} & set(provider.seen[3].headers.values())  # which one varies by version


def test_a_tool_round_in_chat_completions(gpt, provider):
    options = {"model": "m", "tools": [{"type": "function", "function": {"name": "fetch"}}]}
    message = gpt.chat.completions.create(messages=ASK, **options).choices[0].message
    result = {"role": "tool", "tool_call_id": message.tool_calls[0].id, "content": BULK}
    response = gpt.chat.completions.with_raw_response.create(messages=[*ASK, message, result], **options)
    assert response.parse().choices[0].message.content == "Hello"
    assert_compressed(provider.last["messages"][2]["content"], response)


def test_a_tool_round_in_responses(gpt, provider):
    options = {"model": "m", "tools": [{"type": "function", "name": "fetch"}]}
    (call,) = gpt.responses.create(input=ASK, **options).output
    result = {"type": "function_call_output", "call_id": call.call_id, "output": BULK}
    response = gpt.responses.with_raw_response.create(input=[*ASK, call, result], **options)
    assert response.parse().output_text == "Hello"
    assert_compressed(provider.last["input"][2]["output"], response)


def test_a_tool_round_in_anthropic_messages(claude, provider):
    options = {
        "model": "m",
        "max_tokens": 9,
        "tools": [{"name": "fetch", "input_schema": {"type": "object"}}],
    }
    blocks = claude.messages.create(messages=ASK, **options).content
    result = {"type": "tool_result", "tool_use_id": blocks[0].id, "content": BULK}
    messages = [*ASK, {"role": "assistant", "content": blocks}, {"role": "user", "content": [result]}]
    response = claude.messages.with_raw_response.create(messages=messages, **options)
    assert response.parse().content[0].text == "Hello"
    assert_compressed(provider.last["messages"][2]["content"][0]["content"], response)


@pytest.mark.parametrize("api", ["completions", "responses", "messages"])
def test_streams_are_relayed_as_they_arrive(gpt, claude, provider, api):
    text = f"<document>{BULK}</document>{QUESTION}"
    options, messages = {"model": "m", "stream": True}, [{"role": "user", "content": text}]
    if api == "completions":
        words = (
            e.choices[0].delta.content for e in gpt.chat.completions.create(messages=messages, **options)
        )
    elif api == "responses":
        words = (e.delta for e in gpt.responses.create(input=text, **options))
    else:
        words = (e.delta.text for e in claude.messages.create(messages=messages, max_tokens=9, **options))
    assert next(words) == "Hello"
    provider.proceed.set()
    assert list(words) == [" there"]
    assert NEEDLE.encode() in provider.seen[0].body
    assert len(provider.seen[0].body) < len(text) / 2


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("status", "name"), [(400, "BadRequestError"), (429, "RateLimitError"), (500, "InternalServerError")]
)
def test_upstream_errors_reach_the_caller(gpt, claude, status, name, stream):
    options = {"model": str(status), "stream": stream}
    for sdk, create in (
        (openai, lambda: gpt.chat.completions.create(messages=ASK, **options)),
        (openai, lambda: gpt.responses.create(input=ASK, **options)),
        (anthropic, lambda: claude.messages.create(messages=ASK, max_tokens=9, **options)),
    ):
        with pytest.raises(getattr(sdk, name)) as raised:
            create()
        response = raised.value.response
        assert response.json()["error"] == {"type": "upstream_error", "message": f"status {status}"}
        assert (response.headers["retry-after"], response.headers["x-ratelimit-remaining-tokens"]) == (
            "7",
            "99",
        )
