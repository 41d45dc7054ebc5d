"""What is folded out of tools' results at any size, and what stays exact."""

import json
import random

import pytest
from chats import QUESTION, completions, result_of

from submax import compress_messages

RUN = {"command": "python train.py"}
DATA = {"name": 'two  spaces, a "quote"\n and a \\', "sizes": [1.50, -2e3], "none": None, "text": '{"a": 1}'}
LINES = ["def total(items):", "", "\tcount = 1  ", "     1\tnested", "    return count"] * 3


def folded(text, tool="bash", arguments=RUN, **options):
    return result_of(compress_messages(completions(QUESTION, (tool, arguments, text)), **options)[-1])


@pytest.mark.parametrize(
    "frame",
    [
        "\r{0:3}%|{1:10}| {0}/100 [00:01<00:02, 19.5it/s]",
        "Receiving objects: {0:3}% ({0}/100)\r",
        "\x1b[2K\x1b[1GDownloading {1} {0}.0/100.0 MB",
        "\b\b\b\r{0}/100 [{1}] - loss: 0.{0}",
    ],
)
def test_a_progress_bar_is_folded_to_its_last_frame(frame):
    frames = [frame.format(k, "#" * (k // 10)) for k in range(101)]
    last = frames[-1].removeprefix("\x1b[2K\x1b[1G").lstrip("\b\r")
    assert folded(f"start\n{''.join(frames)}\ndone") == f"start\n{last}\ndone"


def test_each_bar_keeps_its_last_frame_and_a_message_among_them_stays():
    text = "\rtrain 10%\rtrain 90%\rdisk is slow\rtest 5%\rtest 70%\r\n"
    assert folded(text) == "train 90%\rdisk is slow\rtest 70%\r\n"


@pytest.mark.parametrize("row", ["{0},{0}%", "SKU{0} {0}%", "item {0} at {0}%", "1/{0}/2024 sold", "7"])
def test_rows_that_end_in_carriage_returns_are_no_frames(row):
    text = "\r".join(row.format(k) for k in range(50))
    assert folded(text) == text


def test_colour_codes_go_unless_they_are_in_a_file_that_is_read():
    text = "\x1b[1;31merror\x1b[0m: no\x1b[K\n"
    assert folded(text) == "error: no\n"
    assert folded(text, arguments={"command": "cat colours.txt"}) == folded(text, fold=False) == text


@pytest.mark.parametrize("separator", ["\t", "→", " "])
def test_line_numbers_lose_their_padding_and_the_lines_stay_exact(separator):
    def view(width, separator=separator):
        return "Here is a.py:\n" + "".join(
            f"{n:{width}}{separator}{line}\r\n" for n, line in enumerate(LINES, 95)
        )

    assert folded(view(6), "Read", {"file_path": "a.py"}) == view(1, separator.replace("→", "\t"))
    assert folded(view(6), arguments={"command": "cat -n a.py"}) == view(1, separator.replace("→", "\t"))
    assert folded(view(6), arguments={"command": "cat saved_view.txt"}) == view(6)


def test_other_padded_numbers_stay_aligned():
    text = "".join(f"{size:6}\tfolder\n" for size in (4, 1200, 36, 8))
    assert folded(text) == text


def test_json_loses_only_the_white_space_outside_its_strings():
    for rng in map(random.Random, range(50)):
        data = [{"".join(rng.choices(' "\\\n\té{}:,', k=5)): DATA} for _ in range(3)]
        options = {"ensure_ascii": rng.random() < 0.5}
        text, tight = (
            json.dumps(data, indent=2, **options),
            json.dumps(data, separators=(",", ":"), **options),
        )
        assert folded(text, "lookup", {}) == tight
        assert folded(f"Found:\n{text}\n(exit code 0)", "lookup", {}) == f"Found:\n{tight}\n(exit code 0)"
    assert folded('{"price": 1.50, "id": 1e400}', "lookup", {}) == '{"price":1.50,"id":1e400}'


def test_json_in_the_repr_of_an_mcp_result_is_folded():
    def printed(**options):
        inner = {"content": [{"type": "text", "text": json.dumps(DATA, **options)}]}
        return f"meta=None content=[TextContent(type='text', text={json.dumps(inner, **options)!r})]"

    assert folded(printed(indent=2), "lookup", {}) == printed(separators=(",", ": "))
    cut_off = folded(printed(indent=2)[:-60], "lookup", {})
    assert printed(separators=(",", ": ")).startswith(cut_off[:-10])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read_file", {"path": "package.json"}),
        ("fs", {"params": {"filePath": "config"}}),
        ("bash", {"command": "cd web && cat package.json"}),
        ("bash", {"command": "git show HEAD:settings"}),
        ("shell", {"command": ["bash", "-lc", "sed -n '1,90p' tsconfig"]}),
    ],
)
def test_a_json_file_that_is_read_stays_exact(tool, arguments):
    text = json.dumps(DATA, indent=2)
    assert folded(text, tool, arguments) == text


def test_an_exempt_tool_is_not_folded():
    text = json.dumps(DATA, indent=2)
    assert folded(text, "lookup", {}, exempt=["lookup"]) == text
