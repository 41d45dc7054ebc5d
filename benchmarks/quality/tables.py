"""Tables with a line for each measure on a task, and a column for each system."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from benchmarks.quality.lab import Lab
from benchmarks.quality.tasks import TASKS
from benchmarks.systems import LABELS
from submax.evaluation.report import markdown
from submax.evaluation.rows import Row
from submax.evaluation.summary import estimate

MEAN = "Mean"


class Line(NamedTuple):
    """A measure on a task, or on those of its rows that `only` accepts."""

    task: str
    measure: str = "evidence"
    ratio: float = 0.2
    only: Callable[[Row], bool] = lambda _: True
    label: str = ""


def at_ratios(ratios: Sequence[float], lines: Iterable[Line]) -> list[Line]:
    return [line._replace(ratio=ratio) for line in lines for ratio in ratios]


def marks(lab: Lab, line: Line, systems: Sequence[str]) -> dict[str, list[float]]:
    """By label, for each system that applies, all on the same rows."""
    found = {
        LABELS[system]: [
            trial.marks[line.measure]
            for trial in trials
            if line.only(trial.case.row) and line.measure in trial.marks
        ]
        for system, trials in lab.compare(line.task, systems, line.ratio).items()
    }
    return {label: values for label, values in found.items() if values}


def table(lab: Lab, lines: Iterable[Line], systems: Sequence[str], mean: bool = False) -> str:
    """In percent. ± is half the width of the first system's 95% interval. Empty if nothing could be run."""
    measured = [(line, found) for line in lines if (found := marks(lab, line, systems))]
    labels = [LABELS[s] for s in systems if any(LABELS[s] in found for _, found in measured)]
    cells = []
    for line, found in measured:
        first, name = estimate(next(iter(found.values()))), f"{TASKS[line.task].label}, {line.measure}"
        cells.append(
            [line.label or name, f"{line.ratio:.0%}", str(first.rows), f"{(first.high - first.low) / 2:.1f}"]
            + [percent(found.get(label, ())) for label in labels]
        )
    if mean and len(cells) > 1:
        means = ([fmean(found[label]) for _, found in measured] for label in labels)
        cells.append([MEAN, "", "", "", *map(percent, means)])
    return markdown(["", "Kept", "Rows", "±", *labels], cells) if cells else ""


def shares(header: Sequence[str], rows: dict[str, list[Sequence[float]]]) -> str:
    """The mean of each task's rows in each column, in percent, and then the mean over the tasks."""
    means = {task: list(map(fmean, zip(*found, strict=True))) for task, found in rows.items() if found}
    cells = [
        [TASKS[task].label, str(len(rows[task])), *(percent([value]) for value in line)]
        for task, line in means.items()
    ]
    if len(cells) > 1:
        cells.append([MEAN, "", *map(percent, zip(*means.values(), strict=True))])
    return markdown(["", "Rows", *header], cells) if cells else ""


def percent(values: Sequence[float]) -> str:
    return f"{100 * fmean(values):.1f}" if values else "n/a"
