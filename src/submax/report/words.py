"""The wording that both views share."""

from submax.result import Reason, Result

REASONS: dict[Reason, str] = {
    "fits": "the whole input fits the budget",
    "pinned": "it matches `keep`, or is an instruction or question",
    "selected": "it adds the most for its tokens",
    "needed": "another kept unit needs it",
    "cut": "it was too long for the budget, so only its start is kept",
    "repeat": "it repeats another unit",
    "price": "it adds less than its tokens cost",
    "budget": "other units made better use of the budget",
}
GAINS = ("coverage", "diversity", "relevance", "price")


def summary(result: Result) -> str:
    return f"kept {result.tokens:,} of {result.original_tokens:,} tokens ({result.ratio:.0%})"


def figure(gain: float) -> str:
    return f"{gain:.2g}"
