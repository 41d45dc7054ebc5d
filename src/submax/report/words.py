"""The wording that both views share."""

from submax.decisions import Reason
from submax.report.subject import Explained

REASONS: dict[Reason, str] = {
    "fits": "the whole input fits the budget",
    "pinned": "it matches `keep`, or is an instruction, a question, or a run's verdict or failure",
    "selected": "it is among the most useful for its length",
    "needed": "another kept unit cannot be read without it",
    "cut": "it was too long for the budget, so only its start is kept",
    "routine": "it is a routine line, one of many that follow the same pattern",
    "repeat": "it repeats another unit, in the same words or nearly",
    "price": "it adds less than its tokens cost",
    "budget": "the budget had no room left for it",
}
GAINS = {
    "coverage": "new words",
    "diversity": "being unlike the rest",
    "relevance": "bearing on the question or the main topic",
}
FIGURES = (*GAINS, "price")
SCALE = "Each figure is a share of what the whole input is worth."


def summary(result: Explained) -> str:
    return f"kept {result.tokens:,} of {result.original_tokens:,} tokens ({result.ratio:.0%})"


def figure(gain: float) -> str:
    return f"{gain:.2g}"
