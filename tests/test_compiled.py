"""The compiled shortcuts, each against the plain way to get the same answer, and warming them up."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import submax
from submax.core.jit import kernel
from submax.core.linear import add_scaled, dot, multiply, padded
from submax.core.text.alphabet import CLINGS, LETTER, NEWLINE, STOP, TECHNICAL, classes_of, code_points
from submax.core.text.reader import has, line_start, seek, seek_rare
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


@kernel
def _is_seam(chars, at):
    return is_seam(chars, at)


@each_tokenizer
@given(text=awkward)
def test_counts_add_up_at_every_seam(tokenizer, text):
    count, chars = submax.Compressor("fast", tokenizer).count, code_points(text)
    for at in range(len(text) + 1):
        if _is_seam(chars, at):
            assert count(text[:at]) + count(text[at:]) == count(text)


@pytest.mark.parametrize(("before", "after"), [("Go.", " Now"), ("Go.\n", "  now"), ("走了", "。他")])
def test_sentences_meet_at_seams(before, after):
    assert _is_seam(code_points(before + after), len(before))


@each_tokenizer
@given(text=awkward, copies=st.sampled_from([1, 300]))
def test_the_total_from_the_pieces_is_the_count_of_the_whole(tokenizer, text, copies):
    compressor = submax.Compressor("fast", tokenizer)
    assert compressor.prepare(text * copies).original_tokens == compressor.count(text * copies)


@kernel
def _both_seeks(chars, at, end, classes):
    return seek_rare(chars, at, end, classes), seek(chars, at, end, classes)


@given(text=awkward, classes=st.sampled_from([NEWLINE, STOP | NEWLINE, TECHNICAL]), data=st.data())
def test_seeking_in_strides_finds_the_same_place(text, classes, data):
    at, end = (data.draw(st.integers(0, len(text))) for _ in range(2))
    quick, plain = _both_seeks(code_points(text), at, end, classes)
    assert quick == plain


@kernel
def _both_line_starts(chars, start, at):
    plain = at
    while plain > start and not has(chars, plain - 1, NEWLINE):
        plain -= 1
    return line_start(chars, start, at), plain


@given(text=awkward, data=st.data())
def test_going_back_in_strides_finds_the_same_line_start(text, data):
    start, at = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    quick, plain = _both_line_starts(code_points(text), start, at)
    assert quick == plain


@kernel
def _classes_of_first(chars):
    return classes_of(chars[0])


@pytest.mark.parametrize(
    ("char", "classes"),
    [("\U000e0067", CLINGS), ("\U000e01ef", LETTER | CLINGS), ("\U000e0200", 0), ("\U0010ffff", 0)],
)
def test_characters_past_the_gap_in_the_table_have_their_own_classes(char, classes):
    assert _classes_of_first(code_points(char)) == classes


@kernel
def _algebra(vector, matrix, product):
    multiply(vector, matrix, product)
    add_scaled(product, np.float32(2), matrix[0])
    return dot(product, matrix[1])


@pytest.mark.parametrize(("rows", "width"), [(2, 1), (20, 16), (48, 50)])
def test_algebra_in_lanes_agrees_with_numpy(rows, width):
    random = np.random.default_rng(0)
    vector, matrix = random.random(rows, np.float32), random.random((rows, width), np.float32)
    wide = padded(matrix)
    expected = (vector @ matrix + 2 * matrix[0]) @ matrix[1]
    assert _algebra(vector, wide, np.empty(wide.shape[1], np.float32)) == pytest.approx(expected, rel=1e-5)


_AFTER_WARMING = """
import contextlib, gc, json, sys
import submax
from submax.core.jit.dispatchers import Outer

def loaded():
    return {(f.py_func.__qualname__, s) for f in gc.get_objects() if type(f) is Outer for s in f.signatures}

compressor = submax.Compressor(sys.argv[1])
compressor.warm_up()
before, prose = loaded(), open(sys.argv[2], encoding="utf-8").read()
records = json.dumps([{"id": n, "tags": list("abcdefghijklmnopqrstuvwxyz")} for n in range(50)])
for text in (prose, prose * 20, records, [{"title": "A", "text": prose}, "北京是首都。" * 50]):
    for options in ({"ratio": 0.3}, {"budget": 20}, {"budget": 1}, {"ratio": 0.9, "keep": "ferry"}):
        for query in ("ferry tags", None):
            with contextlib.suppress(submax.BudgetError):
                compressor.compress(text, query, **options).explain()
print(sorted(name for name, _ in loaded() - before))
"""


@pytest.mark.parametrize("mode", ["fast", "best"])
def test_nothing_is_left_to_compile_after_warming_up(mode):
    handbook = Path(__file__).parents[1] / "examples" / "island.txt"
    assert (
        subprocess.check_output([sys.executable, "-c", _AFTER_WARMING, mode, handbook], text=True) == "[]\n"
    )


@pytest.mark.parametrize("unit", ["。“\n", "。", "!\n", "a\n\n", "- a\n", "“。"])
def test_the_densest_pieces_overrun_no_array(unit):
    result = submax.compress("Hello there\n" + unit * 3000, budget=200, mode="fast")
    assert 0 < result.tokens <= 200


def test_a_chinese_sentence_pays_for_its_own_full_stop():
    compressor = submax.Compressor("fast")
    units = compressor.compress("北京是中国的首都。它有很多名胜古迹。上海在东边。", budget=12).explain()
    assert [unit.tokens for unit in units] == [compressor.count(unit.text) for unit in units]
