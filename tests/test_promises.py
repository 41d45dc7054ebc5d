"""The promises, on generated text."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from promises import assert_promises, compress, count

import submax

LATIN = "The Dr. U.S. river not 3.14 1990 flows Paris it He e.g. naïve (C) \" ' [1] - 1. <|endoftext|>"
OTHER = "。 ， 北京是首都 ภาษาไทยน้ำ हिन्दी क्षि । العربية ؟ Москва 한국어"
ODD = "👩\u200d👩\u200d👧 🇫🇷🇩🇪 e\u0301 \x00 \ud800"
FRAGMENTS = [
    *LATIN.split(),
    *OTHER.split(),
    *ODD.split(),
    *[" "] * 25,
    *[". ", ". ", ". ", "! ", ", ", "\n", "\n\n", "\r\n", "\t", "\u2028", "x" * 700, "字" * 200],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), min_size=15, max_size=150).map("".join)
documents = st.builds(
    submax.Document, texts | st.just(""), st.none() | st.text(max_size=9), st.none() | st.integers(0, 9)
)
contexts = texts | st.lists(documents, max_size=4)
queries = st.none() | st.lists(st.sampled_from(FRAGMENTS), max_size=6).map(" ".join)
modes = st.sampled_from(["fast", "balanced", "best"])


@given(contexts, queries, st.floats(0.02, 1), modes)
def test_any_text_keeps_the_promises_or_names_a_budget_that_does(context, query, ratio, mode):
    try:
        compress(context, query, ratio=ratio, mode=mode, kind="prose")
    except submax.BudgetError as error:
        compress(context, query, budget=error.least_budget, mode=mode, kind="prose")


@given(contexts, queries, st.integers(1, 6))
def test_the_least_budget_is_above_the_refused_one_and_works(context, query, budget):
    least = budget
    try:
        compress(context, query, budget=budget, mode="fast", kind="prose")
    except submax.BudgetError as error:
        least = error.least_budget
    assert least >= budget
    compress(context, query, budget=least, mode="fast", kind="prose")


@given(
    texts,
    st.integers(25, 200),
    st.sampled_from([len, lambda text: len(text) // 4, lambda text: len(text.split()) + 3]),
)
def test_the_budget_holds_for_counts_that_do_not_add_up(text, budget, tokenizer):
    try:
        result = submax.compress(text, budget=budget, tokenizer=tokenizer, mode="fast", kind="prose")
    except submax.BudgetError as error:
        result = submax.compress(
            text, budget=error.least_budget, tokenizer=tokenizer, mode="fast", kind="prose"
        )
    assert_promises(text, result, count=tokenizer if text else count)


@given(contexts)
def test_input_that_fits_comes_back_unchanged(context):
    result = compress(context, ratio=1)
    assert result.tokens == result.original_tokens


def test_threads_and_earlier_calls_change_nothing(handbook):
    compressor = submax.Compressor("best")
    calls = [
        (query, ratio) for query in (None, "Who repairs the lamp?", "ferry times") for ratio in (0.1, 0.3)
    ]
    alone = [compressor.compress(handbook, query, ratio=ratio) for query, ratio in calls]
    prepared = compressor.prepare(handbook)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda call: prepared.compress(call[0], ratio=call[1]), calls * 4)) == alone * 4


@pytest.mark.parametrize("setting", ["1", "2"])
def test_the_hash_seed_and_thread_count_change_nothing_and_no_socket_is_opened(handbook, setting):
    expected = submax.compress(handbook, "Who repairs the lamp?", ratio=0.2, mode="best").text
    program = """if True:
        import sys
        network = ("socket.connect", "socket.getaddrinfo")
        sys.addaudithook(lambda event, _: event in network and sys.exit(event))
        import submax
        print(submax.compress(sys.stdin.read(), "Who repairs the lamp?", ratio=0.2, mode="best"), end="")
    """
    names = ("PYTHONHASHSEED", "OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS")
    environment = os.environ | dict.fromkeys(names, setting) | {"PYTHONUTF8": "1"}
    output = subprocess.check_output(
        [sys.executable, "-c", program], input=handbook, encoding="utf-8", env=environment
    )
    assert output == expected
