"""The library call, from a string to a result: against peers, by kind of text, by size and when prepared."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from statistics import median

import submax
from benchmarks.speed import texts
from benchmarks.speed.bench import (
    QUERIES,
    REPEATS,
    Bench,
    Entry,
    Timing,
    figure,
    scaled,
    timed,
)
from benchmarks.systems import LABELS, MODES, PEERS
from submax.evaluation.report import markdown

_CARRIED = (
    "† Not run at this size: LLMLingua-2 reads fixed windows, so its rate is carried from a smaller one."
)


def prose(bench: Bench) -> Iterator[str]:
    """English prose: tokens per second, at 20% kept."""
    sizes = sorted(bench.options.sizes)
    runs = {(s, query): bench.prose(s, query) for s in bench.systems(*MODES, *PEERS) for query in QUERIES}
    lines = [
        [LABELS[system], QUERIES[query], *(_rate(timings.get(size)) for size in sizes)]
        for (system, query), timings in runs.items()
        if not (system == "llmlingua" and query)
    ]
    yield markdown(["", "", *map(_tokens, sizes)], lines, labels=2)
    lines = [
        [
            LABELS[peer],
            label,
            *(_lead(runs[bench.options.mode, query][size], runs[peer, query][size]) for size in sizes),
        ]
        for peer, (query, label) in product(bench.systems(*PEERS), QUERIES.items())
    ]
    if lines:
        yield markdown(
            [f"`{bench.options.mode}` is this many times as fast as", "", *map(_tokens, sizes)], lines, 2
        )
    if bench.systems("llmlingua"):
        yield _CARRIED


def memory(bench: Bench) -> Iterator[str]:
    """Peak memory of the whole process, in MB."""
    sizes = sorted(bench.options.sizes)
    peaks = {
        system: [bench.prose(system, True)[size].peak_megabytes for size in sizes]
        for system in bench.systems(*MODES, *PEERS)
    }
    lines = [[LABELS[s], *(figure(peak) if peak else "not run" for peak in row)] for s, row in peaks.items()]
    yield markdown(["", *map(_tokens, sizes)], lines)


def kinds(bench: Bench) -> Iterator[str]:
    """Other kinds and languages: tokens per second, and time per token against English."""
    options, lines, runs = bench.options, [], {}
    samples = {kind: bench.samples(supply) for kind, supply in texts.kinds(options.data, options.text)}
    for query in QUERIES:
        runs[query] = bench.race({kind: Entry(options.mode, samples[kind], query) for kind in samples})
    for kind, (query, label) in product(samples, QUERIES.items()):
        cells = []
        for size, timing in runs[query][kind].items():
            slowdown = runs[query]["English"][size].rate / timing.rate
            cells.append(f"{scaled(timing.rate)} ({slowdown:.1f}x)")
        lines.append([kind, label, *cells])
    yield markdown([options.mode, "", *map(_tokens, sorted(options.sizes))], lines, labels=2)


def scaling(bench: Bench) -> Iterator[str]:
    """Ten times the input: milliseconds, and the growth from the size before."""
    sizes = [size for size in REPEATS if size <= 10 * max(bench.options.sizes)]
    samples, lines = bench.samples(texts.english(bench.options.data, real=False), sizes), []
    for query, label in QUERIES.items():
        timings = bench.race({0: Entry(bench.options.mode, samples, query)})[0]
        times = [math.nan, *(1000 * size / timings[size].rate for size in sizes)]
        cells = [
            figure(now) + (f" ({now / before:.1f}x)" if before > 0 else "") for before, now in pairwise(times)
        ]
        lines.append([label, *cells, figure(timings[sizes[-1]].peak_megabytes or math.nan)])
    yield markdown([bench.options.mode, *map(_tokens, sizes), "Peak MB"], lines)


def prepared(bench: Bench) -> Iterator[str]:
    """Another query on a prepared context of 100k tokens, budget 2,000."""
    compressor, firsts, laters = submax.Compressor(bench.options.mode), [], []
    compressor.warm_up()
    samples = texts.english(bench.options.data).take(100_000, 5)

    def first_call(sample: texts.Sample) -> submax.Prepared:
        context = compressor.prepare(sample.text)
        context.compress(sample.query, budget=2000)
        return context

    for sample in samples:
        seconds, context = timed(partial(first_call, sample))
        firsts.append(seconds)
        others = (other.query for other in samples if other is not sample)
        laters += (timed(partial(context.compress, query, budget=2000))[0] for query in others)
    first, later = 1000 * median(firsts), 1000 * median(laters)
    yield markdown(["", "ms"], [["The first call", figure(first)], ["Another query", figure(later)]])


def _tokens(size: int) -> str:
    return f"{scaled(size)} tokens"


def _rate(timing: Timing | None) -> str:
    return "not run" if timing is None else scaled(timing.rate) + "†" * timing.carried


def _lead(ours: Timing, theirs: Timing) -> str:
    return figure(ours.rate / theirs.rate) + "†" * theirs.carried
