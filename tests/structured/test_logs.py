"""Logs, diffs and search output: whole lines, with what belongs together kept together."""

import difflib
import random
import re

import pytest
from promises import compress

import submax

MESSAGES = [
    "INFO served block blk_{} to 10.0.0.7",
    "INFO received block blk_{} of size 4096",
    "ERROR worker {} is in an error state",
    "WARN slow reply from node-{}",
]
TRACES = {
    "python": """\
Traceback (most recent call last):
  File "a.py", line 3, in <module>
    pay()
KeyError: 7

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "a.py", line 5, in <module>
    undo()
bank.Overdrawn: ledger""",
    "java": """\
java.lang.IllegalStateException: closed
\tat a.B.pay(B.java:3)
Caused by: java.io.IOException: ledger
\tat a.C.read(C.java:9)
\t... 4 more""",
    "go": """\

goroutine 1 [running]:
main.ledger(0x1)
\t/app/main.go:8 +0x1d
main.main()
\t/app/main.go:3 +0x2f""",
}


def log(size=600):
    rng = random.Random(0)
    stamps = (f"2024-03-01 10:{k // 60 % 60:02}:{k % 60:02},120" for k in range(size))
    return [f"{stamp} {rng.choice(MESSAGES).format(7000 + k)}" for k, stamp in enumerate(stamps)]


def assert_lines_add_up(output, lines):
    at = 0
    for line in output.splitlines():
        if omitted := re.fullmatch(r"\[… (\d+) (?:similar )?lines? omitted.*\]", line):
            at += int(omitted[1])
        else:
            assert line == lines[at]
            at += 1
    assert at == len(lines)


@pytest.mark.parametrize("place", [0, 1, 299, 600])
@pytest.mark.parametrize(
    "error", ["2024-03-01 10:05:00,001 FATAL checksum mismatch", "the cooling fan has failed today"]
)
def test_a_rare_error_survives_with_no_query(place, error):
    lines = log()
    lines.insert(place, error)
    text = compress("\n".join(lines), ratio=0.02).text
    assert error in text
    assert_lines_add_up(text, lines)


def test_a_rare_error_outranks_other_rare_lines():
    rng = random.Random(1)
    names = ("".join(rng.choices("bcdfghjklmnp", k=7)) for _ in range(400))
    lines = [f"Mar  1 10:00:00 host app: loaded plugin {name}" for name in names]
    lines.insert(333, error := "Mar  1 10:00:00 host app: error in the pump")
    assert error in compress("\n".join(lines), ratio=0.05).text


def test_repeats_collapse_and_show_their_count():
    lines = [f"Mar {k % 28 + 1:2} 10:00:00 host cron[{k}]: job {k} done" for k in range(200)]
    result = compress("\n".join(lines), ratio=0.5, mode="fast")
    assert result.text == f"{lines[0]}\n[… 198 similar lines omitted]\n{lines[-1]}"
    assert result.explain()[7].reason == "routine"


def test_repeats_among_other_lines_are_counted_too():
    lines = [f"10:00:00 INFO {word} {k}" for k in range(50) for word in ("ping", "pong")]
    text = compress("\n".join(lines), ratio=0.5, mode="fast").text
    assert text.splitlines() == [*lines[:2], "[… 96 lines omitted, 48 like the one above]", *lines[-2:]]


def test_a_query_finds_one_line_among_its_repeats():
    lines = log()
    assert lines[345] in compress("\n".join(lines), "What happened to 7345?", budget=80).text


def test_a_failed_request_is_no_repeat_of_those_that_worked():
    form = '10.0.0.{} - - [01/Mar/2024:10:00:00 +0000] "GET /pay HTTP/1.1" {} 512'
    lines = [form.format(k, 503 if k == 77 else 200) for k in range(200)]
    assert lines[77] in compress("\n".join(lines), ratio=0.05, mode="fast").text


@pytest.mark.parametrize("language", TRACES)
@pytest.mark.parametrize("query", [None, "ledger"])
def test_a_stack_trace_stays_with_the_line_that_logged_it(language, query):
    lines, entry = log(), f"2024-03-01 10:05:00,001 ERROR request failed\n{TRACES[language]}"
    text = "\n".join([*lines[:300], entry, *lines[300:]])
    output = compress(text, query, budget=260, mode="fast").text
    assert entry in output
    assert_lines_add_up(output, text.splitlines())


def test_one_huge_line_leaves_something_to_choose():
    line = "10:00:00 INFO " + " ".join(f"k{k}=v" for k in range(50_000))
    assert "k31337=v" in submax.compress(line, "k31337", budget=600, kind="log", mode="fast").text


def diff(name, spacing):
    old = [f"{name}{k} = {k}" for k in range(200)]
    new = [line if k % spacing else f"{name}{k} = None" for k, line in enumerate(old)]
    lines = difflib.unified_diff(old, new, f"a/{name}.py", f"b/{name}.py", lineterm="")
    return [f"diff --git a/{name}.py b/{name}.py", "index 1111111..2222222 100644", *lines]


@pytest.mark.parametrize("spacing", [20, 5], ids=["short hunks", "one long hunk"])
def test_a_hunk_keeps_its_file_header(spacing):
    lines = [*diff("alpha", spacing), *diff("beta", spacing), *diff("gamma", spacing)]
    text = compress("\n".join(lines), "beta100", budget=170, mode="fast").text
    header = "\n".join(diff("beta", spacing)[:4])
    above, change, _ = text.partition("-beta100 = 100\n+beta100 = None\n")
    assert change
    assert re.match(rf"{re.escape(header)}\n(\[.*\n)?@@ -", above[above.rindex("diff --git") :])
    assert_lines_add_up(text, lines)


def test_every_code_pins_a_diff():
    patch, prose = "\n".join(diff("alpha", 50)), " ".join(f"Ferry {k} left on time." for k in range(200))
    assert patch in compress([prose, patch], "ferry", ratio=0.4, keep=submax.Every.CODE, mode="fast").text


def test_search_output_keeps_whole_lines():
    lines = [f"src/part{k}.py:{k}:    # The lamp is lit. It is number {k}, or so" for k in range(80)]
    text = compress("\n".join(lines), "part41", budget=70, mode="fast").text
    assert lines[41] in text
    assert_lines_add_up(text, lines)


def test_a_match_keeps_the_file_name_above_it():
    files = (f"src/part{k}.py\n" + "".join(f"{n}:call(f{k}x{n})\n" for n in range(1, 9)) for k in range(20))
    text = compress("\n".join(files), "f7x5", budget=45, mode="fast").text
    assert re.search(r"src/part7.py\n([\d[].*\n)*5:call\(f7x5\)\n", text)


@pytest.mark.parametrize("form", ["GET /users/{} {} 12ms", "user={} status={}", '"GET /{} HTTP/1.1" {} 12'])
def test_a_rare_http_status_is_no_repeat(form):
    lines = [f"2024-03-01 10:00:00 INFO {form.format(k, 503 if k == 150 else 200)}" for k in range(300)]
    assert lines[150] in compress("\n".join(lines), ratio=0.05, mode="fast").text
