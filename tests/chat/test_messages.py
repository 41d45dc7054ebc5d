"""Which blocks are compressed, how far, and what stays as it was."""

import copy
import json
import re

import pytest
from chats import NEEDLE, QUESTION, anthropic, completions, prose, responses, result_of
from promises import count

import submax
from submax import compress_messages
from submax.chat.notice import NOTICE

BULK = prose(1000)
FETCH = ("fetch", {"page": "harbour"}, BULK)
each_shape = pytest.mark.parametrize("shape", [completions, responses, anthropic])


def last(messages, **options):
    return result_of(compress_messages(messages, **options)[-1])


@each_shape
def test_only_the_bulk_changes_and_the_argument_does_not(shape):
    messages = shape(QUESTION, ("note", {}, prose(100)), FETCH)
    before = copy.deepcopy(messages)
    output = compress_messages(messages)
    text = result_of(output[-1])

    assert output == shape(QUESTION, ("note", {}, prose(100)), (*FETCH[:2], text))
    assert NEEDLE in text
    assert re.search(rf"\n\[{NOTICE} \(id \w+\)\]\Z", text)
    assert 0.25 * count(BULK) < count(text) <= 0.3 * count(BULK)
    output[0]["content"] = output[1]["added"] = None
    assert messages == before


@pytest.mark.parametrize(
    ("options", "most"),
    [
        ({"ratio": 0.5}, count(BULK) // 2),
        ({"ratio": 0.01}, 2000),
        ({"ratio": 0.01, "threshold": 1000}, 1000),
        ({"ratio": 0.05, "floor": 0}, count(BULK) // 20),
        ({"budget": 300}, 300),
    ],
)
def test_each_block_gets_its_own_allowance_notice_included(options, most):
    output = compress_messages(completions(QUESTION, FETCH, ("fetch", {"page": 2}, BULK)), **options)
    for message in output[2::2]:
        assert 0.85 * most < count(message["content"]) <= most


def test_white_space_is_not_taken_for_json():
    assert last(completions(QUESTION, ("a", {}, " \t\n" * 90_000))).startswith(f"[…]\n[{NOTICE}")


def test_the_threshold_is_exact():
    messages = completions(QUESTION, FETCH)
    assert last(messages, threshold=count(BULK), floor=0) == BULK
    assert last(messages, threshold=count(BULK) - 1, floor=0) != BULK


@each_shape
def test_the_query_holds_the_call_and_what_the_user_wrote(shape):
    assert NEEDLE in last(shape("Go on.", ("search", {"q": ["zeppelin moored"]}, BULK)), budget=60)
    assert NEEDLE in last(shape("Go on.", ("find_moored_zeppelin", {}, BULK)), budget=60)
    assert NEEDLE in last(shape(QUESTION, ("search", {}, BULK)), budget=60)
    assert NEEDLE not in last(shape("Which nurse sold crates?", ("search", {}, BULK)), budget=60)


@each_shape
def test_a_result_passes_whole_if_its_call_is_absent_or_a_repeat(shape):
    assert last(shape(QUESTION, FETCH)[2:]) == BULK
    first, again = ("fetch", {"a": 1, "b": 2}, BULK), ("fetch", {"b": 2, "a": 1}, BULK)
    output = compress_messages(shape(QUESTION, first, again, ("fetch", {"a": 1, "b": 3}, BULK)))
    assert [result_of(message) == BULK for message in output[2::2]] == [False, True, False]


@pytest.mark.parametrize("arguments", ["", "{zeppelin", "[" * 5000, "9" * 5000], ids=lambda text: text[:9])
def test_arguments_need_not_be_json(arguments):
    messages = completions(QUESTION, FETCH)
    messages[1]["tool_calls"][0]["function"]["arguments"] = arguments
    assert count(last(messages, budget=100)) <= 100


def test_a_reused_call_id_means_the_latest_call():
    messages = completions(QUESTION, ("read_file", {}, BULK)) + completions(QUESTION, FETCH)
    output = compress_messages(messages, exempt=["read_file"])
    assert [output[at]["content"] == BULK for at in (2, 5)] == [True, False]


def test_custom_tools_and_the_older_function_role():
    custom = {"id": "1", "type": "custom", "custom": {"name": "sh", "input": "grep zeppelin"}}
    for messages in (
        [
            {"role": "assistant", "tool_calls": [custom]},
            {"role": "tool", "tool_call_id": "1", "content": BULK},
        ],
        [
            {"type": "custom_tool_call", "call_id": "1", **custom["custom"]},
            {"type": "custom_tool_call_output", "call_id": "1", "output": BULK},
        ],
        [
            {"role": "assistant", "function_call": {"name": "find", "arguments": '{"q": "zeppelin"}'}},
            {"role": "function", "name": "find", "content": BULK},
        ],
    ):
        assert NEEDLE in (text := last(messages, budget=100))
        assert count(text) <= 100


def test_calls_may_be_the_sdks_own_objects():
    from anthropic.types import ToolUseBlock
    from openai.types.chat import ChatCompletionMessage
    from openai.types.responses import ResponseFunctionToolCall

    for shape, typed in (
        (completions, ChatCompletionMessage.model_validate),
        (responses, ResponseFunctionToolCall.model_validate),
        (anthropic, lambda m: {**m, "content": [ToolUseBlock.model_validate(m["content"][0])]}),
    ):
        question, call, result = shape(QUESTION, FETCH)
        output = compress_messages([question, typed(call), result])
        assert output[1] == typed(call)
        assert result_of(output[2]) == last([question, call, result]) != BULK


def test_everything_else_passes_untouched():
    tagged = f"<document>{BULK}</document>"
    blocks = [
        {"type": "image", "source": {"type": "base64", "data": BULK}},
        {"type": "document", "source": {"type": "text", "data": tagged}, "citations": {"enabled": True}},
        {"type": "not_yet_invented", "text": tagged},
        {"type": "text", "text": None},
        7,
    ]
    messages = [
        {"role": "system", "content": tagged},
        {"role": "developer", "content": [{"type": "text", "text": tagged}]},
        {"role": "user", "content": blocks, "name": "ada"},
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": BULK}, {"type": "text", "text": tagged}],
        },
        {"role": "assistant", "tool_calls": [None, {"id": [], "function": 3}]},
        {"type": "reasoning", "encrypted_content": BULK},
        {"role": "tool", "content": BULK},
        {"role": ["user"], "content": tagged},
        None,
    ]
    with pytest.warns(UserWarning, match="does not know the format of 2 of the messages"):
        assert compress_messages(messages, cut_user_text=True) == messages


def test_the_neighbours_of_a_compressed_text_stay():
    messages = anthropic(QUESTION, FETCH)
    result = messages[-1]["content"][0]
    result |= {"is_error": False, "unknown": {"a": 1}}
    result["content"][0]["cache_control"] = {"type": "ephemeral"}
    result["content"].append({"type": "image", "source": {"type": "url", "url": "https://example.com/a.png"}})
    output = compress_messages(messages)
    assert result_of(output[-1]) != BULK
    assert json.dumps(output).replace(json.dumps(result_of(output[-1])), json.dumps(BULK)) == json.dumps(
        messages
    )


def test_in_user_text_only_what_is_inside_document_tags_changes():
    frame = [
        f'{prose(150, 1).replace(NEEDLE, "")}\n<documents>\n<document index="1">\n<source>a.txt</source>\n'
        "<document_content>\n",
        "\n</document_content>\n</document>\nNever quote this one:<DOC> ",
        f" </DOC></documents>\n\n{QUESTION}",
    ]
    text = frame[0] + BULK + frame[1] + prose(300, 2).replace(NEEDLE, "") + frame[2]
    output = last([{"role": "user", "content": text}])
    bodies = re.fullmatch("(.+)".join(map(re.escape, frame)), output, re.S).groups()
    assert NEEDLE in bodies[0]
    assert all("[…]" in body for body in bodies)
    assert count(output) < 0.45 * count(text)


@pytest.mark.parametrize(
    "text",
    [
        BULK,
        f"<document>{BULK}",
        f"<document/>{BULK}</document>",
        f"<instructions>{BULK}</instructions>",
        f"Open with `<document>`. {BULK} Close with `</document>`.",
        f"{BULK}<document>{prose(100)}</document>",
    ],
    ids=["plain", "unclosed", "empty tag", "other tag", "quoted tags", "small document"],
)
def test_other_user_text_passes_whole_unless_that_is_widened(text):
    messages = [{"role": "user", "content": text}]
    assert last(messages) == text
    assert count(last(messages, cut_user_text=True)) <= 0.3 * count(text)


def test_a_block_that_fails_goes_on_whole_and_alone():
    def tokenizer(text):
        if "poison" in text:
            raise RuntimeError("no")
        return len(text.split())

    messages = completions(QUESTION, ("a", {}, f"poison {BULK}"), FETCH)
    with pytest.warns(UserWarning, match="left a block whole"):
        output = compress_messages(messages, compressor=submax.Compressor("fast", tokenizer))
    assert output[2] == messages[2]
    assert len(output[4]["content"].split()) <= 0.3 * len(BULK.split())


def test_a_model_that_cannot_load_is_an_error(tmp_path):
    with pytest.raises(submax.ModelError):
        compress_messages(completions(QUESTION, FETCH), compressor=submax.Compressor(model=tmp_path))


@pytest.mark.parametrize(
    ("messages", "options", "named"),
    [
        ("text", {}, "submax.compress"),
        ({"role": "user"}, {}, "list of messages"),
        ([], {"ratio": 2}, "ratio"),
        ([], {"ratio": 0.5, "budget": 9}, "not both"),
        ([], {"threshold": -1}, "threshold"),
        ([], {"floor": 0.5}, "floor"),
        ([], {"exempt": [len]}, "exempt"),
        ([], {"cut_user_text": ["tool"]}, "cut_user_text"),
        ([], {"compressor": "quick"}, "mode"),
        ([], {"compressor": {}}, "mode"),
    ],
)
def test_bad_arguments_are_named(messages, options, named):
    with pytest.raises(submax.InputError, match=named):
        compress_messages(messages, **options)


@each_shape
def test_a_repeated_call_with_a_new_result_is_a_new_block(shape):
    assert count(last(shape(QUESTION, FETCH, (*FETCH[:2], prose(1000, 1))))) < count(BULK) / 2


@each_shape
def test_exempt_may_be_a_function_of_the_call(shape):
    messages = shape(QUESTION, FETCH, ("fetch", {"page": "quay"}, BULK))
    output = compress_messages(messages, exempt=lambda call: call.arguments["page"] == "quay")
    assert [result_of(message) == BULK for message in output[2::2]] == [False, True]


def test_a_namespace_is_part_of_a_tools_name():
    messages = responses(QUESTION, FETCH, FETCH)
    messages[1]["namespace"], messages[3]["namespace"] = "web", "disk"
    for exempt, whole in (([], [False, False]), (["web.fetch"], [True, False]), (["fetch"], [True, True])):
        assert [item["output"] == BULK for item in compress_messages(messages, exempt=exempt)[2::2]] == whole


@pytest.mark.parametrize(("caller", "whole"), [("direct", False), ("program", True)])
def test_a_result_that_a_program_reads_passes_whole(caller, whole):
    items, messages = responses(QUESTION, FETCH), anthropic(QUESTION, FETCH)
    items[1]["caller"] = messages[1]["content"][0]["caller"] = {"type": caller}
    assert (last(items) == BULK, last(messages) == BULK) == (whole, whole)
