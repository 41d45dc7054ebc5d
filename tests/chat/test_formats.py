"""Every format of message, and each kind of block that holds text."""

import copy
import json

import pytest
from chats import NEEDLE, QUESTION, SHAPES, anthropic, bedrock, gemini, ollama, prose, responses, result_of
from promises import count

from submax import compress_chat, compress_messages

BULK = prose(400)
FETCH = ("fetch", {"page": "harbour"}, BULK)
SHORT = result_of(compress_messages(responses(QUESTION, FETCH), compressor="fast")[-1])


def compress(messages, **options):
    return compress_messages(messages, compressor="fast", **options)


def assert_shortened(data, original):
    assert NEEDLE in json.dumps(data)
    assert len(json.dumps(data)) < 0.6 * len(json.dumps(original))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_format_gives_the_same_text(shape):
    assert compress(shape(QUESTION, FETCH)) == shape(QUESTION, (*FETCH[:2], SHORT))
    assert_shortened(SHORT, BULK)


@pytest.mark.parametrize("shape", [gemini, ollama])
def test_results_without_ids_pair_with_their_calls_in_order(shape):
    question, first, one, second, two = shape(
        QUESTION, ("fetch", {"page": 1}, BULK), ("fetch", {"page": 2}, BULK)
    )
    output = compress([question, first, second, one, two], exempt=lambda call: call.arguments["page"] == 2)
    assert [result_of(message) == BULK for message in output[3:]] == [False, True]


def test_the_objects_of_an_sdk_are_copied_and_never_changed():
    from google.genai.types import Content
    from ollama import Message

    for shape, model in ((gemini, Content), (ollama, Message)):
        messages = list(map(model.model_validate, shape(QUESTION, FETCH)))
        before = copy.deepcopy(messages)
        assert compress(messages) == list(map(model.model_validate, shape(QUESTION, (*FETCH[:2], SHORT))))
        assert messages == before


def test_a_result_that_is_data_stays_data():
    data = {"pages": [{"id": 7, "body": BULK}]}
    contents, messages = gemini(QUESTION, FETCH), bedrock(QUESTION, FETCH)
    contents[2]["parts"][0]["functionResponse"]["response"] = data
    messages[2]["content"][0]["toolResult"]["content"] = [{"json": data}]
    for output in (
        compress(contents)[2]["parts"][0]["functionResponse"]["response"],
        compress(messages)[2]["content"][0]["toolResult"]["content"][0]["json"],
    ):
        assert output["pages"][0]["id"] == 7
        assert_shortened(output, data)


RUN = {"stdout": BULK, "stderr": "", "outcome": {"type": "exit", "exit_code": 0}}
BUILT_IN = {
    "shell": [
        {"type": "shell_call", "call_id": "1", "action": {"commands": ["harbour-news"]}},
        {"type": "shell_call_output", "call_id": "1", "output": [RUN]},
    ],
    "local_shell": [
        {"type": "local_shell_call", "id": "0", "call_id": "1", "action": {"command": ["harbour-news"]}},
        {"type": "local_shell_call_output", "id": "1", "output": BULK},
    ],
    "web.news": [
        {
            "type": "mcp_call",
            "id": "1",
            "server_label": "web",
            "name": "news",
            "arguments": "{}",
            "output": BULK,
        }
    ],
}


@pytest.mark.parametrize(("name", "items"), BUILT_IN.items(), ids=BUILT_IN)
def test_the_built_in_tools_of_responses(name, items):
    items = [{"role": "user", "content": QUESTION}, {"type": "reasoning", "summary": []}, *items]
    assert_shortened(compress(items), items)
    assert compress(items, exempt=[name]) == items


def test_a_result_whose_call_the_provider_holds():
    request = {"input": responses(QUESTION, FETCH)[2:], "previous_response_id": "resp_1"}
    assert count(compress_chat(request, compressor="fast").request["input"][0]["output"]) <= 2000
    assert compress_chat(request, exempt=["read_file"]).request == request  # it may be that tool's


def blocks(**citations):
    passages = [{"type": "text", "text": text} for text in BULK.split("\n\n")]
    return {
        "search result": {
            "type": "search_result",
            "source": "a",
            "title": "b",
            "content": passages,
            **citations,
        },
        "text document": {"type": "document", "source": {"type": "text", "data": BULK}, **citations},
        "block document": {
            "type": "document",
            "source": {"type": "content", "content": passages},
            **citations,
        },
    }


@pytest.mark.parametrize("in_result", [False, True])
@pytest.mark.parametrize("kind", blocks())
def test_anthropics_documents_are_compressed_unless_they_may_be_cited(kind, in_result):
    def chat(block):
        messages = anthropic(QUESTION, FETCH)
        messages[2]["content"][0]["content"] = [block]
        return (
            messages
            if in_result
            else [{"role": "user", "content": [block, {"type": "text", "text": QUESTION}]}]
        )

    assert_shortened(compress(chat(blocks()[kind])), chat(blocks()[kind]))
    cited = chat(blocks(citations={"enabled": True})[kind])
    assert compress(cited) == cited


def test_many_small_blocks_share_one_allowance_and_keep_their_places():
    messages = anthropic(QUESTION, FETCH)
    texts = BULK.split("\n\n")
    messages[2]["content"][0]["content"] = [
        {"type": "text", "text": text, "n": n} for n, text in enumerate(texts)
    ]
    output = compress(messages)[2]["content"][0]["content"]
    assert [block["n"] for block in output] == list(range(len(texts)))
    assert all(block["text"].strip() for block in output)
    assert NEEDLE in output[len(texts) // 2]["text"]
    assert sum(count(block["text"]) for block in output) <= 2000


def test_many_small_records_all_stay():
    messages = anthropic(QUESTION, FETCH)
    records = [json.dumps({"flight": f"SK{n}", "price": n * 7}, separators=(",", ":")) for n in range(400)]
    messages[2]["content"][0]["content"] = [{"type": "text", "text": record} for record in records]
    assert compress(messages) == messages


@pytest.mark.parametrize(
    "message",
    [
        "Hello",
        {"type": "human", "content": BULK},
        {"role": "CHATBOT", "message": BULK},
        {"from": "gpt", "value": BULK},
        {"role": "tool", "content": [{"type": "tool-result", "toolCallId": "1", "output": BULK}]},
    ],
    ids=["string", "typed", "other role", "other keys", "other blocks"],
)
def test_an_unknown_format_passes_with_a_warning(message):
    with pytest.warns(UserWarning, match="does not know the format of 1 of"):
        assert compress([message]) == [message]


def test_the_counts_cover_the_whole_request():
    request = {"model": "m", "system": "Be brief.", "messages": anthropic(QUESTION, FETCH)}
    result = compress_chat(request, compressor="fast")
    assert result.request == request | {"messages": anthropic(QUESTION, (*FETCH[:2], SHORT))}
    assert result.tokens_by_role == {
        "system": count("Be brief.") + 3 * 4,
        "user": count(QUESTION),
        "arguments": count('{"page":"harbour"}'),
        "results": count(SHORT),
    }
    assert result.original_tokens - result.tokens == count(BULK) - count(SHORT)
