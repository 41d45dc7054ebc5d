"""The tables and plots of the quality benchmark. Each section yields blocks of Markdown."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from benchmarks.generated.needles import KINDS, SIZES
from benchmarks.quality.lab import Lab
from benchmarks.quality.tasks import TASKS
from benchmarks.systems import ABLATIONS, BASELINES, COLOURS, LABELS, OURS
from submax.evaluation.plot import Panel, plot
from submax.evaluation.report import MEASURES, interval, markdown
from submax.evaluation.rows import Row
from submax.evaluation.summary import Estimate, estimate, summarise
from submax.evaluation.trials import Trial, uncompressed

_WHOLE_SENTENCES = ("evidence", "facts")
"""Measures that deleting words cannot meet, whatever it keeps."""
_LEGEND = (
    "Percent. ± is half the first system's 95% interval. `n=` marks a sample of the rows, for a slow system. "
    "LLMLingua-2 deletes words, so whole-sentence measures do not apply to it and `summary` undercounts it."
)


class Line(NamedTuple):
    """One line of a table: a measure on a task, or on those of its rows that `only` accepts."""

    task: str
    measure: str
    ratio: float = 0.2
    note: str = ""
    only: Callable[[Row], bool] = lambda _: True
    part: str = ""

    @property
    def label(self) -> str:
        return self.part or f"{TASKS[self.task].label}, {self.measure}"


_TARGETS = (
    Line("hotpotqa", "evidence", note="84"),
    Line("hotpotqa-string", "evidence", note="within 3"),
    Line("hotpotqa", "answer"),
    Line("2wiki", "evidence", note="62"),
    Line("2wiki", "answer"),
    Line("musique", "answer", note="72"),
    Line("nq20", "answer", note="95"),
    Line("nq20", "answer", 0.05, "88, 91, 93"),
    Line("xquad", "answer", note="97"),
    Line("qmsum", "summary", note="26"),
    Line("pubmed", "summary", note="29"),
    Line("multi_news", "summary", note="18"),
    Line("vcsum", "summary", note="28"),
    Line("needles", "evidence", 0.1, "99"),
)
_PAPER = (
    Line("pubmed", "summary", note="Scientific summaries (stand-in for arXiv)"),
    Line("people_daily", "vocabulary", note="Chinese news (no references)"),
    Line("vcsum", "summary", note="Chinese news (stand-in, with references)"),
    Line("codenet", "compiles", note="Code"),
    Line("codenet", "names", note="Code"),
    Line("gsm8k", "examples", note="GSM8K few-shot"),
    Line("hotpotqa", "evidence", note="HotpotQA"),
    Line("hotpotqa", "answer", note="HotpotQA"),
    Line("2wiki", "evidence", note="Long context (stand-in for LongBench)"),
    Line("musique", "answer", note="Long context (stand-in for LongBench)"),
    Line("qmsum", "summary", note="Long context (stand-in for LongBench)"),
    Line("multi_news", "summary", note="Long context (stand-in for LongBench)"),
    Line("needles", "evidence", note="Needles (generated, after RULER)"),
    Line("needles", "values", note="Needles (generated, after RULER)"),
)
_PLOTTED = (
    ("hotpotqa", "evidence"),
    ("musique", "answer"),
    ("needles", "evidence"),
    ("pubmed", "summary"),
    ("qmsum", "summary"),
    ("vcsum", "summary"),
)


def targets(lab: Lab) -> Iterator[str]:
    """What survives, beside the baselines."""
    systems, lines = lab.systems(*OURS, *BASELINES), _runnable(lab, _TARGETS)
    if not lines:
        return
    yield _table(lab, lines, systems, "Target")
    yield _LEGEND
    runs = dict.fromkeys((line.task, line.ratio) for line in lines)
    over = [[t.marks["over"] for task, ratio in runs for t in lab.trials(task, s, ratio)] for s in systems]
    shares = [f"{estimate(marks).mean:.1f}" if marks else "" for marks in over]
    yield markdown(["", *map(LABELS.get, systems)], [["Outputs over budget, and cut to it", *shares]])
    yield from _comparison(lab, lines, "fast", "bm25", "does not beat", float.__le__)
    yield from _comparison(lab, lines, "best", "balanced", "is below", float.__lt__)
    _save(
        lab,
        "targets",
        {f"{line.task} {line.measure} {line.ratio}": _scores(lab, line, systems) for line in lines},
    )


def languages(lab: Lab) -> Iterator[str]:
    """XQuAD answer, by language."""
    lines = [
        Line("xquad", "answer", only=lambda row, lang=lang: row.lang == lang, part=lang)
        for lang in sorted({case.row.lang for case in lab.cases("xquad")})
    ]
    yield _table(lab, lines, lab.systems(*OURS, *BASELINES[:-1]))


def needles(lab: Lab) -> Iterator[str]:
    """Needles by kind and by size: rows in which every needle survives."""
    parts = [(kind, kind) for kind in KINDS] + [(str(size), f"{size // 1000}k tokens") for size in SIZES]
    lines = [
        Line("needles", "evidence", 0.1, only=lambda row, key=key: key in row.id.split("/"), part=part)
        for key, part in parts
    ]
    yield _table(lab, _runnable(lab, lines), lab.systems(*OURS, *BASELINES[:-1]))


def paper(lab: Lab) -> Iterator[str]:
    """The paper's seven tasks, by retention."""
    systems, lines, ratios = lab.systems("balanced", *BASELINES), _runnable(lab, _PAPER), lab.options.ratios
    if not lines:
        return
    yield _table(lab, _at(ratios, lines), systems, "The paper's task")
    yield _LEGEND
    yield (
        "These are not the paper's figures: it scored the replies of a 32B reader. A small reader cannot "
        "summarise papers, read Chinese or code, do arithmetic or take in long contexts, so this table "
        "reports what survives."
    )
    panels = [_panel(lab, Line(*key), systems) for key in _PLOTTED if lab.cases(key[0])]
    if panels:
        plot(panels, lab.options.out / "quality.png", COLOURS)


def repeats(lab: Lab) -> Iterator[str]:
    """Distinct facts kept, when each is repeated five times in different words."""
    lines = _at(lab.options.ratios, _runnable(lab, [Line("facts", "facts")]))
    yield _table(lab, lines, lab.systems("balanced", "fast", "best", *BASELINES[:-1]))


def ablation(lab: Lab) -> Iterator[str]:
    """Ablation: the default mode with one weight set to 0."""
    systems = lab.systems("balanced", *ABLATIONS)
    lines = [Line("hotpotqa", "evidence"), Line("pubmed", "summary"), Line("facts", "facts")]
    yield _table(lab, _at(lab.options.ratios, _runnable(lab, lines)), systems)
    for reader in lab.options.readers[:1] if lab.cases("hotpotqa") else []:
        yield from _read(lab, "hotpotqa", systems, reader)


def readers(lab: Lab) -> Iterator[str]:
    """Through a reader."""
    for task in filter(lab.cases, lab.options.read):
        for position, reader in enumerate(lab.options.readers):
            systems = lab.systems(*(("balanced",) if position else OURS), *BASELINES)
            yield from _read(lab, task, systems, reader, save=not position)


def _read(lab: Lab, task: str, systems: list[str], reader: str, save: bool = False) -> Iterator[str]:
    summaries = summarise(lab.replies(task, systems, lab.options.reader_ratios, reader))
    short = "f1" in summaries[-1].scores
    shown = (
        ("exact", "f1", "f1_change", "bertscore")
        if short
        else ("rouge1", "rouge2", "rougeL", "bleu", "bertscore")
    )
    measures = [measure for measure in shown if measure in summaries[-1].scores]
    lines = [
        [
            s.system,
            f"{s.ratio:.0%}",
            f"{s.tokens:,.0f}",
            *(interval(s.scores.get(m)) for m in measures),
            str(s.failures),
        ]
        for s in summaries
    ]
    yield f"{TASKS[task].label}, {summaries[0].rows} rows, read by `{reader}`, with 95% intervals:"
    yield markdown(["", "Kept", "Tokens", *map(MEASURES.get, measures), "Failures"], lines)
    if save and short:
        _save(
            lab,
            task,
            {
                f"{task} f1 {ratio}": {s.system: s.scores.get("f1") for s in summaries if s.ratio == ratio}
                for ratio in lab.options.reader_ratios
            },
        )


def _runnable(lab: Lab, lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if any(line.only(case.row) for case in lab.cases(line.task))]


def _at(ratios: Sequence[float], lines: Sequence[Line]) -> list[Line]:
    return [line._replace(ratio=ratio) for line in lines for ratio in ratios]


def _trials(lab: Lab, line: Line, system: str) -> list[Trial]:
    if system == "llmlingua" and line.measure in _WHOLE_SENTENCES:
        return []
    return [trial for trial in lab.trials(line.task, system, line.ratio) if line.only(trial.case.row)]


def _scores(lab: Lab, line: Line, systems: Sequence[str]) -> dict[str, Estimate | None]:
    marks = (
        [t.marks[line.measure] for t in _trials(lab, line, s) if line.measure in t.marks] for s in systems
    )
    return {LABELS[s]: estimate(found) if found else None for s, found in zip(systems, marks, strict=True)}


def _table(lab: Lab, lines: Sequence[Line], systems: Sequence[str], note: str = "") -> str:
    cells = []
    for line in lines:
        scores = list(_scores(lab, line, systems).values())
        rows = max((score.rows for score in scores if score), default=0)
        reach = next((f"{(score.high - score.low) / 2:.1f}" for score in scores if score), "")
        notes = [line.note] if note else []
        cells.append(
            [line.label, *notes, f"{line.ratio:.0%}", str(rows), reach, *(_cell(s, rows) for s in scores)]
        )
    header = ["", *filter(None, [note]), "Kept", "Rows", "±", *map(LABELS.get, systems)]
    return markdown(header, cells, labels=1 + bool(note)) if cells else ""


def _cell(score: Estimate | None, rows: int) -> str:
    if score is None:
        return "n/a"
    return f"{score.mean:.1f}" if score.rows == rows else f"{score.mean:.0f} (n={score.rows})"


def _comparison(
    lab: Lab,
    lines: Sequence[Line],
    ours: str,
    other: str,
    verb: str,
    falls_short: Callable[[float, float], bool],
) -> Iterator[str]:
    if len(lab.systems(ours, other)) == 2:
        pairs = ((line, *_scores(lab, line, [ours, other]).values()) for line in lines)
        misses = [
            f"{line.label} at {line.ratio:.0%}"
            for line, a, b in pairs
            if a and b and falls_short(a.mean, b.mean)
        ]
        yield f"Where {LABELS[ours]} {verb} {LABELS[other]}: {'; '.join(misses) or 'nowhere'}."


def _panel(lab: Lab, line: Line, systems: Sequence[str]) -> Panel:
    """Only systems that ran on every row, since a sample's mean length would move its line sideways."""
    cases = lab.cases(line.task)
    runs = (_trials(lab, at, system) for system in systems for at in _at(lab.options.ratios, [line]))
    trials = [trial for run in runs if len(run) == len(cases) for trial in run]
    return Panel(f"{line.label} kept (%)", line.measure, summarise(trials + uncompressed(cases)))


def _save(lab: Lab, name: str, scores: dict[str, dict[str, Estimate | None]]) -> None:
    """The speed benchmark plots these against its own timings."""
    (lab.options.out / f"quality-{name}.json").write_text(json.dumps(scores, default=asdict, indent=1))


SECTIONS = {
    section.__name__: section for section in (targets, languages, needles, paper, repeats, ablation, readers)
}
