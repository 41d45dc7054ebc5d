"""The benchmarks' generated tasks and plain baselines, and that their commands run with no data folder."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from submax import Compressor
from submax.evaluation.rows import as_row
from submax.evaluation.trials import Case

ROOT = Path(__file__).parents[2]


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: import_module(f"benchmarks.{name}")


def case(record):
    return Case(as_row(record, "1"), Compressor("fast"))


def test_needle_rows_are_seeded_sized_and_need_every_needle(module):
    needle_rows = module("generated.needles").needle_rows
    records = needle_rows(sizes=[4000])
    assert records == needle_rows(sizes=[4000]) != needle_rows(sizes=[4000], seed=1)
    for row in map(case, records):
        assert row.tokens == pytest.approx(4000, rel=0.05)
        assert row.retention(row.text)["evidence"]
        assert not any(row.retention(row.text.replace(needle, ""))["evidence"] for needle in row.row.evidence)


def test_following_a_chain_in_order_gives_its_answer(module):
    for row in map(case, module("generated.needles").needle_rows(["variables"], [4000])):
        values = {}
        for name, source in re.findall(r"VAR (\w+) = (?:VAR )?(\w+)", row.text):
            values[name] = values.get(source, source)
        assert len(set(values.values())) == 5
        assert (
            ", ".join(name for name, value in values.items() if value in row.row.query),
        ) == row.row.answers


def test_each_fact_is_there_in_five_wordings(module):
    for row in map(case, module("generated.facts").fact_rows(5)):
        assert [sum(wording in row.text for wording in set(fact)) for fact in row.row.facts] == [5] * 10


def test_bm25_keeps_the_matching_sentence_under_its_title(module):
    topk = module("systems.topk")
    documents = [
        {"title": "Farm", "text": "Cows graze. Hens lay."},
        {"title": "Mill", "text": "Dr. Roe left. It burned."},
    ]
    assert (
        topk.top_k(case({"documents": documents}).row.documents, "What burns?", 7, topk.bm25)
        == "Mill\nIt burned."
    )


def test_a_part_of_a_worked_example_fails_its_measure(module):
    first, second = (
        f"Question: {n} cows and {n} hens are how many animals?\nThe answer is {2 * n}" for n in (2, 3)
    )
    prompt, examples = case({"context": f"{first}\n\n{second}"}), module("quality.measures").examples
    outputs = [first, f"{first}\n{second.splitlines()[0]}", ""]
    assert [examples(prompt, output)["examples"] for output in outputs] == [True, False, False]


def test_a_supply_of_text_never_repeats_itself(module):
    for kind, supply in module("speed.texts").kinds(None, []):
        samples = supply.take(2000, 3)
        assert len({sample.text for sample in samples}) == 3, kind
        assert all(1800 < sample.tokens < 4000 for sample in samples), kind


def test_the_quality_command_runs_with_no_data_and_no_peers(tmp_path):
    flags = [
        "--tasks",
        "facts",
        "--rows",
        "3",
        "--systems",
        "fast",
        "bm25",
        "llmslim",
        "--sections",
        "repeats",
    ]
    command = [
        sys.executable,
        "-m",
        "benchmarks.quality",
        *flags,
        "--out",
        tmp_path,
        "--cache",
        tmp_path / "cache",
    ]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert re.search(r"\| submax fast \| BM25 on sentences \|\n", printed)
    assert printed.count("Repeated facts, facts") == 3
    assert (tmp_path / "quality-repeats.md").read_text().strip() == printed.strip()
