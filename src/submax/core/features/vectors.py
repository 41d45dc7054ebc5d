"""A vector for each term, from the static model."""

import math

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.terms import Terms, term_count
from submax.core.features.words import Words
from submax.core.jit import ByteRows, Bytes, Chars, Floats, Sealed, builder, kernel, step
from submax.core.linear import add_scaled, copy, dot
from submax.core.models.static import LENGTH, WIDTH, StaticVectors
from submax.core.text.alphabet import DIGIT
from submax.core.text.hashing import SEED, Hash, HashTable, find, mix, mix_letter
from submax.core.text.lexicon import QUANTITY
from submax.core.text.reader import seek

_LONGEST_WORD = 24
_CONTINUES = Hash(ord("#"))


@kernel
def context_vectors(text: Chars, sealed: Sealed[Features], model: StaticVectors) -> ByteRows:
    return term_vectors(text, sealed.contents.words, sealed.contents.terms, model)


@builder
def term_vectors(text: Chars, words: Words, terms: Terms, model: StaticVectors) -> ByteRows:
    """Zeros for a term that the model cannot spell."""
    vectors = np.zeros((term_count(terms), WIDTH), np.int8)
    total = np.empty(WIDTH, np.float32)
    for term in range(len(vectors)):
        word = terms.first_word[term]
        token = find(model.pieces, words.table.keys[word])
        if token >= 0 and not terms.word_traits[word] & QUANTITY:
            copy(vectors[term], model.vectors[token])
        elif _spell(text, words.spans[word, 0], words.spans[word, 1], model, total):
            _store(total, vectors[term])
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
    if (
        end - at > _LONGEST_WORD or text[at] >= 0x2000 or seek(text, at, end, DIGIT) < end
    ):  # all ids are alike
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
def _store(total: Floats, vector: Bytes) -> None:
    scale = np.float32(LENGTH / math.sqrt(dot(total, total) + 1e-12))
    for j in range(WIDTH):
        vector[j] = min(max(total[j] * scale, np.float32(-127)), np.float32(127))
