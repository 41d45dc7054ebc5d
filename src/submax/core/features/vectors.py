"""Vectors for terms, and from them for pieces."""

import math

import numpy as np

from submax.core.features.terms import Terms, term_count
from submax.core.features.words import Words
from submax.core.jit import ByteRows, Chars, FloatRows, Floats, builder, constant, step
from submax.core.linear import add_scaled, copy, dot
from submax.core.models.protocols import unit_length
from submax.core.models.static import LENGTH, WIDTH, StaticVectors
from submax.core.ragged import row
from submax.core.text.alphabet import DIGIT
from submax.core.text.hashing import SEED, Hash, HashTable, find, mix, mix_letter
from submax.core.text.reader import seek

DIVERSITY_WIDTH = 32
"""A diversity gain costs the square of this."""
NO_DIRECTIONS = np.empty((0, DIVERSITY_WIDTH), np.float32)
_LONGEST_WORD = 24
_CODES, _CONTINUES = 4096, Hash(ord("#"))


@constant
def _signs() -> ByteRows:
    """Random directions, of about the length that the model's vectors have."""
    signs: ByteRows = np.random.default_rng(0).choice(np.array([-1, 1], np.int8), (_CODES, WIDTH))
    return signs * np.int8(LENGTH / math.sqrt(WIDTH))


@builder
def term_vectors(text: Chars, words: Words, terms: Terms, model: StaticVectors, hashed: bool) -> ByteRows:
    """The model's vector for each term that it can spell, and for any other a `hashed` one, or zeros."""
    vectors = np.zeros((term_count(terms), WIDTH if len(model.vectors) else DIVERSITY_WIDTH), np.int8)
    _look_up(text, words, terms, model, hashed, vectors, np.empty(WIDTH, np.float32))
    return vectors


@step
def _longest_piece(text: Chars, at: int, end: int, key: Hash, pieces: HashTable) -> tuple[int, int]:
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
    hashed: bool,
    vectors: ByteRows,
    total: Floats,
) -> None:
    for term in range(len(vectors)):
        word, vector = terms.first_word[term], vectors[term]
        at, end = words.spans[word, 0], words.spans[word, 1]
        known = len(model.vectors) > 0 and seek(text, at, end, DIGIT) == end  # to a model, all ids are alike
        token = find(model.pieces, words.table.keys[word]) if known else -1
        if token >= 0:
            copy(vector, model.vectors[token])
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
def piece_vectors(terms: Terms, vectors: ByteRows) -> FloatRows:
    """Each piece's unit-length mean of its terms, weighted by rarity, in the width of diversity."""
    means = np.zeros((len(terms.bags.offsets) - 1, DIVERSITY_WIDTH), np.float32)
    _average(terms, vectors, means)
    return means


@step
def _average(terms: Terms, vectors: ByteRows, means: FloatRows) -> None:
    for piece in range(len(means)):
        for term in row(terms.bags, piece):
            add_scaled(means[piece], terms.rarity[term], vectors[term])
        scale = _inverse_length(means[piece])
        for j in range(DIVERSITY_WIDTH):
            means[piece, j] *= scale


def narrow(vectors: Floats) -> Floats:
    """An encoder's vectors, centred and projected at random to the width that diversity works in."""
    projection = np.random.default_rng(0).standard_normal((vectors.shape[1], DIVERSITY_WIDTH), np.float32)
    return np.ascontiguousarray(
        unit_length(np.einsum("nd,dk->nk", vectors - vectors.mean(axis=0), projection))
    )
