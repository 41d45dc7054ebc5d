"""Which terms of the context mean much the same as the query's, by their word vectors."""

from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.vectors import term_vectors
from submax.core.jit import ByteRows, Bytes, Floats, Sealed, kernel, step
from submax.core.models.static import LENGTH, WIDTH, StaticVectors
from submax.core.relevance.query import Query

SIMILAR, RELATED = 0.6, 0.4
"""The cosines from which two words count as similar and as related. A name or a number has no such words."""


class WordVectors(NamedTuple):
    model: StaticVectors
    by_term: ByteRows  # of the context


@kernel
def add_synonyms(context: Sealed[Features], asked: Sealed[Query], vectors: WordVectors) -> None:
    """Fill in the query's `similar`, `related` and `affinity`."""
    query = asked.contents
    own = term_vectors(query.wording.text, query.wording.words, query.wording.terms, vectors.model)
    _compare(own, vectors.by_term, context.contents.terms.rarity, query)


@step
def _cosine(a: Bytes, b: Bytes) -> np.float32:
    total = np.int32(0)
    for j in range(WIDTH):
        total = np.int32(total + np.int32(a[j]) * np.int32(b[j]))
    return np.float32(total) * np.float32(1 / LENGTH**2)


@step
def _compare(own: ByteRows, table: ByteRows, rarity: Floats, query: Query) -> None:
    chosen, weights, total = query.terms, query.wording.weights, np.float32(1e-9)
    for term in chosen:
        total += weights[term]
    for term in range(len(table)):
        similar, related, affinity = 0, 0, np.float32(0)
        for bit in range(len(chosen)):
            cosine = _cosine(own[chosen[bit]], table[term])
            similar, related = similar | int(cosine > SIMILAR) << bit, related | int(cosine > RELATED) << bit
            affinity += cosine * weights[chosen[bit]]
        query.similar[term] = query.near[term] | similar & ~query.names
        query.related[term] = query.near[term] | related & ~query.names
        query.affinity[term] = affinity / total * rarity[term]
