"""Vectors for terms, and from them for pieces."""

import math

import numpy as np

from submax.features.terms import Terms
from submax.features.words import Words
from submax.jit import Bytes, Floats, index, kernel, step
from submax.linear import dot
from submax.models.protocols import unit_length
from submax.models.static import LENGTH, WIDTH, StaticVectors
from submax.ragged import row
from submax.text.alphabet import DIGIT
from submax.text.hashing import SEED, Hash, Table, find, mix, mix_letter
from submax.text.reader import Reader, seek

DIVERSITY_WIDTH = 32
"""A diversity gain costs the square of this."""
_LONGEST_WORD = 24
_SIGNS: Bytes = np.random.default_rng(0).choice(np.array([-1, 1], np.int8), (4096, WIDTH)) * np.int8(
    LENGTH / math.sqrt(WIDTH)
)
_NARROW_SIGNS = _SIGNS[:, :DIVERSITY_WIDTH].copy()


def term_vectors(
    text: Reader, words: Words, terms: Terms, model: StaticVectors | None, *, hashed: bool = True
) -> Bytes:
    """The model's vector for each term that it can spell, and for any other a hashed one, or zeros."""
    codes = terms.table.keys[: len(terms.counts)] % np.uint64(len(_SIGNS))
    if model is None:
        return _NARROW_SIGNS.take(codes.view(np.int64), axis=0)
    vectors = _SIGNS.take(codes.view(np.int64), axis=0) if hashed else np.zeros((len(codes), WIDTH), np.int8)
    _look_up(text, words, terms, model, vectors, np.empty(WIDTH, np.float32))
    return vectors


@step
def _longest_piece(text: Reader, at: int, end: int, key: Hash, pieces: Table) -> tuple[int, int]:
    """WordPiece: the longest token that starts at `at` (or -1), and where it ends."""
    for stop in range(end, at, -1):
        extended = key
        for char in text.chars[at:stop]:
            extended = mix_letter(extended, char, text.letters)
        piece = find(pieces, extended)
        if piece >= 0:
            return piece, stop
    return -1, end


@kernel
def _look_up(
    text: Reader, words: Words, terms: Terms, model: StaticVectors, vectors: Bytes, total: Floats
) -> None:
    continues = mix(mix(SEED, Hash(ord("#"))), Hash(ord("#")))
    for term in range(len(vectors)):
        at, end = index(words.spans[terms.first_word[term], 0]), index(words.spans[terms.first_word[term], 1])
        piece, vector = find(model.pieces, words.table.keys[terms.first_word[term]]), vectors[term]
        if seek(text, at, end, DIGIT) < end:
            continue  # to the model, any two ids are alike
        if piece >= 0:
            for j in range(len(vector)):
                vector[j] = model.vectors[piece, j]
        elif end - at <= _LONGEST_WORD and text.chars[at] < 0x2000:
            total[:] = 0
            key = SEED
            while at < end:
                piece, stop = _longest_piece(text, at, end, key, model.pieces)
                if piece < 0:
                    break
                for j in range(len(total)):  # a longer piece says more about the word
                    total[j] += np.float32(stop - at) * np.float32(model.vectors[piece, j])
                at, key = stop, continues
            if piece >= 0:
                scale = np.float32(LENGTH) * _inverse_length(total)
                for j in range(len(total)):
                    vector[j] = min(max(total[j] * scale, np.float32(-127)), np.float32(127))


@step
def _inverse_length(vector: Floats) -> np.float32:
    return np.float32(1 / math.sqrt(dot(vector, vector) + 1e-12))


def piece_vectors(terms: Terms, vectors: Bytes, width: int) -> Floats:
    """Each piece's unit-length mean of its terms, weighted by rarity, in the first `width` dimensions."""
    means = np.zeros((len(terms.bags.offsets) - 1, width), np.float32)
    _average(terms, vectors, means)
    return means


@kernel
def _average(terms: Terms, vectors: Bytes, means: Floats) -> None:
    for piece in range(len(means)):
        mean = means[piece]
        for term in row(terms.bags, piece):
            weight, vector = terms.rarity[term], vectors[term]
            for j in range(len(mean)):
                mean[j] += weight * np.float32(vector[j])
        scale = _inverse_length(mean)
        for j in range(len(mean)):
            mean[j] *= scale


def narrow(vectors: Floats) -> Floats:
    """An encoder's vectors, centred and projected at random to the width that diversity works in."""
    projection = np.random.default_rng(0).standard_normal((vectors.shape[1], DIVERSITY_WIDTH), np.float32)
    return unit_length(np.einsum("nd,dk->nk", vectors - vectors.mean(axis=0), projection))
