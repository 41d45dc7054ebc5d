"""Timing a system on fresh text, and the forms in which figures are printed."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from statistics import median
from typing import NamedTuple, TypeVar

from benchmarks.speed import texts
from benchmarks.speed.texts import Sample
from benchmarks.systems import PEERS
from benchmarks.systems.process import Worker
from submax.evaluation.report import markdown

T = TypeVar("T")

RATIO = 0.2
REPEATS = {1_000: 21, 10_000: 11, 100_000: 5, 1_000_000: 3, 10_000_000: 1}
QUERIES = {True: "with a query", False: "no query"}

_SLOW = {
    "llmlingua": {1_000: 3, 10_000: 3},
    "llmslim": {1_000: 21, 10_000: 11, 100_000: 3, 1_000_000: 1},
    "cross-encoder": {1_000: 5, 10_000: 5},
    "embedding": {1_000: 5, 10_000: 3},
    "bm25": {1_000: 5, 10_000: 5},
}


class Timing(NamedTuple):
    rate: float
    """The median of tokens per second."""
    peak_megabytes: float | None
    """Of the process so far, as sizes ascend."""
    carried: bool = False
    """Not measured: the rate at the largest size that was."""


class Run(NamedTuple):
    load_seconds: float
    timings: dict[int, Timing]


class Check(NamedTuple):
    """A figure, and the least or the most that it should be."""

    what: str
    value: float
    unit: str
    least: float = 0
    most: float = float("inf")


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self._prose = cache(self._time_prose)

    def systems(self, *names: str) -> list[str]:
        return [name for name in names if self.options.peers or name not in PEERS]

    def samples(self, supply: texts.Supply, sizes: Iterable[int] | None = None) -> dict[int, list[Sample]]:
        """For each size one text a repeat and, under size 0, those that warm a process up."""
        warming = supply.take(1_000, 2)
        return {0: warming} | {
            size: supply.take(size, REPEATS[size]) for size in sorted(sizes or self.options.sizes)
        }

    def prose(self, system: str, query: bool) -> Run:
        return self._prose(system, query and system != "llmlingua")  # it takes none

    def time(self, system: str, samples: dict[int, list[Sample]], query: bool) -> Run:
        """In a new process, so that it has seen none of the samples."""
        repeats = _SLOW.get(system, REPEATS) | (
            {100_000: 1} if self.options.slow_peer and system == "llmlingua" else {}
        )
        timings: dict[int, Timing] = {}
        with Worker(self.options.peers if system in PEERS else sys.executable, system) as worker:
            for size, batch in samples.items():
                batch = batch[: repeats.get(size, 0)] if size else batch
                replies = [worker.compress(s.text, s.query if query else None, RATIO) for s in batch]
                if replies:
                    rate = median(s.tokens / reply.seconds for s, reply in zip(batch, replies, strict=True))
                    timings[size] = Timing(rate, replies[-1].peak_megabytes)
                elif system == "llmlingua":
                    timings[size] = Timing(timings[max(timings)].rate, None, carried=True)
        return Run(worker.load_seconds, {size: timing for size, timing in timings.items() if size})

    @cached_property
    def _english(self) -> dict[int, list[Sample]]:
        return self.samples(texts.english(self.options.data))

    def _time_prose(self, system: str, query: bool) -> Run:
        return self.time(system, self._english, query)


def timed(call: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def figure(value: float) -> str:
    """Three significant digits."""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"


def scaled(value: float) -> str:
    unit, size = ("M", 1e6) if value >= 999_500 else ("k", 1e3) if value >= 999.5 else ("", 1)
    return f"{value / size:.3g}{unit}"


def verdicts(checks: Sequence[Check]) -> str:
    lines = [
        [
            check.what,
            figure(check.value) + check.unit,
            (f"≥ {figure(check.least)}" if check.least else f"≤ {figure(check.most)}") + check.unit,
            "yes" if check.least <= check.value <= check.most else "**no**",
        ]
        for check in checks
    ]
    return markdown(["", "Measured", "Target", "Met"], lines) if lines else ""
