import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from submax import Compressor
from submax.evaluation.grading import grade
from submax.evaluation.rows import as_row
from submax.evaluation.summary import estimate
from submax.evaluation.trials import Case, run_trials, uncompressed

SOURCE = "Ada built the mill in 1840. It burned in 1902. 北京是首都。 यह किताब है।"


def case(**labels):
    return Case(as_row({"context": SOURCE} | labels, "1"), Compressor("fast"))


@pytest.mark.parametrize(
    ("labels", "output", "marks"),
    [
        (
            {"evidence": ["Ada built the mill", "It burned"]},
            "ada built\nthe mill … it burned!",
            {"evidence": True},
        ),
        ({"evidence": ["Ada built the mill", "It burned"]}, "Ada built the mill", {"evidence": False}),
        ({"answers": ["1840", "1902"]}, "in 1902.", {"answer": True}),
        ({"answers": ["Ada"]}, "Canada", {"answer": False}),
        ({"answers": ["北京"]}, "北京是", {"answer": True}),
        ({"answers": ["किताब"]}, "कातिब", {"answer": False}),
        ({"answers": ["yes", "1999", "mill"], "query": "A mill?"}, "yes 1999 mill", {}),
        ({"summary": "the mill the mill burned"}, "The mill burned.", {"summary": 0.5}),
        ({"facts": [["It burned", "A fire"], ["Ada built"]]}, "A fire. It burned.", {"facts": 0.5}),
    ],
)
def test_retention(labels, output, marks):
    assert case(**labels).retention(output) == marks


def test_an_output_past_its_budget_is_cut_to_it_before_scoring():
    whole, half = run_trials([case(evidence="यह किताब है")], "idle", lambda case, _: case.text, [1, 0.5])
    assert whole.marks == {"evidence": True, "over": False}
    assert half.marks == {"evidence": False, "over": True}
    assert 0 < half.tokens <= whole.tokens // 2


def graded(reply, pattern=None, **labels):
    (trial,) = uncompressed([case(**labels)])
    trial.reply = reply
    grade([trial], pattern and re.compile(pattern))
    return trial.marks


@pytest.mark.parametrize(
    ("reply", "answers", "exact", "f1"),
    [
        ("The  Old Mill.", ["pond", "old mill"], True, 1),
        ("a mill by the pond", ["old mill"], False, 0.4),
        ("“1,840”", ["1840"], True, 1),
        ("北京市。", ["北京"], False, 0.8),
        ("", ["A"], False, 0),
        ("the", ["A"], False, 0),
    ],
)
def test_exact_match_and_f1(reply, answers, exact, f1):
    marks = graded(reply, answers=answers)
    assert (marks["exact"], marks["f1"]) == (exact, pytest.approx(f1))


def test_the_last_match_of_a_pattern_is_the_answer():
    assert graded("2 + 16 is 18", r"\d+", answers="18")["exact"]
    assert graded("Answer: 2. No, Answer: 18.", r"Answer: (\d+)", answers="18")["exact"]
    assert not graded("18", r"Answer: (\d+)", answers="18")["exact"]


def test_rouge_and_bleu_are_their_libraries_own_on_english():
    import sacrebleu
    from rouge_score.rouge_scorer import RougeScorer

    reply, summary = "Ada's mills were burning in 1902, they say.", "The mill burned in 1902, they say."
    marks, scorer = graded(reply, summary=summary), RougeScorer(["rouge1", "rouge2", "rougeL"], True)
    for name, score in scorer.score(summary, reply).items():
        assert marks[name] == pytest.approx(score.fmeasure)
    assert 100 * marks["bleu"] == pytest.approx(sacrebleu.sentence_bleu(reply, [summary]).score)


def test_rouge_and_bleu_read_other_scripts():
    assert graded("北京是首都", summary="上海是首都")["rouge2"] == pytest.approx(0.5)
    assert graded("北京是首都", summary="北京是首都")["bleu"] == pytest.approx(1)
    assert graded("Москва столица", summary="Москва город")["rouge1"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("marks", "low", "high"),
    [
        ([True] * 81 + [False] * 182, 25.53, 36.62),  # Wilson's interval
        ([True] * 10, 72.25, 100),
        ([0.1, 0.2, 0.3, 0.4, 0.5], 10.37, 49.63),  # t = 2.776
        ([0.4], 0, 100),
    ],
)
def test_intervals_have_their_textbook_values(marks, low, high):
    score = estimate(marks)
    assert (score.low, score.high) == pytest.approx((low, high), abs=0.02)


@pytest.mark.parametrize(("draw", "mean"), [(lambda r: r.random() < 0.8, 80), (Random.random, 50)])
def test_intervals_hold_the_true_mean_about_95_times_in_100(draw, mean):
    random = Random(0)
    scores = [estimate([draw(random) for _ in range(30)]) for _ in range(1000)]
    assert 930 <= sum(score.low <= mean <= score.high for score in scores) <= 975


@given(st.lists(st.booleans(), min_size=1) | st.lists(st.floats(0, 1), min_size=1))
def test_an_interval_holds_its_mean_and_stays_in_range(marks):
    score = estimate(marks)
    assert 0 <= score.low <= score.mean <= score.high <= 100
