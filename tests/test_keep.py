"""Strings to keep, which are all looked for in one pass."""

import re

from hypothesis import given
from hypothesis import strategies as st

import submax

WORDS = st.sampled_from(["oar", "oars", "a", "Sail.", "Mast!", "北京。", "😀", "a.b", "(x)", "\ud83d"])
GAPS = st.sampled_from([" ", "  ", "\n", "\n\n", "\u3000", "\t \u00a0"])


@given(
    st.lists(st.tuples(WORDS, GAPS).map("".join), min_size=1).map("".join),
    st.lists(st.lists(WORDS, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=4),
)
def test_strings_keep_what_their_patterns_would(text, phrases):
    prepared = submax.Compressor("fast").prepare(f" {text}\n\n" + "Nothing here matters. " * 9, kind="prose")
    patterns = [re.compile(r"\s+".join(map(re.escape, phrase.split()))) for phrase in phrases]
    assert prepared.required_tokens(phrases) == prepared.required_tokens(patterns)


def test_thousands_of_strings_are_each_kept_or_named(filler):
    sentences = filler(6000)
    keep = [re.compile("absent"), "on day 3.", *(f"day\n{n}." for n in range(0, 6000, 3)), "no such words"]
    result = submax.compress(" ".join(sentences), keep=keep, ratio=0.6, mode="fast")
    assert [unit.text for unit in result.explain() if unit.reason == "pinned"] == sentences[::3]
    assert result.warnings == ("nothing matches keep[0]", "nothing matches keep[2002]")
