"""Test, build and lint runs. Each file in `runs/` is a real tool's output for a project with two faults."""

import re
from pathlib import Path

import pytest
from chats import completions, result_of
from promises import compress, count

from submax import compress_messages

# By tool: what the model needs of a failure (its name, its detail and its place), and the verdict.
NEEDED = {
    "pytest": [
        "test_lists_ledger",
        "E       assert 2000 == 2017",
        "test_refund.py:43",
        "2 failed, 118 passed",
    ],
    "unittest": [
        "FAIL: test_lists_ledger",
        "2000 != 2017",
        'test_refund.py", line 19',
        "FAILED (failures=2)",
    ],
    "jest": ["› lists the ledger", '-   "vat": 2017', "refund.test.js:15:24", "2 failed, 118 passed"],
    "vitest": ["> lists the ledger", "equal { vat: 2017 }", "refund.spec.mjs:16:24", "2 failed | 118 passed"],
    "mocha": ["lists the ledger:", '+  "vat": 2017', "m/refund.js:16:12", "2 failing"],
    "node_spec": ["✖ lists the ledger", "-   vat: 2017", "n/refund.js:16:12", "ℹ fail 2"],
    "go": [
        "FAIL: TestLedgerLists",
        "refund_test.go:16: vat(10000) = 2000, want 2017",
        "FAIL\texample.com/shop",
    ],
    "cargo_test": ["ledger::lists ... FAILED", "right: 2017", "src/refund.rs:19:5", "118 passed; 2 failed"],
    "ctest": ["#88: ledger_lists", "want 2017 got 2000", "2 tests failed out of 120"],
    "gtest": ["FAILED  ] ledger.lists", "  2000\n  2017", "refund.h:5: Failure", "2 FAILED TESTS"],
    "minitest": ["test_lists [ledger_test.rb:13]", "Expected: 2017", "120 assertions, 2 failures"],
    "prove": ["not ok 4 - lists the ledger", "expected: '2017'", "t/refund.t line 6", "Result: FAIL"],
    "cargo_build": ["src/ledger.rs:15:36", "value moved here", "src/refund.rs:19:36", "could not compile"],
    "gcc": ["ledger.c:15:12: error", "return clock2017;", "refund.c:19:12: error", "not remade"],
    "javac": ["Refund.java:21: error", "symbol:   variable clock2017", "1 error"],
    "eslint": ["l/ledger.js\n", "4:15  error", "l/refund.js\n", "5:16  error", "122 problems"],
    "shellcheck": ["In ledger.sh line 5:\necho $@ 2017", "In refund.sh line 6:", "SC2068 (error)"],
}
QUERIES = [None, "Do the tests pass?", "What went wrong?", "Did the voucher service get through?"]


def output_of(tool):
    return (Path(__file__).parent / "runs" / f"{tool}.txt").read_text("utf-8")


@pytest.mark.parametrize("tool", NEEDED)
def test_the_verdict_and_the_failures_come_first_whatever_the_query(tool):
    for query in QUERIES:
        text = compress(output_of(tool), query, budget=750, mode="fast").text
        assert [needed for needed in NEEDED[tool] if needed not in text] == []


@pytest.mark.parametrize("tool", NEEDED)
def test_a_chat_cuts_a_run_but_no_failure_however_small_the_budget(tool):
    chat = completions("Fix the build.", ("bash", {"command": "make check"}, output_of(tool)))
    text = result_of(compress_messages(chat, threshold=100, budget=50, compressor="fast")[-1])
    assert [needed for needed in NEEDED[tool] if needed not in text] == []
    assert count(text) < 0.75 * count(output_of(tool))


@pytest.mark.parametrize(
    "dressed",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: re.sub(r"(?m)^", "2026-03-01T10:00:00.1234567Z ", text),
        lambda text: re.sub("PASSED|FAILED", "\x1b[1m\\g<0>\x1b[0m", text),
        lambda text: f"Exit code 1\n<stdout>\n{text}</stdout>\n<stderr></stderr>",
        lambda text: f"I ran the tests after my change, and got this.\n\n{text}\nWhat should I do now?",
        lambda text: f"# Report\n\nThe last run follows.\n\n```\n{text}```\n",
    ],
    ids=["crlf", "timestamps", "colours", "tags", "prompt", "fenced"],
)
def test_a_run_is_known_in_any_dress(dressed):
    text = compress(dressed(output_of("pytest")), "Which tests passed?", ratio=0.35, mode="fast").text
    assert [needed for needed in NEEDED["pytest"] if needed not in text] == []


def test_the_verdict_and_the_failure_asked_about_outlast_other_failures():
    failures = (f"FAIL: test_{k}\n  at case{k}.py:{k}\n  wanted colour{k}\n\n" for k in range(200))
    result = compress("".join(failures) + "200 failed, 0 passed\n", "colour150", budget=120, mode="fast")
    assert "200 failed" in result.text
    assert "FAIL: test_150\n  at case150.py:150" in result.text
    assert result.warnings == ("part of the run's failures did not fit the budget",)


def test_a_prompt_keeps_its_own_words_around_a_run():
    prompt = f"Answer in French, and briefly.\n\n{output_of('go')}\nQuestion: What should I do now?"
    text = compress(prompt, budget=160, mode="fast").text
    assert all(
        part in text for part in ["Answer in French", "FAIL: TestLedgerLists", "What should I do now?"]
    )


def test_a_test_that_passed_is_found_by_its_name():
    assert "TestTariffSplits (" in compress(output_of("go"), "TestTariffSplits", budget=200).text
