"""Means over rows, with 95% confidence intervals."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from submax.evaluation.trials import Trial

_Z = 1.959964


@dataclass(frozen=True, slots=True)
class Estimate:
    """In percent."""

    mean: float
    low: float
    high: float
    rows: int


@dataclass(frozen=True, slots=True)
class Summary:
    """One system at one ratio."""

    system: str
    ratio: float
    rows: int
    failures: int
    tokens: float
    scores: dict[str, Estimate]


def summarise(trials: Iterable[Trial]) -> list[Summary]:
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.system, trial.ratio].append(trial)
    return [_summary(system, ratio, group) for (system, ratio), group in groups.items()]


def _summary(system: str, ratio: float, trials: list[Trial]) -> Summary:
    marks = defaultdict(list)
    for trial in trials:
        for measure, mark in trial.marks.items():
            marks[measure].append(mark)
    scores = {name: estimate(values, signed=name.endswith("_change")) for name, values in marks.items()}
    failures = sum(trial.failure is not None for trial in trials)
    return Summary(system, ratio, len(trials), failures, fmean(trial.tokens for trial in trials), scores)


def estimate(marks: Sequence[float], *, signed: bool = False) -> Estimate:
    """Wilson's interval for bools, which stays honest at 0 and 100%, and Student's for other marks."""
    n, mean = len(marks), fmean(marks)
    if all(isinstance(mark, bool) for mark in marks):
        centre = (n * mean + _Z**2 / 2) / (n + _Z**2)
        reach = _Z * math.sqrt(n * mean * (1 - mean) + _Z**2 / 4) / (n + _Z**2)
    else:
        centre, reach = mean, _student(n - 1) * stdev(marks) / math.sqrt(n) if n > 2 else math.inf
    low, high = max(centre - reach, -1 if signed else 0), min(centre + reach, 1)
    return Estimate(100 * mean, 100 * min(low, mean), 100 * max(high, mean), n)


def _student(freedom: int) -> float:
    """The t distribution's 97.5% point, by its series in 1/freedom (Abramowitz and Stegun 26.7.5)."""
    return sum(term / freedom**power for power, term in enumerate((_Z, 2.3723, 2.8225, 2.5558, 1.5895)))
