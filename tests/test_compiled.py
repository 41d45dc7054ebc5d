"""The compiled shortcuts, each against the plain way to get the same answer, and the densest inputs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import submax
from submax.core.text.alphabet import CLINGS, LETTER, classes_of, code_points
from submax.core.text.seams import is_seam

_BITS = [
    *" \n\r\t\xa0\u2028\x1c/.,'’\"“”。，）_-1٣字のé\u0301\ud800🙂",
    "  ",
    "\n\n",
    "'s",
    "123",
    "It",
    "the ",
    "A. ",
]
awkward = st.lists(st.sampled_from([*_BITS, "plain words for a good while", "中文。"]), max_size=40).map(
    "".join
)
each_tokenizer = pytest.mark.parametrize("tokenizer", ["o200k_base", "cl100k_base"])


@each_tokenizer
@given(text=awkward)
def test_counts_add_up_at_every_seam(tokenizer, text):
    count, chars = submax.Compressor("fast", tokenizer).count, code_points(text)
    for at in range(len(text) + 1):
        if is_seam(chars, at):
            assert count(text[:at]) + count(text[at:]) == count(text)


@pytest.mark.parametrize(("before", "after"), [("Go.", " Now"), ("Go.\n", "  now"), ("走了", "。他")])
def test_sentences_meet_at_seams(before, after):
    assert is_seam(code_points(before + after), len(before))


@each_tokenizer
@given(text=awkward, copies=st.sampled_from([1, 300]))
def test_the_total_from_the_pieces_is_the_count_of_the_whole(tokenizer, text, copies):
    compressor = submax.Compressor("fast", tokenizer)
    assert compressor.prepare(text * copies).original_tokens == compressor.count(text * copies)


@pytest.mark.parametrize(
    ("char", "classes"),
    [("\U000e0067", CLINGS), ("\U000e01ef", LETTER | CLINGS), ("\U000e0200", 0), ("\U0010ffff", 0)],
)
def test_characters_past_the_gap_in_the_table_have_their_own_classes(char, classes):
    assert classes_of(code_points(char)[0]) == classes


@pytest.mark.parametrize("unit", ["。“\n", "。", "!\n", "a\n\n", "- a\n", "“。"])
def test_the_densest_pieces_overrun_no_array(unit):
    result = submax.compress("Hello there\n" + unit * 3000, budget=200, mode="fast")
    assert 0 < result.tokens <= 200


def test_a_chinese_sentence_pays_for_its_own_full_stop():
    compressor = submax.Compressor("fast")
    units = compressor.compress("北京是中国的首都。它有很多名胜古迹。上海在东边。", budget=12).explain()
    assert [unit.tokens for unit in units] == [compressor.count(unit.text) for unit in units]
