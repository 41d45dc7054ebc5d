"""A second opinion from a sentence model, as a shift to each logit."""

from typing import NamedTuple

import numpy as np

from submax.features.extract import Features, in_context
from submax.jit import Floats
from submax.models.protocols import Encoder, Reranker, encode, rerank

SHORTLIST = 24
"""The most units that a transformer or reranker reads for one query."""
RESCORER_TRUST, ENCODER_TRUST, RERANKER_TRUST = 1.0, 1.0, 2.5
"""The shift for a score one standard deviation above what the direct match suggests."""


class Judges(NamedTuple):
    encoder: Encoder | None  # has encoded every piece
    rescorer: Encoder | None  # encodes the shortlist
    reranker: Reranker | None


NO_JUDGES = Judges(None, None, None)


def opinions(
    features: Features, judges: Judges, query: str, direct: Floats, linked: Floats, agreement: float
) -> Floats:
    """The shifts for pieces that have these logits, whose chances overlap by `agreement`.

    Where links change the picture, the question has hops, and a model that reads one unit is a poor judge.
    """
    shifts, units = np.zeros(len(direct), np.float32), features.units
    if judges.encoder is not None and features.encodings is not None:
        (asked,) = encode(judges.encoder, [query], features.encodings.shape[1])
        shifts[units] = ENCODER_TRUST * _surprise(
            np.einsum("nd,d->n", features.encodings, asked)[units], direct[units]
        )
    if judges.reranker is None and judges.rescorer is None:
        return shifts
    shortlist = np.sort(np.argsort(-linked - shifts, kind="stable")[: min(SHORTLIST, int(units.sum()))])
    texts = [in_context(features.text, features.pieces, piece) for piece in shortlist]
    if judges.reranker is not None:
        shifts[shortlist] += (
            RERANKER_TRUST
            * agreement**3
            * _surprise(_as_logits(rerank(judges.reranker, query, texts)), direct[shortlist])
        )
    elif judges.rescorer is not None:
        vectors = encode(judges.rescorer, [query, *texts])
        shifts[shortlist] += (
            RESCORER_TRUST
            * agreement**3
            * _surprise(np.einsum("nd,d->n", vectors[1:], vectors[0]), direct[shortlist])
        )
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
