"""The settings that every interface shares, and their checks."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from enum import Enum
from numbers import Integral, Real
from typing import ClassVar, Literal, get_args

from submax.decisions import Span
from submax.errors import InputError

Mode = Literal["fast", "balanced", "best"]
Solver = Literal["lazy", "full", "epsilon"]
Language = Literal["python", "javascript", "typescript", "go", "rust", "java"]
Kind = Literal[
    "prose",
    "markdown",
    "tagged",
    "examples",
    "transcript",
    "json",
    "csv",
    "code",
    "log",
    "run",
    "diff",
    "lines",
    "unit",  # each document is one ready-made unit
    Language,
]

DEFAULT_MODE: Mode = "fast"
DEFAULT_RATIO = 0.3
DEFAULT_LEAST_BUDGET = 256


class Every(Enum):
    """A whole class of units, for `keep`."""

    RECORD = "record"
    """JSON records and values, and the rows of CSV and Markdown tables. Not the prose in a long string."""
    CODE = "code"
    """Code and diffs, fenced or not."""


Query = str | Sequence[str] | None
Rule = str | re.Pattern[str] | Every | Span
Keep = Rule | Iterable[Rule]


@dataclass(frozen=True, kw_only=True)
class Weights:
    """The weights of the objective. Each term is scaled so that the whole input scores at most 1.

    Start from `Weights.QUERY` or `Weights.NO_QUERY`, with `dataclasses.replace`. A field left out
    has its value in `Weights.QUERY`.
    """

    coverage: float = 0.03
    """Reward for each distinct term, once."""
    diversity: float = 0.0
    """Reward for units that point in new directions: the log-determinant."""
    relevance: float = 1.0
    """Reward for bearing on the query or, with no query, for being central to the text."""
    token_price: float = 0.001
    """The price of keeping everything. A unit worth less than its share is dropped, even if it fits."""

    QUERY: ClassVar["Weights"]
    NO_QUERY: ClassVar["Weights"]

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
                raise InputError(f"the {field.name} weight must be a finite number, 0 or more, not {value!r}")


Weights.QUERY = Weights()
Weights.NO_QUERY = Weights(coverage=0.35)


def as_patterns(keep: Keep) -> list[Rule]:
    """`keep` as a list. A string matches whatever the white space in it, so also across a wrapped line."""
    rules: list[Rule] = []
    for item in keep if isinstance(keep, Iterable) and not isinstance(keep, str | Span) else [keep]:
        if isinstance(item, str) and item.strip():
            rules.append(" ".join(item.split()))
        elif isinstance(item, Every | Span) or (
            isinstance(item, re.Pattern) and isinstance(item.pattern, str)
        ):
            rules.append(item)
        else:
            raise InputError(
                "keep takes strings that are not blank, compiled patterns, submax.Every and submax.Span, "
                f"not {item!r:.40}"
            )
    return rules


def check_choice(name: str, value: object, choices: object) -> None:
    """Refuse a value that is not in the `Literal` type `choices`."""
    if value not in get_args(choices):
        raise InputError(f"unknown {name} {value!r}: choose one of {', '.join(get_args(choices))}")


def check_size(ratio: object, budget: object) -> None:
    """Refuse a ratio or budget that has no meaning."""
    if ratio is not None and budget is not None:
        raise InputError("give either a ratio or a budget, not both")
    if ratio is not None and (
        isinstance(ratio, bool) or not (isinstance(ratio, Real) and 0 < float(ratio) <= 1)
    ):
        raise InputError(
            f"ratio is the share of tokens to keep: give a number in (0, 1] such as 0.2, not {ratio!r}"
        )
    if budget is not None and (
        isinstance(budget, bool) or not (isinstance(budget, Integral) and int(budget) > 0)
    ):
        raise InputError(f"budget is a number of tokens: give a whole number above 0, not {budget!r}")


def resolve_budget(tokens: int, ratio: float | None, budget: int | None) -> int:
    """The most tokens that the output may have, for an input of `tokens`."""
    if budget is not None:
        return int(budget)
    if ratio is None:
        return max(resolve_budget(tokens, DEFAULT_RATIO, None), DEFAULT_LEAST_BUDGET)
    return int(ratio * tokens)


def may_fit(characters: int, ratio: float | None, budget: int | None) -> bool:
    """Whether input of this size might be within its budget, at a generous 16 characters a token."""
    return (
        ratio == 1 or not characters
        if ratio is not None
        else characters <= 16 * (budget or DEFAULT_LEAST_BUDGET)
    )
