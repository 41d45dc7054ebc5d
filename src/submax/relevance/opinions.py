"""A second opinion from a sentence model, as a shift to each logit."""

from typing import NamedTuple

import numpy as np

from submax.features.extract import Features, in_context
from submax.jit import Doubles, Floats
from submax.models.protocols import Encoder, Reranker, encode, rerank

SHORTLIST = 24
"""The most units that a transformer or reranker reads for one query."""
ENCODER_TRUST, RERANKER_TRUST = 1.0, 1.5
"""The shift for a score one standard deviation above the others."""


class Judges(NamedTuple):
    encoder: Encoder | None  # has encoded every piece
    rescorer: Encoder | None  # encodes the shortlist
    reranker: Reranker | None


def encoder_opinion(encodings: Floats, encoder: Encoder, query: str) -> Floats:
    (asked,) = encode(encoder, [query], encodings.shape[1])
    return ENCODER_TRUST * _standard(np.einsum("nd,d->n", encodings, asked))


def shortlist_opinion(features: Features, judges: Judges, query: str, chances: Doubles) -> Floats:
    """Off the shortlist, a piece gets the shift of the shortlist's lower quartile."""
    shortlist = np.sort(np.argsort(-chances, kind="stable")[: min(SHORTLIST, int(features.units.sum()))])
    texts = [in_context(features.text, features.pieces, piece) for piece in shortlist]
    if judges.reranker is not None:
        opinions = RERANKER_TRUST * _standard(_as_logits(rerank(judges.reranker, query, texts)))
    else:
        assert judges.rescorer is not None
        vectors = encode(judges.rescorer, [query, *texts])
        opinions = ENCODER_TRUST * _standard(np.einsum("nd,d->n", vectors[1:], vectors[0]))
    shifts = np.full(len(chances), np.quantile(opinions, 0.25), np.float32)
    shifts[shortlist] = opinions
    return shifts


def _as_logits(scores: Floats) -> Floats:
    """Some rerankers return probabilities, which crowd at 0 and 1."""
    if scores.min() < 0 or scores.max() > 1:
        return scores
    logits: Floats = np.log((scores + 1e-6) / (1 + 1e-6 - scores))
    return logits


def _standard(scores: Floats) -> Floats:
    standard: Floats = (scores - scores.mean()) / max(scores.std(), np.float32(1e-6))
    return standard
