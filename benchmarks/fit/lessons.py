"""What the networks learn from: contexts, and the pieces of them that should be kept."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.quality import tasks
from submax import Compressor, Document
from submax.core.features.extract import Features
from submax.core.jit import Sealed, builder
from submax.core.models.static import StaticVectors
from submax.evaluation.rows import Row
from submax.evaluation.words import phrase, words

QUESTIONS = {"hotpotqa": 4, "2wiki": 2, "musique": 0.8, "nq20": 2, "xquad": 2, "qmsum": 0.6}
SUMMARIES = {"pubmed": 1, "multi_news": 1, "vcsum": 1}
"""Each set's weight in the loss."""
LOOKUPS = 0.7


class Lesson(NamedTuple):
    features: Features
    documents: np.ndarray  # their offsets among the pieces
    model: StaticVectors
    query: str
    weight: float
    needs: list[list[int]]  # one piece of each list should be kept
    worth: np.ndarray  # or, by piece, its share of a reference summary


def questions(data: Path) -> list[Lesson]:
    """Each row with the model, without it and, where it has titles, without those."""
    lessons = []
    for name, weight in QUESTIONS.items():
        rows = tasks.rows(name, data, "even")
        lessons += _lessons(rows, "balanced", 0.6 * weight) + _lessons(rows, "fast", 0.25 * weight)
        untitled = [
            replace(row, documents=[d.text for d in row.documents]) for row in rows if row.documents[0].title
        ]
        lessons += _lessons(untitled, "balanced", 0.15 * weight)
    return lessons + _lessons(_lookups(data), "balanced", LOOKUPS)


def summaries(data: Path) -> list[Lesson]:
    return [
        lesson
        for name, weight in SUMMARIES.items()
        for mode in ("balanced", "fast")
        for lesson in _lessons(tasks.rows(name, data, "even"), mode, weight)
    ]


def _lookups(data: Path) -> list[Row]:
    """A few words of a sentence as its query, so that plain search is learnt on other kinds of text."""
    random, rows = Random(0), []
    for name in ("multi_news", "pubmed", "qmsum"):
        for row in tasks.rows(name, data, "even"):
            text = "\n\n".join(document.text for document in row.documents)[:12_000]
            sentences = [
                sentence
                for sentence in text.split(". ")
                if 12 < len(sentence.split()) < 40 and "\n" not in sentence
            ]
            for sentence in random.sample(sentences, min(len(sentences), 2)):
                long = [word for word in sentence.split() if len(word) > 4] or sentence.split()
                places = sorted(random.sample(range(len(long)), min(len(long), random.randint(1, 5))))
                rows.append(
                    Row(row.id, (Document(text),), " ".join(long[at] for at in places), evidence=(sentence,))
                )
    return rows


@builder
def _unsealed(features: Sealed[Features]) -> Features:
    return features.contents


def _lessons(rows: list[Row], mode: str, weight: float) -> list[Lesson]:
    compressor, lessons = Compressor(mode), []
    for row in rows:
        prepared = compressor.prepare(row.documents)
        text, analysis = prepared._source.text, prepared._analyse()
        features, documents = _unsealed(analysis.features), analysis.layout.document_offsets
        texts = [phrase(text[start:end]) for start, end in features.pieces[["start", "end"]].tolist()]
        needs, worth = _needs(row, features, texts), _worth(row, features, texts)
        if needs or worth.any():
            lessons.append(
                Lesson(features, documents, analysis.model, row.query or "", weight / len(rows), needs, worth)
            )
    return lessons


def _needs(row: Row, features: Features, texts: list[str]) -> list[list[int]]:
    units, needs = np.flatnonzero(features.units).tolist(), []
    for sentence in map(phrase, row.evidence):
        holders = [unit for unit in units if sentence in texts[unit]]
        needs += [holders] if holders else [[u] for u in units if len(texts[u]) > 8 and texts[u] in sentence]
    if not row.evidence:
        answers = [
            answer for answer in map(phrase, row.answers) if answer not in phrase(f"{row.query} yes no")
        ]
        titles = [texts[label] if label >= 0 else "" for label in features.passages.labels]
        needs.append([u for u in units if any(answer in titles[u] + texts[u] for answer in answers)])
    return [need for need in needs if need]


def _worth(row: Row, features: Features, texts: list[str]) -> np.ndarray:
    """A word pair of the summary is shared among the pieces that have it."""
    if not row.summary:
        return np.zeros(len(texts))
    wanted, present = (
        Counter(pairwise(words(row.summary))),
        Counter(p for t in texts for p in pairwise(t.split())),
    )
    shares = [
        sum(min(1, wanted[pair] / present[pair] ** 0.5) for pair in set(pairwise(t.split()))) for t in texts
    ]
    return np.array(shares) * features.units
