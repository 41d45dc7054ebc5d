"""The examples for each network, in the order in which they depend on each other."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from benchmarks.fit.lessons import Lesson
from benchmarks.fit.training import Example, sample
from submax.core.features.shape import Shape
from submax.core.models.transformer import transformer
from submax.core.relevance import opinions
from submax.core.relevance.central import describe_centrality
from submax.core.relevance.links import follow_links
from submax.core.relevance.networks import as_network, logits_of
from submax.core.relevance.score import chances_of, match
from submax.core.relevance.signals import Direct
from submax.core.units.pieces import is_unit

Networks = dict[str, dict[str, Any]]
"""Those that have been fitted so far."""

_OPINIONS = 1200
"""How many contexts the transformer reads."""
_MADE_UP = ("lookups", "dialogues", "sections")
_NOT_ENGLISH = ("cmrc", "jsquad", "xquad")


def direct(lessons: list[Lesson], _: Networks) -> Iterator[Example]:
    random = np.random.default_rng(0)
    for lesson in lessons:
        signals = match(lesson.context.scorer, lesson.query)[1][: len(Direct)]
        likelihood = np.exp(3 * np.maximum(signals[Direct.AROUND], signals[Direct.OWN]))
        yield sample(_example(lesson, signals), likelihood * is_unit(lesson.context.pieces), random)


def linked(lessons: list[Lesson], networks: Networks) -> Iterator[Example]:
    random, first = np.random.default_rng(0), as_network(networks["direct"])
    for lesson in lessons:
        signals, logits = _link(lesson, first)
        yield sample(_example(lesson, signals), _likelihood(lesson, logits), random)


def opinion(lessons: list[Lesson], networks: Networks) -> Iterator[Example]:
    random, (first, second) = (
        np.random.default_rng(0),
        (as_network(networks[n]) for n in ("direct", "linked")),
    )
    lessons = [
        lesson for lesson in lessons if lesson.kind not in _MADE_UP + _NOT_ENGLISH and _has_vectors(lesson)
    ]
    weights = np.array([lesson.weight for lesson in lessons])
    for at in random.choice(len(lessons), _OPINIONS, replace=False, p=weights / weights.sum()):
        lesson, (scorer, text, pieces, _) = lessons[at], lessons[at].context
        signals, early = _link(lesson, first)
        logits, stretches = (
            logits_of(second, scorer.shapes, signals),
            opinions.find_stretches(scorer.features),
        )
        chances = chances_of(scorer.features, logits)
        models = opinions.SentenceModels(text, pieces, None, None, transformer(None), None)
        scores = opinions.by_shortlist(models, lesson.query, stretches, chances)
        described = opinions.describe_opinion(scores, stretches, chances_of(scorer.features, early), chances)
        yield sample(Example(described.T, lesson.worth, logits, 1.0), _likelihood(lesson, logits), random)


def bearing(lessons: list[Lesson], _: Networks) -> Iterator[Example]:
    """Each context with its own question, and with one from another set."""
    random = Random(0)
    lessons = [lesson for lesson in lessons if lesson.kind not in ("dialogues", "sections")]
    english = [lesson for lesson in lessons if lesson.kind not in _NOT_ENGLISH]
    weights = np.cumsum([min(lesson.weight, 0.002) for lesson in english]).tolist()
    for lesson in lessons:
        others = random.choices(english, cum_weights=weights, k=20)
        other = next(other for other in others if other.kind != lesson.kind)
        for query, wanted in ((lesson.query, 1), (other.query, 0)):
            weight = min(lesson.weight, 0.002)
            yield Example(match(lesson.context.scorer, query)[2].T, np.array([wanted]), np.zeros(1), weight)


def central(lessons: list[Lesson], _: Networks) -> Iterator[Example]:
    """The network learns worth per word, so each piece's length is an offset."""
    for lesson in lessons:
        scorer, units = lesson.context.scorer, is_unit(lesson.context.pieces)
        signals, worth, _, weight = _example(lesson, describe_centrality(scorer.features))
        lengths = np.log(np.expm1(3 * scorer.shapes[Shape.LOG_LENGTH]) + 0.1)
        yield Example(signals[units], worth[units], lengths[units], weight)


def _link(lesson: Lesson, first: Any) -> tuple[np.ndarray, np.ndarray]:
    matches, signals, _ = match(lesson.context.scorer, lesson.query)
    logits = logits_of(first, lesson.context.scorer.shapes, signals)
    follow_links(lesson.context.scorer.features, matches, logits, signals)
    return signals, logits


def _example(lesson: Lesson, signals: np.ndarray) -> Example:
    columns = np.concatenate((lesson.context.scorer.shapes, signals)).T
    return Example(columns, lesson.worth, np.zeros(len(columns)), lesson.weight)


def _likelihood(lesson: Lesson, logits: np.ndarray) -> np.ndarray:
    """Likely units tell the most, but every unit gets some chance."""
    roots = np.sqrt(chances_of(lesson.context.scorer.features, logits))
    return (roots + 0.2 * roots.mean()) * is_unit(lesson.context.pieces)


def _has_vectors(lesson: Lesson) -> bool:
    return lesson.context.scorer.vectors is not None
