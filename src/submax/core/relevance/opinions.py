"""A second opinion from a sentence model, as a shift to each logit."""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Floats
from submax.core.models.protocols import Encoder, Reranker, encode, rerank
from submax.core.relevance.chances import softmax
from submax.core.units.pieces import Pieces, in_context

SHORTLIST = 24
"""The most units that a transformer or reranker reads for one query."""
RESCORER_TRUST, ENCODER_TRUST, RERANKER_TRUST = 1.0, 1.0, 2.5
"""The shift for a score one standard deviation above what the direct match suggests."""


class SentenceModels(NamedTuple):
    """The sentence models, and the text that they read."""

    text: str
    pieces: Pieces
    encoder: Encoder | None
    encodings: Floats | None  # each piece, as the encoder sees it
    rescorer: Encoder | None  # encodes the shortlist
    reranker: Reranker | None


def opinions(models: SentenceModels, query: str, direct: Floats, linked: Floats) -> Floats:
    """The shifts for pieces that have these logits.

    Where links change the picture, the question has hops, and a model that reads one unit is a poor judge.
    """
    shifts, units = np.zeros(len(direct), np.float32), np.isfinite(direct)
    if models.encoder is not None and models.encodings is not None:
        (asked,) = encode(models.encoder, [query], models.encodings.shape[1])
        cosines = np.einsum("nd,d->n", models.encodings, asked)
        shifts[units] = ENCODER_TRUST * _residual(cosines[units], direct[units])
    if models.reranker is None and models.rescorer is None:
        return shifts
    shortlist = np.sort(np.argsort(-linked - shifts, kind="stable")[: min(SHORTLIST, int(units.sum()))])
    texts = [in_context(models.text, models.pieces, piece) for piece in shortlist]
    if models.reranker is not None:
        trust, scores = RERANKER_TRUST, _as_logits(rerank(models.reranker, query, texts))
    else:
        assert models.rescorer is not None
        vectors = encode(models.rescorer, [query, *texts])
        trust, scores = RESCORER_TRUST, np.einsum("nd,d->n", vectors[1:], vectors[0])
    agreement = float(np.minimum(softmax(direct, models.pieces), softmax(linked, models.pieces)).sum())
    shifts[shortlist] += trust * agreement**3 * _residual(scores, direct[shortlist])
    return shifts


def _residual(scores: Floats, direct: Floats) -> Floats:
    """What the direct match does not explain. A second hop looks poor to both, and so loses nothing."""
    scores, direct = _standard(scores), _standard(direct)
    residual: Floats = scores - max((scores * direct).mean(), 0) * direct
    return residual


def _as_logits(scores: Floats) -> Floats:
    """Some rerankers return probabilities, which crowd at 0 and 1."""
    if scores.min() < 0 or scores.max() > 1:
        return scores
    logits: Floats = np.log((scores + 1e-6) / (1 + 1e-6 - scores))
    return logits


def _standard(scores: Floats) -> Floats:
    standard: Floats = (scores - scores.mean()) / max(scores.std(), np.float32(1e-6))
    return standard
