"""Timing a system on fresh text, and the forms in which figures are printed."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cached_property
from itertools import product
from statistics import median
from typing import NamedTuple, TypeVar

from benchmarks.speed import texts
from benchmarks.speed.texts import Sample
from benchmarks.systems import MODES, PEERS
from benchmarks.systems.process import Reply, Worker

T = TypeVar("T")

RATIO = 0.2
REPEATS = {1_000: 21, 10_000: 11, 100_000: 5, 1_000_000: 3, 10_000_000: 3}
QUERIES = {True: "with a query", False: "no query"}

_TURNS = 3
_SLOW = {
    "llmlingua": {1_000: 3, 10_000: 3},
    "llmslim": {1_000: 21, 10_000: 11, 100_000: 3, 1_000_000: 1},
}


class Timing(NamedTuple):
    rate: float
    """The median of tokens per second."""
    peak_megabytes: float | None
    """Of the process so far, as sizes ascend."""
    carried: bool = False
    """Not measured: the rate at the largest size that was."""


class Entry(NamedTuple):
    system: str
    samples: dict[int, list[Sample]]
    query: bool


Timings = dict[int, Timing]
"""By size."""


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self._prose: dict[tuple[str, bool], Timings] = {}

    def systems(self, *names: str) -> list[str]:
        return [
            name
            for name in names
            if name in self.options.systems and (self.options.peers or name not in PEERS)
        ]

    def samples(self, supply: texts.Supply, sizes: Iterable[int] | None = None) -> dict[int, list[Sample]]:
        """For each size one text a repeat and, under size 0, those that warm a process up."""
        warming = supply.take(1_000, 2)
        return {0: warming} | {
            size: supply.take(size, REPEATS[size]) for size in sorted(sizes or self.options.sizes)
        }

    def prose(self, system: str, query: bool) -> Timings:
        query = query and system != "llmlingua"  # it takes none
        if (system, query) not in self._prose:
            systems = self.systems(*MODES, *PEERS)
            entries = {
                (s, query): Entry(s, self._english, query) for s in systems if not query or s != "llmlingua"
            }
            self._prose |= self.race(entries)
        return self._prose[system, query]

    def race(self, entries: dict[T, Entry]) -> dict[T, Timings]:
        """Each in a new process, which has seen none of its samples.

        They take turns within each size, because a shared machine's speed drifts by half within a minute.
        """
        results: dict[T, Timings] = {key: {} for key in entries}
        with ExitStack() as running:
            workers = {key: running.enter_context(self.worker(e.system)) for key, e in entries.items()}
            for size in next(iter(entries.values())).samples:
                batches = {key: self._batch(entry, size) for key, entry in entries.items()}
                replies: dict[T, list[tuple[Sample, Reply]]] = {key: [] for key in entries}
                for turn, (key, entry) in product(range(_TURNS), entries.items()):
                    for sample in batches[key][turn::_TURNS]:
                        query = sample.query if entry.query else None
                        replies[key].append((sample, workers[key].compress(sample.text, query, RATIO)))
                for key, entry in entries.items():
                    if size and replies[key]:
                        results[key][size] = _timing(replies[key])
                    elif size and entry.system == "llmlingua":
                        results[key][size] = Timing(results[key][max(results[key])].rate, None, carried=True)
        return results

    def worker(self, system: str) -> Worker:
        return Worker(self.options.peers if system in PEERS else sys.executable, system)

    def _batch(self, entry: Entry, size: int) -> list[Sample]:
        repeats = _SLOW.get(entry.system, REPEATS)
        if entry.system == "llmlingua" and self.options.slow_peer:
            repeats = repeats | {100_000: 1}
        return entry.samples[size][: repeats.get(size, 0) if size else None]

    @cached_property
    def _english(self) -> dict[int, list[Sample]]:
        return self.samples(texts.english(self.options.data))


def _timing(replies: list[tuple[Sample, Reply]]) -> Timing:
    rate = median(sample.tokens / reply.seconds for sample, reply in replies)
    return Timing(rate, replies[-1][1].peak_megabytes)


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
