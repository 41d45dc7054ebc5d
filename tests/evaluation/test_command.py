import json
import subprocess
import sys

import pytest


def test_the_table_has_a_column_for_each_ratio(evaluate, towns):
    status, out, err = evaluate(towns, "--ratios", "0.5,0.2")
    header, _, tokens, *measures = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in out.splitlines()
    )
    assert (status, err) == (0, "")
    assert header[1:] == ["uncompressed", "20% kept", "50% kept", "Rows"]
    assert int(tokens[2]) <= 0.2 * int(tokens[1]) < int(tokens[3]) <= 0.5 * int(tokens[1])
    assert measures == [
        [name, *["100.0 [51.0, 100.0]"] * 3, "4"] for name in ("Evidence kept", "Answer kept")
    ]


def test_json_shows_which_rows_lost_their_evidence(evaluate, towns):
    towns[2]["evidence"] = [towns[2]["documents"][0]["text"]]
    outcome = evaluate(towns, "--ratios", "0.2", "--json")
    assert (outcome.scores[1]["evidence"]["mean"], outcome.scores[0.2]["evidence"]["mean"]) == (100, 75)
    assert [row["id"] for row in json.loads(outcome.out)["rows"] if not row["scores"]["evidence"]] == ["Rome"]


def test_a_larger_sample_holds_a_smaller_one(evaluate, towns):
    two, three = (
        {row["id"] for row in json.loads(evaluate(towns, "--json", "--rows", n).out)["rows"]} for n in "23"
    )
    assert (len(two), len(three)) == (2, 3)
    assert two < three


def test_a_row_that_cannot_fit_counts_as_lost_and_is_reported(evaluate, towns):
    outcome = evaluate(towns, "--ratios", "0.02", "--keep", "Paris", "--json", "--rows", "4")
    (paris,) = (r for r in json.loads(outcome.out)["rows"] if (r["id"], r["ratio"]) == ("Paris", 0.02))
    assert (outcome.status, paris["tokens"], paris["scores"]["answer"]) == (1, 0, 0)
    assert "row Paris at ratio 0.02: scored as empty" in outcome.err


def test_the_plot_has_a_panel_for_each_measure(evaluate, towns, tmp_path):
    assert evaluate(towns, "--plot", str(tmp_path / "plot.svg")).status == 0
    drawing = (tmp_path / "plot.svg").read_text()
    assert all(text in drawing for text in ("Evidence kept", "Answer kept", "uncompressed", "submax fast"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--ratios", "20"], "a number in (0, 1]"),
        (["--ratios", "0.2;0.3"], "with commas"),
        (["--rows", "0"], "above 0"),
        (["--plot", "rows.jsonl"], ".png"),
        (["--plot", "no/such/folder.png"], "a folder that exists"),
        (["--endpoint", "http://localhost/v1"], "add --reader"),
        (["--reader", "m", "--endpoint", "localhost:8000"], "not a URL"),
        (["--reader", "m", "--endpoint", "http://[bad"], "not a URL"),
        (["--reader", "m", "--prompt", "{query}"], "{context}"),
        (["--reader", "m", "--request", "[1]"], "JSON object"),
        (["--reader", "m", "--answer-regex", "("], "not a regular expression"),
    ],
)
def test_bad_flags_get_one_line(evaluate, towns, flags, message):
    status, out, err = evaluate(towns, *flags)
    assert (bool(status), out, err.count("\n")) == (True, "", 1)
    assert message in err


def test_a_file_that_is_not_a_cache_is_left_alone(evaluate, towns, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes")
    assert "choose another --cache" in evaluate(towns, "--reader", "m", "--cache", str(notes)).err
    assert notes.read_text() == "my notes"


def test_rows_with_nothing_to_measure_are_refused(evaluate):
    status, _, err = evaluate([{"context": "Only text."}])
    assert status == 1
    assert "add them, or add --reader" in err


def test_retention_needs_no_extra(towns):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['matplotlib', 'openai', 'rouge_score', 'torch']));"
        "from submax.cli import main; print(main(['eval', '-', '--mode', 'fast']), main(sys.argv[1:]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "eval", "-", "--plot", "plot.png"],
        input=json.dumps(towns),
        capture_output=True,
        text=True,
    )
    assert done.stdout.endswith("0 1\n")
    assert "pip install '.[eval]'" in done.stderr
