"""A second opinion from a sentence model, which a network weighs together with what was known before."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from submax.core.features.extract import Features
from submax.core.features.shape import Shape
from submax.core.jit import Doubles, FloatRows, Floats, Ints, Sealed, kernel
from submax.core.models.protocols import Encoder, Reranker, encode, rerank
from submax.core.relevance.signals import Opinion
from submax.core.units.pieces import Pieces, in_context

STRETCHES, UNITS = 24, 16
"""For one query, a transformer or reranker reads the likeliest stretches, and the likeliest units alone."""
_WORDS, _LEAST_WORDS = 45, 15
"""A stretch has about this many words, and ends with a paragraph once it has the lesser number."""


class SentenceModels(NamedTuple):
    """The models, any of which may be missing, and the text that they read."""

    text: str
    pieces: Pieces
    encoder: Encoder | None
    encodings: FloatRows | None  # each piece, as the encoder sees it
    reader: Encoder | None  # encodes the shortlist
    reranker: Reranker | None


class Scores(NamedTuple):
    """By piece: a model's score for its stretch and for itself, or NaN if the model did not read that."""

    stretch: Floats
    unit: Floats


def by_encoder(models: SentenceModels, query: str, stretches: Ints) -> Scores | None:
    if models.encoder is None or models.encodings is None:
        return None
    (asked,) = encode(models.encoder, [query], models.encodings.shape[1])
    cosines = np.einsum("nd,d->n", models.encodings, asked)
    means = np.bincount(stretches, cosines) / np.bincount(stretches)
    return Scores(means[stretches].astype(np.float32), cosines)


def by_shortlist(models: SentenceModels, query: str, stretches: Ints, chances: Doubles) -> Scores | None:
    totals = np.bincount(stretches, chances)
    shortlist, units = _likeliest(totals, STRETCHES), _likeliest(chances, UNITS)
    firsts = np.append(stretches.searchsorted(shortlist), units).tolist()
    lasts = np.append(stretches.searchsorted(shortlist, "right") - 1, units).tolist()
    spans, places = np.unique([firsts, lasts], axis=1, return_inverse=True)
    texts = [" ".join(in_context(models.text, models.pieces, *span).split()) for span in spans.T]
    if models.reranker is not None:
        read = _as_logits(rerank(models.reranker, query, texts))
    elif models.reader is not None:
        vectors = encode(models.reader, [query, *texts])
        read = np.einsum("nd,d->n", vectors[1:], vectors[0])
    else:
        return None
    by_stretch, by_unit = np.full(len(totals), np.nan, np.float32), np.full(len(chances), np.nan, np.float32)
    by_stretch[shortlist], by_unit[units] = np.split(read[places.ravel()], [len(shortlist)])
    return Scores(by_stretch[stretches], by_unit)


def describe_opinion(scores: Scores, stretches: Ints, direct: Doubles, linked: Doubles) -> FloatRows:
    """The `Opinion` signals. They do not depend on the scale of `scores`, so one network serves any model."""
    signals = np.zeros((len(Opinion), len(stretches)), np.float32)
    signals[Opinion.LOG_CHANCE] = np.log(linked / linked.max() + 1e-9) / 5
    signals[Opinion.DIRECT_LOG_CHANCE] = np.log(direct / direct.max() + 1e-9) / 5
    signals[Opinion.STRETCH_LOG_CHANCE] = np.log(np.bincount(stretches, linked) + 1e-9)[stretches] / 5
    signals[Opinion.AGREEMENT] = np.minimum(direct, linked).sum()
    for first, values in zip((Opinion.STRETCH_READ, Opinion.UNIT_READ), scores, strict=True):
        read = ~np.isnan(values)
        standard = (values[read] - values[read].mean()) / max(values[read].std(), 1e-6)
        signals[first : first + 3, read] = (
            np.ones_like(standard),
            standard / 2,
            np.exp(2 * (standard - standard.max())),
        )
    return signals


def _likeliest(chances: NDArray[Any], most: int) -> NDArray[np.intp]:
    return np.argsort(-chances, kind="stable")[: min(most, np.count_nonzero(chances))]


@kernel
def find_stretches(sealed: Sealed[Features]) -> Ints:
    """Each piece's stretch: a few whole pieces of one document, which make more sense than one alone."""
    features = sealed.contents
    stretches, words_before = np.empty(len(features.pieces), np.int32), features.words.tokens.offsets
    count, size = -1, 0
    for document in range(len(features.documents) - 1):
        for piece in range(features.documents[document], features.documents[document + 1]):
            words = words_before[piece + 1] - words_before[piece]
            ended = size >= _LEAST_WORDS and features.shapes[Shape.OPENS_PARAGRAPH, piece] > 0
            if piece == features.documents[document] or ended or (size and size + words / 2 > _WORDS):
                count, size = count + 1, 0
            stretches[piece], size = count, size + words
    return stretches


def _as_logits(scores: Floats) -> Floats:
    """Some rerankers return probabilities, which crowd at 0 and 1."""
    if scores.min() < 0 or scores.max() > 1:
        return scores
    logits: Floats = np.log((scores + 1e-6) / (1 + 1e-6 - scores))
    return logits
