"""Quality against tokens, as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from submax.errors import InputError, needs_extra
from submax.evaluation.report import MEASURES
from submax.evaluation.summary import Summary
from submax.evaluation.trials import UNCOMPRESSED

with needs_extra("eval"):
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_INK, _BLUE = "#555555", "#1f5fbf"
_COLUMNS = 3
_PLOTTED = ("evidence", "answer", "facts", "summary", "exact", "f1", "rougeL", "bertscore")


class Panel(NamedTuple):
    title: str
    measure: str
    summaries: Sequence[Summary]


def plot_measures(summaries: Sequence[Summary], path: Path) -> None:
    """A panel for each main measure that applies."""
    present = (measure for measure in _PLOTTED if any(measure in summary.scores for summary in summaries))
    if panels := [Panel(f"{MEASURES[measure]} (%)", measure, summaries) for measure in present]:
        plot(panels, path)


def plot(panels: Sequence[Panel], path: Path, colours: Mapping[str, str] | None = None) -> None:
    """A line for each system. The first system's is bold, in the band of its confidence intervals."""
    figure, all_axes = canvas(len(panels))
    for panel, axes in zip(panels, all_axes, strict=True):
        _draw(panel, axes, colours or {})
    legend = {
        label: handle
        for axes in all_axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    save(figure, path)


def canvas(panels: int, width: float = 3.6, height: float = 2.9) -> tuple[Figure, list[Axes]]:
    rows = -(-panels // _COLUMNS)
    columns = -(-panels // rows)
    figure = Figure(figsize=(width * columns + 0.6, height * rows + 0.5), layout="constrained")
    all_axes = [figure.add_subplot(rows, columns, number + 1) for number in range(panels)]
    for axes in all_axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color("#bbbbbb")
        axes.tick_params(which="both", length=0, labelsize=9, labelcolor=_INK)
        axes.grid(color="#eeeeee")
        axes.set_axisbelow(True)
    return figure, all_axes


def save(figure: Figure, path: Path) -> None:
    try:
        with matplotlib.rc_context({"svg.hashsalt": "submax"}):  # the same figures give the same ids
            figure.savefig(path, dpi=110)
    except OSError as error:
        raise InputError(f"cannot write {path} ({error.strerror}): choose another path") from error


def _draw(panel: Panel, axes: Axes, colours: Mapping[str, str]) -> None:
    scored = sorted((s for s in panel.summaries if panel.measure in s.scores), key=lambda s: s.ratio)
    systems = dict.fromkeys(s.system for s in panel.summaries if panel.measure in s.scores)
    leading = next((system for system in systems if system != UNCOMPRESSED), None)
    for system in systems:
        tokens = [s.tokens for s in scored if s.system == system]
        scores = [s.scores[panel.measure] for s in scored if s.system == system]
        means, colour, bold = [score.mean for score in scores], colours.get(system, _BLUE), system == leading
        if system == UNCOMPRESSED:
            axes.axhline(means[0], color=_INK, linestyle=":", linewidth=1)
            axes.plot(tokens, means, "D", color=_INK, markersize=5, label=system)
            continue
        axes.plot(
            tokens, means, "o-", color=colour, lw=1.2 + bold, ms=3 + 2 * bold, zorder=2 + bold, label=system
        )
        if bold:
            lows, highs = [score.low for score in scores], [score.high for score in scores]
            axes.fill_between(tokens, lows, highs, color=colour, alpha=0.15, linewidth=0)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(nbins=5)
    axes.set_xlabel("tokens in the context, mean", fontsize=9, color=_INK)
    axes.set_title(panel.title, loc="left", fontsize=10, fontweight="bold")
