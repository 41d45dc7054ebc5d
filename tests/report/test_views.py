"""The explanation: in HTML, in a terminal, and from the command line."""

import json
import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import submax
from submax.cli import main
from submax.report.html import view
from submax.report.terminal import table

QUERY = "Who repairs the lamp?"
PARTS = [
    "Ferries sail. ",
    "A <b> & 'c' \"d\". ",
    "# Head\n",
    "\n\n",
    "long " * 40,
    "北京是首都。",
    '{"a": [1, 2]}',
]


def body(html):
    return re.search(r'<div class="text"[^>]*>(.*)</div><footer>', html, re.S)[1]


def plain(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(PARTS), min_size=1).map("".join), min_size=1), st.integers(30, 90))
def test_the_view_is_the_whole_input_with_exactly_the_spans_marked(texts, budget):
    result = submax.compress(texts, "ferries", budget=budget, mode="fast")
    html = body(result._repr_html_())
    if result.inputs:
        assert plain(html) == "".join(texts)
    marked = plain("".join(re.findall(r"<mark.*?</mark>", html, re.S)))
    kept = "".join(texts[document][start:end] for document, start, end in result.spans)
    assert "".join(marked.split()) == "".join(kept.split())


def test_each_unit_carries_its_reason_and_its_four_figures(handbook):
    result = submax.compress(handbook, QUERY, ratio=0.2)
    whys, rows = re.findall(r'data-why="([^"]*)"', view(result)), list(table(result))[1:]
    assert len(whys) == len(result.explain())
    for unit, why, row in zip(result.explain(), whys, rows, strict=False):
        gains = pytest.approx([unit.coverage, unit.diversity, unit.relevance, unit.price], rel=0.06)
        assert why.startswith("Kept" if unit.kept else "Dropped")
        assert [float(x) for x in re.findall(r"(?:earns|,|cost) (\d\S*?)(?= for|\.$)", why)] == gains
        mark, reason, tokens, *figures, text = row.split(maxsplit=7)
        assert (mark == "+", reason, int(tokens), text) == (unit.kept, unit.reason, unit.tokens, unit.text)
        assert list(map(float, figures)) == gains


def test_the_dropped_end_of_a_cut_sentence_is_not_said_to_be_kept():
    html = view(submax.compress("The ferry sails " + "on and " * 70 + "on.", "ferry", budget=20, mode="fast"))
    assert re.findall(r'<(mark|del) [^>]*data-why="(\w+)', html) == [("mark", "Kept"), ("del", "Dropped")]


def test_log_lines_that_differ_are_not_said_to_repeat():
    log = "".join(f"2024-03-01 10:00:{n:02} INFO order {n} sent to depot {n * 7}\n" for n in range(60))
    result = submax.compress(log, ratio=0.2, mode="fast")
    reasons = {unit.reason for unit in result.explain()}
    assert "routine" in reasons
    assert "repeat" not in reasons


@pytest.mark.parametrize("ratio", [0.2, 1])
def test_the_view_names_its_question(handbook, ratio):
    assert "Question: <bdi>Who &lt;b&gt;?</bdi>" in view(submax.compress(handbook, "Who <b>?", ratio=ratio))
    assert "Question:" not in view(submax.compress(handbook, ratio=ratio))


def test_a_view_that_stops_early_says_so(handbook):
    result = submax.compress(handbook, ratio=0.2)
    assert "only the start" in view(result, 10)
    assert handbook.startswith(plain(body(view(result, 10))))
    assert "only the start" not in view(result)


def test_the_table_fits_its_width_and_cannot_act_on_the_terminal(handbook):
    documents = [{"text": handbook, "title": "a\x1b]0;b\x07"}, "Red \x1b[31m and \x9b text."]
    lines = "\n".join(table(submax.compress(documents, ratio=0.2), 100)).split("\n")
    assert max(map(len, lines)) <= 100
    assert all(line.isprintable() for line in lines)
    assert "a\\x1b]0;b\\x07" in lines


@pytest.fixture
def run(tmp_path, monkeypatch, handbook, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "guide.txt").write_text(handbook, "utf-8")
    return lambda *flags: (main(["compress", "guide.txt", "-q", QUERY, *flags]), capsys.readouterr())


def test_the_command_line_shows_the_same_views(run, tmp_path, handbook):
    result = submax.compress(submax.Document(handbook, "guide.txt"), QUERY)
    for _ in range(2):  # an earlier report may be written over
        assert run("--html", "report.html")[1].out == result.text
    assert result._repr_html_() in (tmp_path / "report.html").read_text("utf-8")
    assert run("--explain")[1].out.splitlines() == list(table(result))
    assert [unit["kept"] for unit in json.loads(run("--explain", "--json")[1].out)["explain"]] == [
        unit.kept for unit in result.explain()
    ]


@pytest.mark.parametrize("path", ["guide.txt", "missing/report.html", "."])
def test_a_report_harms_no_other_file(run, tmp_path, handbook, path):
    status, output = run("--html", path)
    assert (status, output.out, output.err.count("\n")) == (1, "", 1)
    assert (tmp_path / "guide.txt").read_text("utf-8") == handbook
