"""The benchmarks' generated tasks and plain baselines, and that their commands run with no data folder."""

import json
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from submax import Compressor, Document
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


def test_chunks_are_whole_sentences_of_about_the_size(module):
    topk, seen = module("systems.topk"), []
    text = " ".join(f"Shed {n} holds\nthe tools of farm {n}." for n in range(100))

    def last_first(texts, query):
        seen.extend(texts)
        return range(len(texts))

    output = topk.top_k([Document(text)], "tools", 300, last_first, size=128)
    assert " ".join(seen) == text
    assert all(chunk.startswith("Shed") and abs(Compressor().count(chunk) - 128) < 20 for chunk in seen[:-1])
    assert text.endswith(output)
    assert 300 - 128 < Compressor().count(output) <= 300


def test_questions_are_paired_on_one_text_and_other_evidence(module):
    cases = [
        case({"id": at, "context": context, "evidence": evidence})
        for at, (context, evidence) in enumerate(
            [("A. B.", "A."), ("C.", "C."), ("A. B.", "A."), ("A. B.", "B.")]
        )
    ]
    assert [(a.row.id, b.row.id) for a, b in module("quality.queries").pairs(cases)] == [("0", "3")]


def test_the_sections_on_working_documents(module, tmp_path, monkeypatch, capsys):
    sets = {
        "contracts": {
            "Who pays the freight?": "The buyer pays the freight.",
            "Which law governs?": "Irish law governs.",
        },
        "trials": {
            "Did aspirin ease pain?": "Aspirin eased pain.",
            "How many patients left?": "Nine patients left.",
        },
    }
    padding = " ".join(f"Shed {n} holds some tools." for n in range(200))
    for name, facts in sets.items():
        questions = [{"query": query, "evidence": fact} for query, fact in facts.items()]
        record = {"context": "\n\n".join([padding, *facts.values()]), "questions": questions}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record))
    sections = ["documents", "default_size", "warning", "two_questions"]
    flags = ["--sections", *sections, "--systems", "fast", "chunks", "start"]
    folders = ["--data", tmp_path, "--out", tmp_path, "--cache", tmp_path / "cache"]
    monkeypatch.setattr(sys, "argv", ["quality", *flags, *map(str, folders)])
    module("quality.__main__").main()
    means = [
        line.replace("|", " ").split()[1:]
        for line in capsys.readouterr().out.splitlines()
        if "| Mean" in line
    ]
    compared, with_the_start, default_size, warning, two_questions = ([*map(float, line)] for line in means)
    assert (compared, with_the_start, two_questions) == ([100, 100], [100, 100, 0], [100, 100, 100])
    assert default_size[0] < 30
    assert default_size[1:] == [100, 100]
    assert warning[:2] == [0, 100]
    assert json.loads((tmp_path / "quality-documents.json").read_text())["Mean"]["submax fast"]["mean"] == 100
    assert (tmp_path / "quality.png").exists()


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
