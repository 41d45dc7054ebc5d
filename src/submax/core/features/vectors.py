"""Vectors for terms, and from them for pieces."""

import math
from functools import cache

import numpy as np

from submax.core.features.terms import Terms, term_count
from submax.core.features.words import Words
from submax.core.jit import Bytes, Chars, Floats, Ints, builder, constant, empty, index, step, zeros
from submax.core.jit.lanes import prefetch
from submax.core.linear import add_scaled, copy, dot, padded, rescale
from submax.core.models.protocols import unit_length
from submax.core.models.static import LENGTH, WIDTH, StaticVectors
from submax.core.ragged import row
from submax.core.text.alphabet import DIGIT
from submax.core.text.hashing import SEED, Hash, Table, find, mix, mix_letter, prefetch_key, prefetch_slot
from submax.core.text.reader import seek

DIVERSITY_WIDTH = 32
"""A diversity gain costs the square of this."""
NO_DIRECTIONS = np.empty((0, DIVERSITY_WIDTH), np.float32)
_LONGEST_WORD = 24
_CODES, _CONTINUES = 4096, Hash(ord("#"))


@constant
@cache
def _signs() -> Bytes:
    """Random directions, of about the length that the model's vectors have."""
    signs: Bytes = np.random.default_rng(0).choice(np.array([-1, 1], np.int8), (_CODES, WIDTH))
    return signs * np.int8(LENGTH / math.sqrt(WIDTH))


@builder
def term_vectors(text: Chars, words: Words, terms: Terms, model: StaticVectors, hashed: bool) -> Bytes:
    """The model's vector for each term that it can spell, and for any other a `hashed` one, or zeros."""
    vectors = zeros((term_count(terms), WIDTH if len(model.vectors) else DIVERSITY_WIDTH), np.int8)
    tokens = empty(len(vectors), np.int32)
    _find_tokens(words, terms, model, tokens)
    _look_up(text, words, terms, model, tokens, hashed, vectors, empty(WIDTH, np.float32))
    return vectors


@step
def _find_tokens(words: Words, terms: Terms, model: StaticVectors, tokens: Ints) -> None:
    """Each term's own token, or -1. The model is seldom in the CPU's cache, so ask for all of it early."""
    for term in range(len(tokens)):
        prefetch_slot(model.pieces, words.table.keys[terms.first_word[term]])
    for term in range(len(tokens)):
        prefetch_key(model.pieces, words.table.keys[terms.first_word[term]])
    for term in range(len(tokens)):
        tokens[term] = find(model.pieces, words.table.keys[terms.first_word[term]])
        for j in range(0, WIDTH, 64):
            prefetch(model.vectors, max(tokens[term], 0) * WIDTH + j)


@step
def _longest_piece(text: Chars, at: int, end: int, key: Hash, pieces: Table) -> tuple[int, int]:
    """WordPiece: the longest token that starts at `at` (or -1), and where it ends."""
    longest, stop = -1, end
    for letter in range(at, end):
        key = mix_letter(key, text[letter])
        piece = find(pieces, key)
        if piece >= 0:
            longest, stop = piece, letter + 1
    return longest, stop


@step
def _spell(text: Chars, at: int, end: int, model: StaticVectors, total: Floats) -> bool:
    """Sum the vectors of a word's pieces, if it has them. A longer piece says more about the word."""
    if end - at > _LONGEST_WORD or text[at] >= 0x2000:
        return False
    for j in range(WIDTH):
        total[j] = 0
    key = SEED
    while at < end:
        piece, stop = _longest_piece(text, at, end, key, model.pieces)
        if piece < 0:
            return False
        add_scaled(total, np.float32(stop - at), model.vectors[piece])
        at, key = stop, mix(mix(SEED, _CONTINUES), _CONTINUES)
    return True


@step
def _look_up(
    text: Chars,
    words: Words,
    terms: Terms,
    model: StaticVectors,
    tokens: Ints,
    hashed: bool,
    vectors: Bytes,
    total: Floats,
) -> None:
    for term in range(len(vectors)):
        word, vector = terms.first_word[term], vectors[term]
        at, end = index(words.spans[word, 0]), index(words.spans[word, 1])
        known = len(model.vectors) and seek(text, at, end, DIGIT) == end  # to a model, all ids are alike
        if known and tokens[term] >= 0:
            copy(vector, model.vectors[tokens[term]])
        elif known and _spell(text, at, end, model, total):
            scale = np.float32(LENGTH) * _inverse_length(total)
            for j in range(WIDTH):
                vector[j] = min(max(total[j] * scale, np.float32(-127)), np.float32(127))
        elif hashed:
            copy(vector, _signs()[terms.table.keys[term] % Hash(_CODES)])


@step
def _inverse_length(vector: Floats) -> np.float32:
    return np.float32(1 / math.sqrt(dot(vector, vector) + 1e-12))


@builder
def piece_vectors(terms: Terms, vectors: Bytes) -> Floats:
    """Each piece's unit-length mean of its terms, weighted by rarity, in the width of diversity."""
    means = zeros((len(terms.bags.offsets) - 1, DIVERSITY_WIDTH), np.float32)
    _average(terms, vectors, means)
    return means


@step
def _average(terms: Terms, vectors: Bytes, means: Floats) -> None:
    for piece in range(len(means)):
        for term in row(terms.bags, piece):
            add_scaled(means[piece], terms.rarity[term], vectors[term])
        rescale(means[piece], _inverse_length(means[piece]))


def narrow(vectors: Floats) -> Floats:
    """An encoder's vectors, centred and projected at random to the width that diversity works in."""
    projection = np.random.default_rng(0).standard_normal((vectors.shape[1], DIVERSITY_WIDTH), np.float32)
    return padded(unit_length(np.einsum("nd,dk->nk", vectors - vectors.mean(axis=0), projection)))
