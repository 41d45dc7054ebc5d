"""The promises, on any jumble of the marks that the kinds are known by."""

from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st
from promises import compress

import submax
from submax.options import Kind

LINES = [
    *["# Title", "### Example 1", "===", "---", "| a | b |", "|---|---|", "> Quoted. " * 6, ">", "[Page 2]"],
    *["- item", "  - Nested. Twice.", "1. one", "- ```", "```", "```json", "~~~", "    indented = 1", "\t"],
    *["Q: Why?", "A:", "A: So.", "Question: Who?", "Answer:", "Anna: Hi. Bye.", "User:", "Assistant: ok", "甲：好。"],
    *["<doc>", "</doc>", '<doc title=" T ">', "<title>T</title>", "<example>", "</example>", "<a></a>"],
    *["<question>", "</question>", "<title> </title>", "<b>One. Two.</b>", "[a. B](c)", "[", "](", "`"],
    *["Answer the following.", "Who is Anna?", "Plain words stand here. " * 8, '{"a": "' + "b. " * 80 + '"}'],
    *["", "", "", "\x00", "\u2028"],
]  # fmt: skip
texts = st.lists(
    st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\n", "\n", "\n\n", "\r\n", " ", ""])),
    max_size=40,
).map(lambda lines: "".join(line + ending for line, ending in lines))
kinds = st.sampled_from([None] * 8 + [*get_args(Kind)[:5], "unit", "json"])


@settings(max_examples=600)
@given(texts | st.lists(texts, max_size=3), st.none() | st.just("Anna"), st.floats(0.05, 0.99), kinds)
def test_any_mixture_keeps_the_promises_or_names_a_budget_that_does(context, query, ratio, kind):
    try:
        compress(context, query, ratio=ratio, mode="fast", kind=kind)
    except submax.BudgetError as error:
        compress(context, query, budget=error.least_budget, mode="fast", kind=kind)
