"""What survives in a compressed text. These measures need no reader."""

from collections import Counter
from itertools import pairwise
from statistics import fmean

from submax.evaluation.rows import Row
from submax.evaluation.words import phrase

Marks = dict[str, float]
"""A row's result for each measure that applies to it: a bool, or a share from 0 to 1."""


class Retention:
    """One row's labels, ready to be looked for in any number of outputs."""

    def __init__(self, row: Row, source: str) -> None:
        self._evidence = list(map(phrase, row.evidence))
        self._facts = [list(map(phrase, wordings)) for wordings in row.facts]
        self._answers = _findable(row, source)
        self._summary = _bigrams(phrase(row.summary or ""))

    def __call__(self, output: str) -> Marks:
        kept = phrase(output)
        marks: Marks = {}
        if self._evidence:
            marks["evidence"] = all(sentence in kept for sentence in self._evidence)
        if self._answers:
            marks["answer"] = any(answer in kept for answer in self._answers)
        if self._facts:
            marks["facts"] = fmean(any(wording in kept for wording in fact) for fact in self._facts)
        if self._summary:
            marks["summary"] = (self._summary & _bigrams(kept)).total() / self._summary.total()
        return marks


def _findable(row: Row, source: str) -> list[str]:
    """The answers whose survival means something: in the source, not in the query, and not yes or no."""
    query, whole = phrase(row.query or ""), phrase(source) if row.answers else ""
    return [
        answer
        for answer in map(phrase, row.answers)
        if answer.strip() not in ("", "yes", "no") and answer in whole and answer not in query
    ]


def _bigrams(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(text.split()))
