"""References to lines that the prompt still shows."""

import re

import pytest
from chats import QUESTION, SHAPES, completions, gemini, module, prose, reads, result_of
from hypothesis import given, settings
from hypothesis import strategies as st

from submax import compress_chat

FILE = module(1)
READ = ("read", {"path": "src/m1.py"}, FILE)
NUMBERED = re.compile(
    r"\[Lines (\d+)-(\d+) same as(?: lines (\d+)-\d+)? (?:in the last turn|(\d+) turns ago): .*\]"
)


def results(*uses, shape=completions, **options):
    chat = compress_chat(shape(QUESTION, *uses), dedupe=True, compressor="fast", **options)
    assert not chat.failures
    return [result_of(message) for message in chat.messages[2::2]]


def followed(shown):
    """The last result, with each reference replaced by the lines that a reader finds where it points."""
    lines = []
    for line in shown[-1].split("\n"):
        if not (reference := NUMBERED.fullmatch(line)):
            lines.append(line)
            continue
        first, last, there, back = (int(number or 0) for number in reference.groups())
        source = dict(re.findall(r"^(\d+)\t(.*)", shown[-1 - (back or 1)], re.M))
        lines += [f"{n}\t{source[str(n - first + (there or first))]}" for n in range(first, last + 1)]
    return "\n".join(lines)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_file_that_is_read_again_becomes_a_reference(shape):
    assert results(READ, READ, shape=shape) == [FILE, "[Lines 1-60 same as in the last turn: read m1.py]"]


def test_plain_lines_are_named_by_a_quote():
    listing = "\n".join(f"drwxr-x {n * 77} folder_{n}" for n in range(30))
    assert results(("ls", {}, listing), READ, ("ls", {"all": 1}, f"total 30\n{listing}"))[2] == (
        "total 30\n[30 lines same as 2 turns ago: drwxr-x 0 folder_0 → drwxr-x 2233 folder_29]"
    )


@pytest.mark.parametrize("numbered", [True, False])
def test_a_reference_tells_apart_the_calls_of_one_turn(numbered):
    def use(folder, n):
        text = module(n) if numbered else re.sub(r"\d+\t", "", f"import os\n{module(n)}")
        return "read", {"path": f"src/{folder}/index.py"}, text

    ask, first, one, second, two, *again = completions(QUESTION, use("tax", 1), use("fee", 2), use("tax", 1))
    both = first | {"tool_calls": first["tool_calls"] + second["tool_calls"]}
    reference = result_of(compress_chat([ask, both, one, two, *again], dedupe=True).messages[-1])
    assert re.fullmatch(r"\[.* same as in the last turn.* read src/tax/index.py.*\]", reference)


def test_a_file_that_the_model_wrote_is_not_shown_to_it_again():
    write = ("write", {"path": "src/m1.py", "content": re.sub(r"\d+\t", "", FILE)}, "Done.")
    assert results(write, READ)[1].startswith("[Lines 1-60 same as in the last turn: ")


def test_numbers_that_do_not_count_lines_must_match():
    def readings(step):
        return "\n".join(
            f"{step * n}\tthe pump at the north quay is running well, part {n}" for n in range(20)
        )

    assert results(("a", {}, readings(2)), ("b", {}, readings(3)))[1] == readings(3)


def test_a_reference_in_place_of_data_is_data():
    contents = gemini(QUESTION, READ, READ)
    for content in contents[2::2]:
        content["parts"][0]["functionResponse"]["response"] = {"lines": FILE.split("\n")}
    again = compress_chat(contents, dedupe=True).messages[4]["parts"][0]["functionResponse"]["response"]
    assert again["_notice"].startswith("[1 line same as in the last turn")


def test_lines_that_repeat_within_a_text_are_no_obstacle():
    read = (*READ[:2], "x = 1\ny = 2\n" * 50)
    assert results(read, read)[1] == "[100 lines same as in the last turn: x = 1 → y = 2]\n"


def test_an_exempt_result_stays_whole():
    assert results(READ, READ, exempt=["read"]) == [FILE, FILE]


def test_lines_that_the_first_result_lost_are_shown_by_the_second():
    fetch = ("fetch", {}, prose(400))
    shown = "\n".join(results(fetch, fetch))
    assert all(paragraph in shown for paragraph in fetch[2].split("\n\n"))


edits = st.lists(st.tuples(st.integers(0, 59), st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=9)


@settings(max_examples=30)
@given(edits, st.sampled_from([None, 1800, 2600]))
def test_following_the_references_gives_the_result_back(edits, window):
    lines, uses = re.sub(r"\d+\t", "", FILE).split("\n"), []
    for (at, removed, added), other in zip(edits, reads(12, lines=30)[2:], strict=False):
        lines[at : at + removed] = [f"added_{len(uses)}_{n} = {n}" for n in range(added)]
        uses += other, (*READ[:2], "\n".join(f"{n}\t{line}" for n, line in enumerate(lines, 1)))
        assert followed(results(*uses, window=window)) == uses[-1][2]
