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


class Judges(NamedTuple):
    """The sentence models, and the text that they read."""

    text: str
    pieces: Pieces
    encoder: Encoder | None
    encodings: Floats | None  # each piece, as the encoder sees it
    rescorer: Encoder | None  # encodes the shortlist
    reranker: Reranker | None


def opinions(judges: Judges, query: str, direct: Floats, linked: Floats) -> Floats:
    """The shifts for pieces that have these logits.

    Where links change the picture, the question has hops, and a model that reads one unit is a poor judge.
    """
    shifts, units = np.zeros(len(direct), np.float32), np.isfinite(direct)
    if judges.encoder is not None and judges.encodings is not None:
        (asked,) = encode(judges.encoder, [query], judges.encodings.shape[1])
        cosines = np.einsum("nd,d->n", judges.encodings, asked)
        shifts[units] = ENCODER_TRUST * _surprise(cosines[units], direct[units])
    if judges.reranker is None and judges.rescorer is None:
        return shifts
    shortlist = np.sort(np.argsort(-linked - shifts, kind="stable")[: min(SHORTLIST, int(units.sum()))])
    texts = [in_context(judges.text, judges.pieces, piece) for piece in shortlist]
    if judges.reranker is not None:
        trust, scores = RERANKER_TRUST, _as_logits(rerank(judges.reranker, query, texts))
    else:
        assert judges.rescorer is not None
        vectors = encode(judges.rescorer, [query, *texts])
        trust, scores = RESCORER_TRUST, np.einsum("nd,d->n", vectors[1:], vectors[0])
    agreement = float(np.minimum(softmax(direct, judges.pieces), softmax(linked, judges.pieces)).sum())
    shifts[shortlist] += trust * agreement**3 * _surprise(scores, direct[shortlist])
    return shifts


def _surprise(scores: Floats, direct: Floats) -> Floats:
    """What the direct match does not explain. A second hop looks poor to both, and so loses nothing."""
    scores, direct = _standard(scores), _standard(direct)
    surprise: Floats = scores - max((scores * direct).mean(), 0) * direct
    return surprise


def _as_logits(scores: Floats) -> Floats:
    """Some rerankers return probabilities, which crowd at 0 and 1."""
    if scores.min() < 0 or scores.max() > 1:
        return scores
    logits: Floats = np.log((scores + 1e-6) / (1 + 1e-6 - scores))
    return logits


def _standard(scores: Floats) -> Floats:
    standard: Floats = (scores - scores.mean()) / max(scores.std(), np.float32(1e-6))
    return standard
