"""Terms: the stems of the words that carry a topic, and which pieces have them."""

from typing import NamedTuple

import numpy as np

from submax.features.stems import root, stem
from submax.features.words import Words
from submax.jit import Floats, Ints, index, kernel, step
from submax.ragged import Ragged, empty_ragged, row
from submax.text.alphabet import DIGIT, UPPER
from submax.text.hashing import Table, empty_table, number
from submax.text.lexicon import ANAPHOR, DATE, FUNCTION, QUANTITY, traits_of
from submax.text.reader import Reader, seek, skip

NAME, CODE = 1 << 16, 1 << 17
"""Traits beside the lexicon's: the word is written with a capital; it is an id, such as 48213 or QXWRT."""
_SHORTEST_CODE = 5


class Terms(NamedTuple):
    table: Table
    of_word: Ints  # a word's term, or -1
    word_traits: Ints
    first_word: Ints  # by term
    roots: Ints  # by term: a hash of its first letters, which related words share
    traits: Ints  # by term
    bags: Ragged  # by piece: its distinct terms
    counts: Ints  # by term: how many pieces have it
    rarity: Floats  # by term: its inverse document frequency


def read_terms(text: Reader, words: Words) -> Terms:
    n, distinct = len(words.tokens.offsets) - 1, int(words.table.size[0])
    of_word, word_traits, first_word, roots, traits, counts, last_piece = np.zeros((7, distinct), np.int32)
    bags = empty_ragged(n, words.tokens.offsets[-1])
    table, rarity = empty_table(distinct), np.empty(distinct, np.float32)
    _read(
        text,
        words,
        Terms(table, of_word, word_traits, first_word, roots, traits, bags, counts, rarity),
        last_piece,
    )
    size = int(table.size[0])
    return Terms(
        table,
        of_word,
        word_traits,
        first_word[:size],
        roots[:size],
        traits[:size],
        bags,
        counts[:size],
        rarity[:size],
    )


@step
def opens_with_anaphor(words: Words, terms: Terms, piece: int) -> bool:
    tokens = row(words.tokens, piece)
    return len(tokens) > 0 and terms.word_traits[tokens[0]] & ANAPHOR != 0


@step
def _name_terms(text: Reader, words: Words, terms: Terms) -> None:
    for word in range(len(terms.of_word)):
        start, end = index(words.spans[word, 0]), index(words.spans[word, 1])
        traits = traits_of(text.known, words.table.keys[word])
        digits = seek(text, start, end, DIGIT) < end
        if digits:
            year = end - start == 4 and ord("1") <= text.chars[start] <= ord("2")
            traits |= QUANTITY | (DATE if year else 0)
        elif words.case[word] > 0 and not traits & FUNCTION:
            traits |= NAME
        if end - start >= _SHORTEST_CODE and (digits or skip(text, start, end, UPPER) == end):
            traits |= CODE
        terms.word_traits[word], terms.of_word[word] = traits, -1
        if not traits & FUNCTION:
            known = terms.table.size[0]
            terms.of_word[word] = number(terms.table, stem(text, start, end))
            if terms.of_word[word] == known:
                terms.first_word[known], terms.roots[known] = word, root(text, start, end)
            terms.traits[terms.of_word[word]] |= traits


@kernel
def _read(text: Reader, words: Words, terms: Terms, last_piece: Ints) -> None:
    _name_terms(text, words, terms)
    n, size = len(terms.bags.offsets) - 1, 0
    for piece in range(n):
        for word in row(words.tokens, piece):
            term = terms.of_word[word]
            if term >= 0 and last_piece[term] <= piece:
                last_piece[term] = piece + 1
                terms.counts[term] += 1
                terms.bags.items[size] = term
                size += 1
        terms.bags.offsets[piece + 1] = size
    for term in range(terms.table.size[0]):
        terms.rarity[term] = np.log(np.float32((n + 1) / (terms.counts[term] + 0.5)))
