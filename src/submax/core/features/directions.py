"""Each piece as a short vector of length 1, which is what diversity is measured in."""

import math

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.terms import Terms
from submax.core.jit import ByteRows, FloatRows, Sealed, kernel, step
from submax.core.linear import dot
from submax.core.models.protocols import unit_length
from submax.core.models.static import LENGTH, WIDTH
from submax.core.ragged import row

DIVERSITY_WIDTH = 32
"""A diversity gain costs the square of this."""
_HASHED = LENGTH / math.sqrt(WIDTH)  # the usual size of a cell in the model's vectors


@kernel
def directions_of(sealed: Sealed[Features], vectors: ByteRows) -> FloatRows:
    """The mean of a piece's terms, by rarity. A term points by its hash, and by its vector if any."""
    features = sealed.contents
    means = np.zeros((len(features.pieces), DIVERSITY_WIDTH), np.float32)
    _average(features.terms, vectors, means)
    return means


@step
def _average(terms: Terms, vectors: ByteRows, means: FloatRows) -> None:
    for piece in range(len(means)):
        mean = means[piece]
        for term in row(terms.bags, piece):
            signs = np.int64(terms.table.keys[term])
            for j in range(DIVERSITY_WIDTH):
                meaning = vectors[term, j] if len(vectors) else 0
                mean[j] += terms.rarity[term] * (meaning + _HASHED * ((signs >> j & 1) - 0.5))
        scale = 1 / math.sqrt(dot(mean, mean) + 1e-12)
        for j in range(DIVERSITY_WIDTH):
            mean[j] *= scale


def narrow(vectors: FloatRows) -> FloatRows:
    """An encoder's vectors, centred and projected at random to the width that diversity works in."""
    projection = np.random.default_rng(0).standard_normal((vectors.shape[1], DIVERSITY_WIDTH), np.float32)
    return np.ascontiguousarray(
        unit_length(np.einsum("nd,dk->nk", vectors - vectors.mean(axis=0), projection))
    )
