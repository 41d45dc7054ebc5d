"""Results as JSON, or as a table that reads in a terminal and pastes as Markdown."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from submax.evaluation.summary import Estimate, Summary
from submax.evaluation.trials import UNCOMPRESSED, Trial

MEASURES = {
    "evidence": "Evidence kept",
    "answer": "Answer kept",
    "facts": "Facts kept",
    "summary": "Summary kept",
    "exact": "Exact match",
    "f1": "F1",
    "f1_change": "F1 change",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bleu": "BLEU",
    "bertscore": "BERTScore",
}
_MOST_FAILURES = 5


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are set left, and the others right."""
    cells = [header, *lines]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * (width - 1) + ("-" if at < labels else ":") for at, width in enumerate(widths)])
    padded = (
        (cell.ljust(widths[at]) if at < labels else cell.rjust(widths[at]) for at, cell in enumerate(line))
        for line in cells
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def as_table(summaries: Sequence[Summary]) -> str:
    """A column for each ratio, and a line for each measure that applies."""
    lines = [["Tokens, mean", *(f"{summary.tokens:,.0f}" for summary in summaries), str(summaries[0].rows)]]
    for measure, label in MEASURES.items():
        scores = [summary.scores.get(measure) for summary in summaries]
        if rows := sorted({score.rows for score in scores if score}):
            counted = f"{rows[0]} to {rows[-1]}" if len(rows) > 1 else str(rows[0])
            lines.append([label, *map(interval, scores), counted])
    if any(summary.failures for summary in summaries):
        lines.append(["Failures", *(str(summary.failures) for summary in summaries), ""])
    headings = (s.system if s.system == UNCOMPRESSED else f"{100 * s.ratio:g}% kept" for s in summaries)
    return markdown(["Percent [95% interval]", *headings, "Rows"], lines)


def interval(score: Estimate | None) -> str:
    return "" if score is None else f"{score.mean:.1f} [{score.low:.1f}, {score.high:.1f}]"


def as_json(summaries: Sequence[Summary], trials: Sequence[Trial]) -> str:
    rows = [
        {
            "id": trial.case.row.id,
            "system": trial.system,
            "ratio": trial.ratio,
            "tokens": trial.tokens,
            "scores": {measure: 100.0 * mark for measure, mark in trial.marks.items()},
            "reply": trial.reply,
            "failure": trial.failure,
        }
        for trial in trials
    ]
    return json.dumps({"summary": list(map(asdict, summaries)), "rows": rows}, ensure_ascii=False, indent=2)


def failures(trials: Sequence[Trial]) -> list[str]:
    """A line for each of the first few kinds of failure."""
    kinds = defaultdict(list)
    for trial in trials:
        if trial.failure:
            kinds[trial.failure].append(trial)
    lines = [
        f"{len(failed)} failed, first row {failed[0].case.row.id} at ratio {failed[0].ratio:g}: {failure}"
        for failure, failed in kinds.items()
    ]
    return (
        lines
        if len(lines) <= _MOST_FAILURES
        else [*lines[:_MOST_FAILURES], "--json lists the other failures"]
    )
