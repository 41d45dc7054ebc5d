"""Rows as the networks see them: analysed contexts, and how much each piece should be kept."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from re import escape, finditer
from typing import NamedTuple

import numpy as np

from benchmarks.fit.rows import Source
from submax import Compressor, Document
from submax.core.relevance.score import Scorer
from submax.core.units.pieces import Pieces, is_unit
from submax.evaluation.rows import Row
from submax.evaluation.words import phrase, words

_MOST_PLACES = 8
"""Of a short answer that stands in many places."""


class Context(NamedTuple):
    scorer: Scorer
    text: str
    pieces: Pieces
    phrases: list[str]  # by piece: its words, each after a space


class Lesson(NamedTuple):
    kind: str
    context: Context
    query: str
    worth: np.ndarray  # by piece; it adds up to 1
    weight: float


def lessons(sources: dict[str, Source], data: Path) -> list[Lesson]:
    """Some rows come again with word vectors, and some without their titles, as users give them too."""
    found, contexts = [], {}
    for kind, source in sources.items():
        rows = source.load(data)
        again = rows if len(rows) < 300 else rows[::2]
        untitled = [
            replace(row, documents=tuple(Document(d.text) for d in row.documents))
            for row in again
            if kind in ("hotpotqa", "2wiki", "musique", "nq20")
        ]
        for mode, share, group in (
            ("fast", 0.55, rows),
            ("balanced", 0.45, again),
            ("fast", 0.15, untitled),
        ):
            for row in group:
                if (key := (mode, *((d.title, d.text) for d in row.documents))) not in contexts:
                    contexts[key] = _analyse(mode, row)
                if (worth := _worth(row, contexts[key]) * is_unit(contexts[key].pieces)).any():
                    weight = source.weight * share / len(group)
                    found.append(Lesson(kind, contexts[key], row.query or "", worth / worth.sum(), weight))
    return found


def _analyse(mode: str, row: Row) -> Context:
    prepared = Compressor(mode).prepare(row.documents)
    text, pieces = prepared._job.source.text, prepared._analysis.layout.pieces
    phrases = [phrase(text[start:end]).rstrip() for start, end in pieces[["start", "end"]].tolist()]
    return Context(prepared._analysis.scorer, text, pieces, phrases)


def _worth(row: Row, context: Context) -> np.ndarray:
    if row.summary:
        return _summary_worth(row.summary, context.phrases)
    answers = [answer for answer in row.answers if phrase(answer) not in phrase(f"{row.query} yes no")]
    worth, has_words = np.zeros(len(context.phrases)), np.array(list(map(bool, context.phrases)))
    for wordings in [[sentence] for sentence in row.evidence] or [answers]:
        places = [place for wording in wordings for place in _places(wording, context.phrases)]
        for place in places:  # any one of them will do
            worth[place] = np.maximum(worth[place], 1 / len(places))
    return worth * has_words


def _places(wording: str, phrases: list[str]) -> Iterator[slice]:
    """The runs of pieces that hold some words."""
    starts = np.cumsum([0, *map(len, phrases)])
    matches = finditer(escape(phrase(wording)), "".join(phrases) + " ")
    for match in islice(matches, _MOST_PLACES):
        yield slice(starts.searchsorted(match.start(), "right") - 1, starts.searchsorted(match.end() - 1))


def _summary_worth(summary: str, phrases: list[str]) -> np.ndarray:
    """A word pair of the summary is shared among the pieces that have it."""
    wanted, pairs = Counter(pairwise(words(summary))), [list(pairwise(text.split())) for text in phrases]
    present = Counter(pair for own in pairs for pair in own)
    return np.array([sum(min(1, wanted[p] / present[p] ** 0.5) for p in sorted(set(own))) for own in pairs])
