"""Whole calls on working documents, beside the search that RAG systems use, and quality against that time."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.quality import tasks
from benchmarks.speed import texts
from benchmarks.speed.bench import Bench, figure
from benchmarks.systems import COLOURS, LABELS, MODES
from submax import Compressor
from submax.evaluation.plot import canvas, save
from submax.evaluation.report import markdown

_SETS = ("contracts", "trials", "papers", "help_pages", "reports")
_ROWS, _RATIO = 6, 0.1


def documents(bench: Bench) -> Iterator[str]:
    """Working documents: mean milliseconds a call, at 10% kept."""
    samples = {name: found for name in _SETS if (found := _samples(name, bench.options.data))}
    if not samples:
        return
    warming, means = texts.english(bench.options.data).take(1_000, 2), {}
    for system in bench.systems(*MODES, "chunks", "hybrid", "textcrusher"):
        with bench.worker(system) as worker:
            for sample in warming:
                worker.compress(sample.text, sample.query, _RATIO)
            means[LABELS[system]] = [
                1000 * fmean(worker.compress(s.text, s.query, _RATIO).seconds for s in found)
                for found in samples.values()
            ]
    ours = fmean(next(iter(means.values())))
    lines = [
        [label, *map(figure, [*row, fmean(row)]), f"{figure(fmean(row) / ours)}x"]
        for label, row in means.items()
    ]
    sizes = [figure(fmean(sample.tokens for sample in found)) for found in samples.values()]
    header = ["", *(tasks.TASKS[name].label for name in samples), "Mean", "Relative"]
    yield markdown(header, [["Tokens", *sizes, "", ""], *lines])
    yield "BM25 on chunks is this benchmark's own plain Python, and is not tuned for speed."
    if (saved := bench.options.out / "quality-documents.json").exists():
        _plot(json.loads(saved.read_text())["Mean"], means, bench.options.out / "quality-speed.png")


def _samples(name: str, data: Path | None) -> list[texts.Sample]:
    """Each from another context, so that no system can reuse its work."""
    rows, joiner = (
        list({id(row.documents): row for row in tasks.rows(name, data, "all")}.values()),
        Compressor(),
    )
    whole = [(joiner.compress(row.documents, ratio=1), row.query) for row in rows[:_ROWS]]
    return [texts.Sample(result.text, query, result.tokens) for result, query in whole]


def _plot(quality: dict[str, dict[str, float] | None], times: dict[str, list[float]], path: Path) -> None:
    drawing, (axes,) = canvas(1, width=6.4, height=3.6)
    axes.set_title("Evidence kept in 10% of the tokens (%)", loc="left", fontsize=10, fontweight="bold")
    axes.set_xlabel("milliseconds a call", fontsize=9, color="#555555")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(lambda milliseconds, _: figure(milliseconds))
    axes.margins(0.16)
    for at, label in enumerate(label for label in times if quality.get(label)):
        point, colour = (fmean(times[label]), quality[label]["mean"]), COLOURS[label]
        axes.plot(*point, "o", color=colour)
        offset = (0, 7 if at else -14)  # the first two lie close together
        axes.annotate(label, point, offset, textcoords="offset points", ha="center", fontsize=8, color=colour)
    save(drawing, path)
