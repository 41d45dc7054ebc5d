"""Real local readers, and BERTScore."""

import pytest

from submax.evaluation.readers import CallError
from submax.evaluation.readers.local import LocalReader

pytest.importorskip("torch")
pytest.importorskip("bert_score")

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def test_a_local_reader_answers_and_bertscore_grades_it(evaluate, towns):
    towns[1]["answers"] = ["a plate of cold noodles"]
    flags = ["--reader", "google/flan-t5-small", "--bertscore", ENCODER, "--ratios", "0.1", "--json"]
    outcome = evaluate(towns[:2], *flags)
    scores = outcome.scores[0.1]
    assert (outcome.status, scores["exact"]["mean"]) == (0, 50)
    assert 50 < scores["bertscore"]["mean"] < 90


def test_a_causal_reader_returns_only_its_continuation_and_cuts_no_prompt():
    reader = LocalReader("distilbert/distilgpt2", reply_tokens=3)
    assert reader.reply("This material may not be published, broadcast, rewritten or") == " redistributed."
    with pytest.raises(CallError, match="cut off at 3 tokens"):
        reader.reply("one, two, three, four,")
    with pytest.raises(CallError, match="longer than the 1,021 tokens"):
        reader.reply("word " * 1100)


@pytest.mark.parametrize("flags", [["--reader"], ["--reader", "google/flan-t5-small", "--bertscore"]])
def test_a_folder_without_a_model_gets_one_line(evaluate, towns, tmp_path, flags):
    status, _, err = evaluate(towns, *flags, str(tmp_path))
    assert (status, err.count("\n")) == (1, 1)
    assert "could not load" in err
