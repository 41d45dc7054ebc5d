"""The promises, on any jumble of the marks that the kinds are known by."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import compress

import submax
from submax.options import Kind

LINES = [
    *["# Title", "### Example 1", "===", "---", "| a | b |", "|---|---|", "> Quoted. " * 6, ">", "[Page 2]"],
    *["- item", "  - Nested. Twice.", "1. one", "- ```", "```", "```json", "~~~", "    indented = 1", "\t"],
    *["Q: Why?", "A:", "A: So.", "Question: Who?", "Answer:", "Anna: Hi. Bye."],
    *["User:", "Assistant: ok", "甲：好。"],
    *["<doc>", "</doc>", '<doc title=" T ">', "<title>T</title>", "<example>", "</example>", "<a></a>"],
    *["<question>", "</question>", "<title> </title>", "<b>One. Two.</b>", "[a. B](c)", "[", "](", "`"],
    *["Answer the following.", "Who is Anna?", "Plain words stand here. " * 8, '{"a": "' + "b. " * 80 + '"}'],
    *["2023 2024", "Pay 1,200 (30)", "Costs", "45", "$", "a   b   c", "+---+", "x\t1\t2", "Scope . . . . 2"],
    *["Contents", "2.1 Scope", "2. Terms", "(iv) so", "•", "Note", "**Pay.** It is due.", "**B**", "Thus:"],
    *["From: Anna", "Date: 3 May", "On 3 May, Anna wrote:", "> > From: Bo", "> > Sent: 2 May", "and so on"],
    *["<table>", "</table>", "<tr><td>a</td><td>b</td></tr>", "<h2>T</h2>", "<p>So.</p>"],
    *["<ul><li>A</li></ul>"],
    *["", "", "", "\x00", "\u2028"],
]  # fmt: skip
texts = st.lists(
    st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\n", "\n", "\n\n", "\r\n", " ", ""])),
    max_size=40,
).map(lambda lines: "".join(line + ending for line, ending in lines))
queries = st.sampled_from([None, None, "Anna", "how do I pay Anna?", "list all terms of section 2"])
kinds = st.sampled_from([None] * 8 + [*get_args(Kind)[:5], "unit", "json"])


@settings(max_examples=600)
@given(texts | st.lists(texts, max_size=3), queries, st.floats(0.05, 0.99), kinds)
def test_any_mixture_keeps_the_promises_or_names_a_budget_that_does(context, query, ratio, kind):
    try:
        compress(context, query, ratio=ratio, mode="fast", kind=kind)
    except submax.BudgetError as error:
        compress(context, query, budget=error.least_budget, mode="fast", kind=kind)


LOG = "\n".join(f"2026-03-01 10:00:{n:02} INFO worker {n} took job {7 * n}. All is well" for n in range(60))
TABLE = "\n".join(["name,port,note", *(f'ship{n},Quay {n},"Late. Again"' for n in range(60))])
PROGRAM = "class Walk:\n    steps = 0\n\n\n" + "\n\n\n".join(
    f'# Step {n}. It is short.\ndef step{n}(x):\n    """Add {n}. Then stop."""\n    return x + {n}'
    for n in range(20)
)
SETTINGS = [
    "{}",
    "Explain the following output.\n\n{}\n\nWhat went wrong?",
    "{}\n\nWhat went wrong?",
    "Explain the following output:\n{}\nWhat went wrong?",
    "It rained. We stayed in.\n\nThen this came up:\n\n{}\n\nNobody knew why. We left.",
    "# Report\n\nIt rained.\n\n```\n{}\n```\n\nWe left.",
    "Look.\n<output>\n{}\n</output>",
]


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("data", [LOG, TABLE, PROGRAM], ids=["log", "table", "program"])
def test_data_among_prose_is_cut_as_it_is_alone(units, data, setting):
    alone = [unit.strip() for unit in units(data)]
    assert all(line in "\n".join(alone) for line in data.splitlines()[-3:])
    assert [unit.strip() for unit in units(setting.format(data)) if unit.strip() in data] == alone


def test_a_title_that_only_looks_like_a_file_name_changes_nothing(units, filler):
    text = " ".join(filler(5)) + "\n" + " ".join(filler(5, 5))
    assert units(submax.Document(text, "Node.js")) == filler(10)
