"""Retention for the tasks whose rows have no labels that a compressed text could hold."""

import re
import warnings
from itertools import pairwise

from submax.evaluation.retention import Marks
from submax.evaluation.trials import Case
from submax.evaluation.words import phrase, words

_TELLING_LINE = 8
"""A line of this many words belongs to one example only."""


def vocabulary(case: Case, output: str) -> Marks:
    """The share of distinct pairs of Chinese characters that survive."""
    pairs = set(pairwise(words(case.text)))
    return {"vocabulary": len(pairs.intersection(pairwise(words(output)))) / len(pairs)}


def program(case: Case, output: str) -> Marks:
    """The share of distinct names that survive, and whether a program that compiled still does."""
    names = set(words(case.text))
    marks = {"names": len(names.intersection(words(output))) / len(names)}
    return marks | {"compiles": bool(output) and _compiles(output)} if _compiles(case.text) else marks


def examples(case: Case, output: str) -> Marks:
    """At least one worked example survives whole, and none survives in part."""
    kept = phrase(output)
    touched = [
        example
        for example in re.split(r"\n\s*\n(?=Question:)", case.text)
        if any(phrase(line) in kept for line in example.splitlines() if len(words(line)) >= _TELLING_LINE)
    ]
    return {"examples": bool(touched) and all(phrase(example) in kept for example in touched)}


def _compiles(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "<program>", "exec")
    except (SyntaxError, ValueError):
        return False
    return True
