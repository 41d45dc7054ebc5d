"""One row, compressed by one system at one ratio, and the marks that it earns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from submax import BudgetError, Compressor
from submax.evaluation.retention import Marks, Retention
from submax.evaluation.rows import Row
from submax.support.progress import progress

UNCOMPRESSED = "uncompressed"


class Case:
    """A row with its uncompressed text, and the tokenizer that its budgets are counted in."""

    def __init__(self, row: Row, compressor: Compressor) -> None:
        whole = compressor.compress(row.documents, ratio=1)
        self.row, self.text, self.tokens, self.count = row, whole.text, whole.tokens, compressor.count
        self.retention = Retention(row, self.text)

    def budget(self, ratio: float) -> int:
        return int(ratio * self.tokens)

    def clip(self, text: str, ratio: float) -> str:
        """The start of `text` that fits the budget, so that a system gains nothing by overshooting."""
        budget = self.budget(ratio)
        while (tokens := self.count(text)) > budget:
            text = text[: len(text) * budget // tokens]
        return text


System = Callable[[Case, float], str]
"""Any compressor: from a case and a ratio to the compressed text."""


@dataclass
class Trial:
    case: Case
    system: str
    ratio: float
    text: str
    tokens: int
    marks: Marks
    reply: str | None = None
    failure: str | None = None


def uncompressed(cases: Iterable[Case]) -> list[Trial]:
    return [
        Trial(case, UNCOMPRESSED, 1.0, case.text, case.tokens, case.retention(case.text)) for case in cases
    ]


def run_trials(cases: Sequence[Case], name: str, system: System, ratios: Sequence[float]) -> list[Trial]:
    trials: list[Trial] = []
    with progress(f"compressing with {name}", len(cases), "rows") as bar:
        for case in cases:
            trials += (_trial(case, name, system, ratio) for ratio in ratios)
            bar.update()
    return trials


def _trial(case: Case, name: str, system: System, ratio: float) -> Trial:
    try:
        output, failure = system(case, ratio), None
    except BudgetError as error:  # the ratio's own doing, so the row counts, as one that kept nothing
        output, failure = "", f"scored as empty, because {error}"
    text = case.clip(output, ratio)
    marks = case.retention(text) | {"over": text != output}
    return Trial(case, name, ratio, text, case.count(text), marks, failure=failure)
