"""Quality against speed, for all systems."""

import json
from collections.abc import Iterator
from statistics import fmean

from matplotlib.axes import Axes

from benchmarks.speed.bench import Bench, scaled
from benchmarks.systems import BASELINES, COLOURS, LABELS, OURS
from submax.evaluation.plot import canvas, save
from submax.evaluation.report import markdown

_SIZE = 10_000
_MEASURES = {
    "Answer kept, mean of 4 sets (%)": [
        f"{task} answer 0.2" for task in ("hotpotqa", "2wiki", "musique", "nq20")
    ],
    "HotpotQA F1 through a reader": ["hotpotqa f1 0.2"],
}


def frontier(bench: Bench) -> Iterator[str]:
    """Quality at 20% kept, against tokens per second on 10k tokens with a query."""
    saved = {}
    for path in bench.options.out.glob("quality-*.json"):
        saved |= json.loads(path.read_text())
    quality = {
        title: _means([saved[key] for key in keys])
        for title, keys in _MEASURES.items()
        if saved.keys() >= set(keys)
    }
    if not quality or _SIZE not in bench.options.sizes:
        yield "Not run: run the quality benchmark first, with the same `--out`, and time 10k tokens."
        return
    systems = [
        s for s in bench.systems(*OURS, *BASELINES[1:]) if any(LABELS[s] in q for q in quality.values())
    ]
    rates = {LABELS[system]: bench.prose(system, True)[_SIZE].rate for system in systems}
    lines = [
        [
            label,
            scaled(rate),
            *(f"{scores[label]:.1f}" if label in scores else "" for scores in quality.values()),
        ]
        for label, rate in rates.items()
    ]
    yield markdown(["", "Tokens/s", *quality], lines)
    yield (
        "The two top-k baselines are this benchmark's own plain Python, and are not tuned for speed. "
        "Slow systems' retention is on samples, as the quality tables show."
    )
    figure, all_axes = canvas(len(quality), width=4.8, height=3.4)
    for axes, (title, scores) in zip(all_axes, quality.items(), strict=True):
        _draw(axes, title, scores, rates)
    save(figure, bench.options.out / "quality-speed.png")


def _means(sets: list[dict[str, dict[str, float] | None]]) -> dict[str, float]:
    return {
        label: fmean(s[label]["mean"] for s in sets) for label in sets[0] if all(s.get(label) for s in sets)
    }


def _draw(axes: Axes, title: str, scores: dict[str, float], rates: dict[str, float]) -> None:
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.set_xlabel("tokens per second", fontsize=9, color="#555555")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(lambda rate, _: scaled(rate))
    axes.margins(0.14)
    if start := scores.get(LABELS["start"]):
        axes.axhline(start, color="#999999", linestyle=":", linewidth=1)
        axes.text(
            0.5,
            start,
            LABELS["start"],
            transform=axes.get_yaxis_transform(),
            color="#777777",
            fontsize=8,
            ha="center",
            va="bottom",
        )
    for at, label in enumerate(label for label in rates if label in scores):
        ours, point = label.startswith("submax"), (rates[label], scores[label])
        axes.plot(*point, "o", color=COLOURS[label], markersize=8 if ours else 6)
        above = not ours or at % 2  # submax's modes lie close together, so their labels take turns
        text = label.removeprefix("submax best ") if "+" in label else label
        axes.annotate(
            text,
            point,
            (0, 7 if above else -14),
            textcoords="offset points",
            ha="center",
            fontsize=8,
            color=COLOURS[label],
            fontweight="bold" if ours else "normal",
        )
