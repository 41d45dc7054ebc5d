"""A query, as the terms of the context see it.

A set of query terms is a bit mask, so "all that this sentence and its title match" is an `|`.
"""

import math
from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.terms import NAME, Terms, read_terms, term_count
from submax.core.features.vectors import term_vectors
from submax.core.features.words import Words, read_words
from submax.core.jit import ByteRows, Chars, Floats, Ints, Masks, builder, step
from submax.core.linear import dot
from submax.core.models.static import LENGTH, WIDTH, StaticVectors
from submax.core.text.alphabet import UNSPACED
from submax.core.text.hashing import find
from submax.core.text.lexicon import QUANTITY
from submax.core.text.reader import has
from submax.core.units.pieces import PIECE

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
    text: Chars
    words: Words
    terms: Terms
    matches: Ints  # by term of the query: the same term in the context, or -1
    weights: Floats
    vectors: ByteRows


@builder
def read_query(text: Chars, features: Features, model: StaticVectors) -> Query:
    whole, context = np.zeros(1, PIECE), features.terms
    whole[0].end = len(text)
    words = read_words(text, whole, features.words.pair_buckets)
    terms = read_terms(text, words)
    count, size = term_count(terms), term_count(context)
    vectors = term_vectors(text, words, terms, model, False)
    asked = _Asked(text, words, terms, np.empty(count, np.int32), np.empty(count, np.float32), vectors)
    _weigh(asked, context, len(features.pieces))
    chosen = _weightiest(asked)
    query = Query(
        weights=np.empty(len(chosen), np.float32),
        names=_names(asked, chosen, context),
        traits=_traits(terms),
        exact=np.zeros(size, np.int64),
        near=np.zeros(size, np.int64),
        related=np.zeros(size, np.int64),
        affinity=np.zeros(size, np.float32),
    )
    _match_words(asked, chosen, context, query)
    if len(model.vectors):
        _match_vectors(asked, chosen, features.term_vectors, query, np.empty(WIDTH, np.float32))
    _discount_absent(query)
    return query


@step
def bears_on_context(query: Query) -> tuple[bool, bool]:
    """Whether the context has a word near one of the query's, and whether it has any to compare."""
    near = compared = False
    for term in range(len(query.near)):
        near, compared = near | (query.near[term] != 0), compared | (query.affinity[term] != 0)
    return near, near or compared


@builder
def _weightiest(asked: _Asked) -> Ints:
    """The terms that get a bit. They keep the query's order, so neighbouring bits make a phrase."""
    chosen, count = np.empty(MOST_TERMS + 1, np.int32), 0
    for term in range(len(asked.weights)):
        chosen[count] = term
        if count < MOST_TERMS:
            count += 1
        else:
            _drop_lightest(asked, chosen)
    return chosen[:count]


@step
def _drop_lightest(asked: _Asked, chosen: Ints) -> None:
    lightest, least = 0, np.inf
    for k in range(len(chosen)):
        weight = asked.weights[chosen[k]] * (_ABSENT if asked.matches[chosen[k]] < 0 else 1.0)
        if weight <= least:
            lightest, least = k, weight
    for k in range(lightest, len(chosen) - 1):
        chosen[k] = chosen[k + 1]


@step
def mass(weights: Floats, mask: int) -> float:
    """The weight of a set of query terms."""
    total, bit = 0.0, 0
    while mask:
        total += weights[bit] * (mask & 1)
        mask, bit = mask >> 1, bit + 1
    return total


@step
def _weigh(asked: _Asked, context: Terms, pieces: int) -> None:
    """Find and weigh each term.

    Rarity in a few passages is weak evidence, but in any language short words tend to be common.
    """
    for term in range(len(asked.matches)):
        match = asked.matches[term] = find(context.table, asked.terms.table.keys[term])
        word = asked.terms.first_word[term]
        start, end = asked.words.spans[word, 0], asked.words.spans[word, 1]
        exempt = has(asked.text, start, UNSPACED) or asked.terms.traits[term] & (QUANTITY | NAME)
        rarity = context.rarity[match] if match >= 0 else math.log(np.float32((pieces + 1) / 2.5)) + 0.1
        asked.weights[term] = max(rarity, 0.01) * (1 if exempt else min(end - start + 2, 10) / 10)


@step
def _traits(terms: Terms) -> int:
    traits = 0
    for word_traits in terms.word_traits:
        traits |= word_traits
    return traits


@step
def _names(asked: _Asked, chosen: Ints, context: Terms) -> int:
    names = 0
    for bit in range(len(chosen)):
        match = asked.matches[chosen[bit]]
        traits = asked.terms.traits[chosen[bit]] | (context.traits[match] if match >= 0 else 0)
        names |= (traits & (NAME | QUANTITY) != 0) << bit
    return names


@step
def _match_words(asked: _Asked, chosen: Ints, context: Terms, query: Query) -> None:
    for bit in range(len(chosen)):
        match, root = asked.matches[chosen[bit]], asked.terms.roots[chosen[bit]]
        query.weights[bit] = asked.weights[chosen[bit]]
        if match >= 0:
            query.exact[match] = 1 << bit
        for term in range(len(query.near)):
            query.near[term] |= (context.roots[term] == root) << bit
    for term in range(len(query.near)):
        query.near[term] = query.related[term] = query.near[term] | query.exact[term]
    _normalise(query.weights)


@step
def _match_vectors(asked: _Asked, chosen: Ints, table: ByteRows, query: Query, vector: Floats) -> None:
    for bit in range(len(chosen)):
        for j in range(WIDTH):
            vector[j] = np.float32(asked.vectors[chosen[bit], j]) / np.float32(LENGTH**2)
        for term in range(len(table)):
            cosine = dot(vector, table[term])
            query.near[term] |= (cosine > NEAR) << bit
            query.related[term] |= (cosine > RELATED) << bit
            query.affinity[term] += cosine * query.weights[bit]


@step
def _discount_absent(query: Query) -> None:
    found = 0
    for near in query.near:
        found |= near
    for bit in range(len(query.weights)):
        query.weights[bit] *= 1 if found >> bit & 1 else _ABSENT
    _normalise(query.weights)


@step
def _normalise(weights: Floats) -> None:
    total = np.float32(1e-9)
    for weight in weights:
        total += weight
    for bit in range(len(weights)):
        weights[bit] /= total
