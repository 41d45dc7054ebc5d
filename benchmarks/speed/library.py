"""The library call, from a string to a result: against peers, by kind of text, by size and when prepared."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from statistics import median

import submax
from benchmarks.common import novel
from benchmarks.speed import texts
from benchmarks.speed.bench import (
    QUERIES,
    REPEATS,
    Bench,
    Check,
    Entry,
    Timing,
    figure,
    scaled,
    timed,
    verdicts,
)
from benchmarks.systems import LABELS, MODES, PEERS
from submax.evaluation.report import markdown

_ANY_SIZE = list(REPEATS)
_LEAST_LEAD = {
    ("fast", "textcrusher"): dict.fromkeys(_ANY_SIZE, 1) | {1_000: 0.5},
    ("balanced", "llmlingua"): dict.fromkeys(_ANY_SIZE, 1500),
    ("balanced", "llmslim"): dict.fromkeys(_ANY_SIZE, 4),
    ("best", "llmlingua"): {1_000: 15, 10_000: 100, 100_000: 500},
}
_MOST_MEGABYTES = {10_000: 350, 1_000_000: 800}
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
    if not bench.options.peers:
        return
    lines = [
        [
            f"{mode} / {LABELS[peer]}",
            QUERIES[query],
            *(_lead(runs[mode, query][size], runs[peer, query][size], least.get(size)) for size in sizes),
        ]
        for (mode, peer), least in _LEAST_LEAD.items()
        for query in QUERIES
    ]
    yield markdown(["Times as fast (target)", "", *map(_tokens, sizes)], lines, labels=2)
    yield f"{_CARRIED} Bold is short of its target."


def memory(bench: Bench) -> Iterator[str]:
    """Peak memory of the whole process, in MB."""
    sizes = [size for size in _MOST_MEGABYTES if size in bench.options.sizes]
    peaks = {
        system: [bench.prose(system, True)[size].peak_megabytes for size in sizes]
        for system in bench.systems(*MODES, *PEERS)
    }
    lines = [[LABELS[s], *(figure(peak) if peak else "not run" for peak in row)] for s, row in peaks.items()]
    yield markdown(["", *map(_tokens, sizes)], lines)
    checks = [
        Check(f"Default mode, {_tokens(size)}", peak, " MB", most=_MOST_MEGABYTES[size])
        for size, peak in zip(sizes, peaks["balanced"], strict=True)
        if peak
    ]
    if text := novel(bench.options.data):
        book = texts.Sample(text, "Why did Pierre marry Helene?", texts.count_tokens(text))
        if peak := bench.race({0: Entry("balanced", {1_000_000: [book]}, True)})[0][1_000_000].peak_megabytes:
            checks.append(Check(f"All of War and Peace, {_tokens(book.tokens)}", peak, " MB", most=1000))
    yield verdicts(checks)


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
            cells.append(_bold(f"{scaled(timing.rate)} ({slowdown:.1f}x)", slowdown > 3))
        lines.append([kind, label, *cells])
    yield markdown([options.mode, "", *map(_tokens, sorted(options.sizes))], lines, labels=2)
    yield "Bold is past the target of 3x."


def scaling(bench: Bench) -> Iterator[str]:
    """Ten times the input: milliseconds, and the growth from the size before."""
    sizes = [size for size in REPEATS if size <= 10 * max(bench.options.sizes)]
    samples, lines = bench.samples(texts.english(bench.options.data, real=False), sizes), []
    for query, label in QUERIES.items():
        timings = bench.race({0: Entry(bench.options.mode, samples, query)})[0]
        times = [math.nan, *(1000 * size / timings[size].rate for size in sizes)]
        cells = [
            _bold(figure(now) + (f" ({now / before:.1f}x)" if before > 0 else ""), now > 15 * before)
            for before, now in pairwise(times)
        ]
        lines.append([label, *cells, figure(timings[sizes[-1]].peak_megabytes or math.nan)])
    yield markdown([bench.options.mode, *map(_tokens, sizes), "Peak MB"], lines)
    yield "Bold is past the target of 15x."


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
    yield verdicts([Check(f"{figure(first)} ms, then {figure(later)} ms", first / later, "x", least=5)])


def _tokens(size: int) -> str:
    return f"{scaled(size)} tokens"


def _rate(timing: Timing | None) -> str:
    return "not run" if timing is None else scaled(timing.rate) + "†" * timing.carried


def _lead(ours: Timing, theirs: Timing, least: float | None) -> str:
    lead = ours.rate / theirs.rate
    text = _bold(figure(lead), lead < (least or 0)) + "†" * theirs.carried
    return f"{text} ({least:,})" if least else text


def _bold(text: str, missed: bool) -> str:
    return f"**{text}**" if missed else text
