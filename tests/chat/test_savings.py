"""`submax savings`."""

import json
import re

import pytest
from chats import QUESTION, SHAPES, anthropic, completions, module, reads

import submax
from submax.cli import main

DONE = ("finish", {}, "")


@pytest.fixture
def savings(tmp_path, capsys):
    def run(lines, *flags):
        log = tmp_path / "log.jsonl"
        log.write_text("\r\n".join(map(json.dumps, lines)), "utf-8-sig")
        assert main(["savings", str(log), "--mode", "fast", *flags]) == 0
        rows = (re.split(r"  +", line) for line in capsys.readouterr().out.splitlines())
        return {name: cells for name, *cells in rows}

    return run


def test_the_bill_is_that_of_sending_each_turn(savings):
    messages = completions(QUESTION, *reads(12), *reads(12)[-2:], DONE)
    tokens = bill = 0
    last = []
    for end in range(1, len(messages), 2):
        sent = submax.compress_chat(messages[:end], dedupe=True, window=4000, compressor="fast")
        same = next((at for at, old in enumerate(last) if old != sent.messages[at]), len(last))
        cached = submax.compress_chat(last[:same], exempt=True).tokens
        tokens, bill, last = tokens + sent.tokens, bill + 1.25 * sent.tokens - 1.15 * cached, sent.messages
    row = savings([messages], "--window", "4000")["--dedupe --window 4000"]
    assert row[0] == f"{tokens:,}"
    assert float(row[2].replace(",", "")) == pytest.approx(
        bill, abs=25
    )  # it also caches a changed message's frame


@pytest.mark.parametrize("shape", SHAPES)
def test_a_turn_that_quotes_what_was_cut_is_blind(savings, shape):
    lines = re.sub(r"\d+\t", "", module(0))
    messages = shape(QUESTION, *reads(12), ("edit", {"old_string": lines}, "Done."))
    table = savings([{"messages": messages}], "--window", "4000")
    assert (table["--dedupe"][-1], table["--dedupe --window 4000"][-1]) == ("0 of 1", "1 of 1")


def test_a_log_may_have_a_message_on_each_line(savings):
    messages = anthropic(QUESTION, *reads(2), *reads(1), DONE)
    wrapped = [{"type": "summary"}, *({"time": 1, "message": message} for message in messages)]
    assert savings(messages) == savings(wrapped) == savings([messages])
    assert savings(messages)["--dedupe"][1] != savings(messages)["compressed"][1] == "0.0%"


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"[]\n{", "line 2 is not JSON"),
        (b"7", "neither"),
        (b"", "no reply"),
        (b"\xff\xfe{", "UTF-8"),
        (None, "cannot read"),
    ],
)
def test_a_bad_log_is_named(tmp_path, capsys, content, advice):
    if content is not None:
        (tmp_path / "log").write_bytes(content)
    assert main(["savings", str(tmp_path / "log")]) == 1
    assert advice in capsys.readouterr().err
