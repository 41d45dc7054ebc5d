"""The library as a caller meets it."""

import gc
import pickle
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import tokenizers
import toktok
from promises import assert_promises, compress, count

import submax
from submax import Document, Weights
from submax.core.models.files import model_files

each_mode = pytest.mark.parametrize("mode", ["fast", "balanced", "best"])
FERRY = "A return ticket costs £18, and bicycles travel free."


@pytest.fixture(scope="module")
def sections(handbook):
    parts = (section.split("\n", 1) for section in handbook.strip().split("\n\n"))
    return [Document(text, title, f"s{at}", {"page": at}) for at, (title, text) in enumerate(parts)]


@each_mode
def test_the_answer_survives_under_its_title(sections, mode):
    result = compress(sections, "How much does a ticket cost?", budget=40, mode=mode)
    (kept,) = (document for document in result.documents if FERRY in document.text)
    assert (kept.index, kept.id, kept.title, kept.metadata) == (1, "s1", "Getting there", {"page": 1})
    assert "[s1] Getting there\n" in result.text


def test_strings_mappings_and_documents_are_one_thing(sections):
    texts = [section.text for section in sections]
    forms = (texts, iter(texts), [{"text": text} for text in texts], list(map(Document, texts)))
    assert len({compress(list(form), "puffins", ratio=0.2).text for form in forms}) == 1


def test_an_id_is_printed_but_not_matched():
    documents = [
        Document("The mill grinds wheat for the bakers. It is old.", id="tides"),
        Document("Tides turn twice a day. They are strong.", id=7),
    ]
    assert "[7]\nTides turn twice a day." in compress(documents, "tides", budget=14).text


@pytest.mark.parametrize(("times", "budget"), [(1, 256), (3, None)])
def test_the_default_is_30_percent_but_at_least_256_tokens(handbook, times, budget):
    assert compress(handbook * times).budget == (budget or int(0.3 * count(handbook * times)))


@pytest.mark.parametrize("ratio", [0.1, 0.3, 0.8])
def test_the_budget_is_spent(handbook, ratio):
    result = compress(handbook, "When was the lighthouse built?", ratio=ratio)
    assert result.budget - 12 <= result.tokens


def test_a_higher_token_price_stops_early(handbook):
    sizes = [
        compress(handbook, "ticket cost", ratio=0.8, weights=Weights(token_price=price)).tokens
        for price in (0.001, 0.2, 1000)
    ]
    assert sizes[0] > 2 * sizes[1] >= 2 * sizes[2] > 0


def test_the_solvers_agree(handbook):
    lazy, full, epsilon = (
        compress(handbook, "ticket cost", ratio=0.3, solver=s) for s in ("lazy", "full", "epsilon")
    )
    assert lazy == full
    assert FERRY in epsilon.text


@pytest.mark.parametrize(
    "keep", ["bicycles travel", ["bicycles\ntravel"], [re.compile(r"^A return")], re.compile(r"£1\d")]
)
def test_keep_pins_what_matches(handbook, keep):
    assert FERRY in compress(handbook, "puffins", budget=60, keep=keep).text


def test_keep_past_the_budget_names_the_least_budget(handbook):
    with pytest.raises(submax.BudgetError, match="raise it to") as refusal:
        submax.compress(handbook, budget=20, keep=["island"])
    least = refusal.value.least_budget
    assert compress(handbook, budget=least, keep=["island"]).text.count("island") == handbook.count("island")
    with pytest.raises(submax.BudgetError):
        submax.compress(handbook, budget=least - 1, keep=["island"])


def test_warnings_name_what_went_unmatched(handbook):
    result = compress(handbook, "xylophone", ratio=0.2, keep=["zebra"], mode="fast")
    assert result.warnings == ("nothing matches keep[0]", "the query shares no word with the context")


def test_a_sentence_too_long_for_the_budget_is_cut_at_a_clause():
    text = "The harbour froze for nine weeks that winter, and no boat of any size could leave it until March."
    result = compress(text, budget=12)
    assert result.text == "The harbour froze for nine weeks that winter, […]"
    assert result.warnings == ("a sentence was cut short to fit the budget",)


@pytest.mark.parametrize("empty", ["", [], [""]])
def test_empty_input_gives_empty_output(empty):
    result = submax.compress(empty, "anything", ratio=0.2)
    assert (result.text, result.tokens, result.spans) == ("", 0, ())


def test_a_result_pickles(handbook):
    result = compress(handbook, "puffins", ratio=0.2)
    assert pickle.loads(pickle.dumps(result)).explain() == result.explain()


def test_other_tokenizers_count_exactly(handbook):
    path = model_files(None).tokenizer  # it switches truncation and padding on
    plain = tokenizers.Tokenizer.from_file(str(path))
    plain.no_truncation()
    plain.no_padding()

    def word_pieces(text):
        return len(plain.encode(text, add_special_tokens=False))

    cases = [("cl100k_base", lambda text: toktok.batch_count([text], "cl100k_base")[0]), (len, len)]
    cases += [(form, word_pieces) for form in (path, str(path.parent), "Xenova/all-MiniLM-L6-v2", plain)]
    for tokenizer, expected in cases:
        result = submax.compress(handbook, "puffins", ratio=0.3, tokenizer=tokenizer)
        assert_promises(handbook, result, count=expected)
        assert result.tokens > 0.85 * result.budget


def test_a_model_folder_serves_in_place_of_the_download(handbook):
    folder = model_files(None).tokenizer.parent
    assert compress(handbook, "boat fare", ratio=0.2, mode="best", model=folder) == compress(
        handbook, "boat fare", ratio=0.2, mode="best"
    )


class Hints:
    """An encoder and reranker that knows one thing: that the query is about `word`."""

    def __init__(self, word):
        self.word = word

    def encode(self, texts):
        return [[float(self.word in text or text == "¿qué?"), 0.1] for text in texts]

    def predict(self, pairs):
        return [float(self.word in text) for _, text in pairs]


def test_a_users_encoder_finds_what_words_cannot(handbook):
    assert "Minke whales" in compress(handbook, "¿qué?", budget=30, encoder=Hints("whales")).text


def test_a_users_reranker_decides_among_the_shortlist(handbook):
    for word in ("seals", "rats"):
        assert word in compress(handbook, "wildlife", budget=30, reranker=Hints(word)).text


class Returns:
    def __init__(self, make):
        self.encode = self.predict = lambda items: make(len(items))


@pytest.mark.parametrize("role", ["encoder", "reranker"])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda n: np.full((n, 1), np.nan), "NaN"),
        (lambda n: np.ones((n + 1, 4)), "shape"),
        (lambda n: "vectors", "no array"),
    ],
)
def test_unusable_model_output_is_refused(handbook, role, make, message):
    with pytest.raises(submax.ModelError, match=message):
        submax.compress(handbook, "puffins", ratio=0.2, **{role: Returns(make)})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(({"ratio": ratio}, r"in \(0, 1\]") for ratio in (0, 1.5, -1, float("nan"), "0.2", True)),
        *(({"budget": budget}, "whole number") for budget in (0, 2.5, "9")),
        ({"ratio": 0.2, "budget": 9}, "not both"),
        ({"mode": "quick"}, "fast, balanced, best"),
        ({"tokenizer": "gpt9"}, "o200k_base"),
        ({"tokenizer": str.split}, "return a count"),
        ({"query": 0.2}, "string or None"),
        ({"keep": [3]}, "strings"),
        ({"weights": {"coverage": 1}}, "Weights"),
        ({"encoder": object()}, "encode"),
        ({"model": "nowhere", "query": "ferry", "ratio": 0.5}, "not a model folder"),
        ({"context": b"bytes"}, "not bytes"),
        ({"context": None}, "not NoneType"),
        ({"context": [{"content": "text"}]}, "give 'text'"),
    ],
)
def test_bad_arguments_get_one_clear_line(handbook, arguments, message):
    with pytest.raises(submax.SubmaxError, match=message) as refusal:
        submax.compress(**{"context": handbook} | arguments)
    assert "\n" not in str(refusal.value)


def test_negative_weights_are_refused():
    with pytest.raises(submax.InputError, match="diversity"):
        Weights(diversity=-1)


def test_the_default_mode_loads_neither_onnx_runtime_nor_torch(handbook):
    submax.Compressor().warm_up()
    program = "import sys, submax; submax.Compressor().warm_up(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"onnxruntime", "torch", "tokenizers"}.isdisjoint(modules)


def test_required_tokens_is_the_least_budget_that_holds_what_keep_matches(handbook):
    prepared = submax.Compressor("fast").prepare(handbook)
    least = prepared.required_tokens("ferry")
    assert prepared.compress(budget=least, keep="ferry").tokens == least
    with pytest.raises(submax.BudgetError):
        prepared.compress(budget=least - 1, keep="ferry")
    assert prepared.required_tokens("zeppelin") == 0


@pytest.mark.parametrize("copies", [1, 20])
def test_a_call_leaves_nothing_for_the_garbage_collector(handbook, copies):
    compress = partial(submax.compress, handbook * copies, "ferry", ratio=0.2)
    compress()
    gc.collect()
    compress()
    assert gc.collect() == 0


def test_a_prepared_context_pickles(handbook):
    prepared = submax.Compressor().prepare(handbook)
    assert pickle.loads(pickle.dumps(prepared)).compress("ferry", budget=50) == prepared.compress(
        "ferry", budget=50
    )
