"""Which kind a text is taken for, and that any text may be given as any kind."""

import random
from typing import get_args

import pytest
from promises import compress, count

import submax
from submax.core.text.alphabet import code_points
from submax.formats.kinds import BY_KIND, recognise
from submax.options import Kind

KINDS = [
    "json",
    "csv",
    "code",
    "python",
    "javascript",
    "go",
    "rust",
    "java",
    "log",
    "run",
    "diff",
    "lines",
    None,
]
FRAGMENTS = [
    *"{}[]()\"'\\,;:#@aé\x00\ud800\ufeff",
    *['"""', "//", "/*", "if", "else", "def", "nonlocal", "match", "12:", "10:00:00"],
    *["\n"] * 8,
    *[
        " ",
        "  ",
        "\t",
        "\r",
        "\r\n",
        "\x0c",
        "\u2028",
        "a,b,c\n",
        "x = 1\n",
        "if a:\n  ",
        "src/a.py\n1:",
        "x" * 4100,
    ],
    *["diff --git a b\n", "--- a\n+++ b\n", "@@ -1 +1 @@\n", "+new\n", "commit 1234567\n", '{"a": [1, 2]}\n'],
    *[
        "ok 1\n",
        "FAIL a\n",
        "a.c:1: warning: x\n",
        "^-- S1 (warning)\n",
        "1 passed\n",
        "\x1b[0m",
        "  1→",
        "  2→",
    ],
    "Traceback (most recent call last):\n",
]


def kind_of(text):
    rows = (
        row for row in recognise(text, 0, len(text)) if row.outline(text, code_points(text)) or row.fallback
    )
    return next((row.kind for row in rows), None)


def test_each_kind_that_callers_can_name_is_writing_or_has_a_row():
    writing = {"prose", "markdown", "tagged", "examples", "transcript", "unit"}
    assert set(get_args(Kind)) - writing <= set(BY_KIND)
    assert {row.fallback for row in BY_KIND.values()} <= {None, *BY_KIND}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("name;age\nAda;36\nBo;7\nCy;19", "csv"),
        ("when,level\n2024-03-01 10:00:00,3\n2024-03-01 10:00:01,4\n2024-03-01 10:00:02,4", "csv"),
        ("name, age, city\nAda, 36, Oslo\nBo, 7, Lima\nCy, 19, Rome", "csv"),
        ("2024-03-01 10:00:00,120 INFO up\n" * 5, "log"),
        ("[   12.000001] usb 1-1: new device\n" * 5, "log"),
        ("tests/test_a.py::test_b PASSED\n" * 5, "run"),
        ("src/app/main.py\nsrc/app/util.py\ndocs/index.md", "listing"),
        ("# Sums them up.\nn, m = map(int, input().split())\ntotal = n + m\nprint(total)", "python"),
        ("#include <stdio.h>\nint main(void) {\n  return 0;\n}", "code"),
        ("module.exports = {\n  now: 'just now',\n  soon: 'in a minute',\n}", "javascript"),
        ("package app ;\n\npublic abstract class Lamp extends Light\n{\n}", "java"),
        ("--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b", "diff"),
        ("Well, it rained,\nand then, it poured,\nso we, all wet,\nwent home, at last,", None),
        ('"Yes," she said, "it is late,"\nand he, who knew, said no,\nso they, at last, went on.', None),
        (
            "It cost 1,200 in May.\nIt cost 1,300 in June.\nIt cost 1,500 in July.\nIt cost 1,900 in all.",
            None,
        ),
        ("[00:01:02] Anna: Shall we start?\n[00:01:09] Ben: Yes.\n[00:01:12] Anna: Good.", None),
        ("[1] Smith, J. Lamps.\n[2] Jones, K. Ferries.\n[3] Brown, L. Tides.", None),
        ("Ann = 11 + 3 = 14\nBen = 14 / 2 = 7\nNow = 7 - 3 = 4\nBen is 4 years old.", None),
        ("# Setup\n\nInstall it first.\n\n```sh\nmake all\n```", None),
        (
            "import taxes rose last year, and\nfor many firms this meant one thing:\nlet go of the staff.",
            None,
        ),
        ("def f():\n    return 1\n\nWhy does this function return one?", None),
    ],
)
def test_the_kind_is_told_from_the_content(text, kind):
    assert kind_of(text) == kind


def test_no_part_of_a_prose_text_is_taken_for_data(handbook):
    for text in (handbook, *handbook.split("\n\n")):
        assert kind_of(text) is None


@pytest.mark.parametrize("kind", KINDS)
def test_any_text_keeps_the_promises_as_any_kind(kind):
    for rng in map(random.Random, range(150)):
        text = "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 60)))
        try:
            compress(text, ratio=rng.uniform(0.1, 0.9), kind=kind, mode="fast")
        except submax.BudgetError as error:
            compress(text, budget=error.least_budget, kind=kind, mode="fast")


def test_a_cut_through_several_kinds_counts_only_the_lists_that_are_shown():
    table = "id,name\n" + "\n".join(f"{k},item{k}" for k in range(30))
    records = "\n".join(f'{{"id": {k}, "name": "thing{k}"}}' for k in range(30))
    prose = "The stock was counted twice that spring, and nothing was found to be missing."
    expected = (
        "id,name\n[… 13 rows omitted]\n13,item13\n[… 16 rows omitted]\n[…]\n"
        '{"_omitted": 20}\n{"id": 20, "name": "thing20"}\n{"_omitted": 9}'
    )
    context, keep = f"{table}\n\n{prose}\n\n{records}", ["item13", "thing20"]
    assert compress(context, budget=count(expected), keep=keep, mode="fast").text == expected
