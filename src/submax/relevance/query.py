"""A query, as the terms of the context see it.

A set of query terms is a bit mask, so "all that this sentence and its title match" is an `|`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from submax.features.extract import Features
from submax.features.terms import NAME, Terms, read_terms
from submax.features.vectors import term_vectors
from submax.features.words import Words, read_words
from submax.jit import Bytes, Floats, Ints, index, kernel, step
from submax.linear import dot
from submax.models.static import LENGTH, WIDTH
from submax.text.alphabet import UNSPACED
from submax.text.hashing import find
from submax.text.lexicon import QUANTITY
from submax.text.reader import Reader, has, reader
from submax.units.pieces import PIECE

Masks = NDArray[np.int64]

MOST_TERMS = 32
"""A longer query is matched by this many of its terms, the weightiest that the context has."""
NEAR, RELATED = 0.6, 0.4
"""The cosines from which two words count as near and as related. Words with one root are near too."""
_ABSENT = 0.3
"""The share of its weight left to a query term that nothing in the context comes near."""


class Query(NamedTuple):
    weights: Floats  # by bit; they add up to 1
    names: int  # the bits of names and numbers
    traits: int  # of all its words
    exact: Masks  # by term of the context, as are the next three
    near: Masks
    related: Masks
    affinity: Floats  # the term's cosine with the query's terms, on average


class _Asked(NamedTuple):
    text: Reader
    words: Words
    terms: Terms
    matches: Ints  # by term of the query: the same term in the context, or -1
    weights: Floats


def read_query(text: str, features: Features) -> Query:
    whole, chars = np.zeros(1, PIECE), reader(text)
    whole["end"] = len(text)
    words = read_words(chars, whole)
    terms = read_terms(chars, words)
    asked = _Asked(
        chars, words, terms, np.empty(len(terms.counts), np.int32), np.empty(len(terms.counts), np.float32)
    )
    traits = _weigh(asked, features.terms, len(features.pieces))
    chosen = _weightiest(asked)
    vectors = np.zeros((0, WIDTH), np.float32)
    if features.model is not None:
        known = term_vectors(chars, words, terms, features.model, hashed=False)[chosen]
        vectors = np.divide(known, LENGTH**2, dtype=np.float32)
    size = len(features.terms.counts)
    exact, near, related = np.zeros((3, size), np.int64)
    query = Query(asked.weights[chosen], 0, traits, exact, near, related, np.zeros(size, np.float32))
    names = _match(
        asked, chosen, vectors, features.terms, features.term_vectors, query, np.empty(WIDTH, np.float32)
    )
    return query._replace(names=names)


def _weightiest(asked: _Asked) -> Masks:
    """The terms that get a bit. They keep the query's order, so neighbouring bits make a phrase."""
    if len(asked.weights) <= MOST_TERMS:
        return np.arange(len(asked.weights))
    weights = asked.weights * np.where(asked.matches < 0, _ABSENT, 1)
    return np.sort(np.argsort(-weights, kind="stable")[:MOST_TERMS])


@step
def mass(weights: Floats, mask: int) -> float:
    """The weight of a set of query terms."""
    total, bit = 0.0, 0
    while mask:
        total += weights[bit] * (mask & 1)
        mask, bit = mask >> 1, bit + 1
    return total


@kernel
def _weigh(asked: _Asked, context: Terms, pieces: int) -> int:
    """Find and weigh each term, and return the traits of all the words.

    Rarity in a few passages is weak evidence, but in any language short words tend to be common.
    """
    for term in range(len(asked.matches)):
        match = asked.matches[term] = find(context.table, asked.terms.table.keys[term])
        start, end = asked.words.spans[asked.terms.first_word[term]]
        exempt = has(asked.text, index(start), UNSPACED) or asked.terms.traits[term] & (QUANTITY | NAME)
        rarity = context.rarity[match] if match >= 0 else np.log(np.float32((pieces + 1) / 2.5)) + 0.1
        asked.weights[term] = max(rarity, 0.01) * (1 if exempt else min(end - start + 2, 10) / 10)
    traits = 0
    for word_traits in asked.terms.word_traits:
        traits |= word_traits
    return traits


@kernel
def _match(
    asked: _Asked, chosen: Masks, vectors: Floats, context: Terms, table: Bytes, query: Query, vector: Floats
) -> int:
    """Fill in `query`, and return the bits of its names."""
    names, found, total = 0, 0, np.float32(1e-9)
    for bit in range(len(chosen)):
        match, traits = asked.matches[chosen[bit]], asked.terms.traits[chosen[bit]]
        if match >= 0:
            query.exact[match] = 1 << bit
            traits |= context.traits[match]
        names |= bool(traits & (NAME | QUANTITY)) << bit
        total += query.weights[bit]
    for term in range(len(query.exact)):
        near = related = query.exact[term]
        for bit in range(len(chosen)):
            near |= (context.roots[term] == asked.terms.roots[chosen[bit]]) << bit
        if len(vectors):
            for j in range(len(vector)):
                vector[j] = table[term, j]
        for bit in range(len(vectors)):
            cosine = dot(vectors[bit], vector)
            near |= (cosine > NEAR) << bit
            related |= (cosine > RELATED) << bit
            query.affinity[term] += cosine * query.weights[bit] / total
        query.near[term], query.related[term] = near, near | related
        found |= near
    for bit in range(len(chosen)):
        query.weights[bit] *= 1 if found >> bit & 1 else _ABSENT
    total = np.float32(1e-9)
    for weight in query.weights:
        total += weight
    for bit in range(len(chosen)):
        query.weights[bit] /= total
    return names
