"""Each piece as a run of word numbers. In unspaced scripts, a word is a pair of characters."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.jit import Chars, IntRows, Ints, builder, step
from submax.core.ragged import Ragged, empty_ragged
from submax.core.text.alphabet import CLINGS, DIGIT, LETTER, LOWER, UNSPACED, UPPER, classes_of
from submax.core.text.hashing import SEED, Hash, HashTable, empty_table, hash_word, mix, mix_letter, number
from submax.core.text.lexicon import traits_of
from submax.core.text.reader import has, seek, skip
from submax.core.units.pieces import Pieces, Role

_SYNTAX = Role.SYNTAX.value
_DOT, _COLON, _T, _Z, _A, _LOWER_Z = map(ord, ".:TZaz")
_MANY_WORDS = 600_000
"""Past this many words, and one for every eight characters, pairs share numbers, which bounds the memory.

Prose has fewer. In a text with a new pair at each character, a phrase of a few pairs still finds its place.
"""


class Words(NamedTuple):
    tokens: Ragged  # by piece
    table: HashTable
    spans: IntRows  # by word: the start and end of its first use
    case: Ints  # by word: uses with a capital, less uses without, where it does not open a piece
    pair_buckets: int  # how many numbers the pairs of characters share, or 0 if each has its own


@builder
def read_words(text: Chars, pieces: Pieces, pair_buckets: int) -> Words:
    """A query is read with its context's `pair_buckets`, and a context with 0."""
    size = len(text)
    tokens = empty_ragged(len(pieces), size)
    capacity = min(size, int(32 * math.sqrt(size))) + 1  # a vocabulary grows about as the root of the text
    most = max(_MANY_WORDS, size // 8)
    while True:
        words = Words(
            tokens,
            empty_table(capacity),
            np.empty((capacity, 2), np.int32),
            np.zeros(capacity, np.int32),
            pair_buckets,
        )
        if _read(text, pieces, words):
            return words
        pair_buckets = most if capacity >= most else pair_buckets
        capacity = capacity * 2 if capacity > most else min(capacity * 4, most + most // 8)


@step
def _pair(text: Chars, start: int, end: int) -> tuple[int, int]:
    """The end of the pair of characters at `start`, and the start of the next word."""
    second = skip(text, start + 1, end, CLINGS)
    if second == end or not has(text, second, UNSPACED):
        return second, second
    stop = skip(text, second + 1, end, CLINGS)
    return stop, second if stop < end and has(text, stop, UNSPACED) else stop


@step
def _word(text: Chars, start: int, end: int) -> tuple[int, int, Hash]:
    """The end of the word at `start`, where to read on, and its hash. 3.14 is one word, getUserName three."""
    at, key, previous = start, SEED, 0
    timed = start + 2 < end and text[start + 2] == _COLON
    while at < end:
        if _A <= text[at] <= _LOWER_Z:  # the commonest case needs no table
            at, key, previous = at + 1, mix(key, Hash(text[at])), LOWER
            continue
        current = classes_of(text[at])
        if current & (LETTER | UNSPACED) != LETTER:
            joins = text[at] == _DOT or text[at] == _COLON
            if not (previous & DIGIT and joins and at + 1 < end and has(text, at + 1, DIGIT)):
                break
        elif current & UPPER and previous & LOWER and at - start > 2:
            break
        elif previous & DIGIT and text[at] == (_T if at - start == 2 else _Z if timed else 0):
            return at, at + 1, key  # the letters of an ISO time
        key = mix_letter(key, text[at])
        at, previous = at + 1, current
    return at, at, key


@step
def _read(text: Chars, pieces: Pieces, words: Words) -> bool:
    """Fill `words`, unless its table proves too small."""
    count = 0
    for piece in range(len(pieces)):
        first, end = count, pieces[piece].end
        at = end if pieces[piece].role == _SYNTAX else seek(text, pieces[piece].start, end, LETTER)
        while at < end:
            known = words.table.size[0]
            if known == len(words.spans):
                return False
            if has(text, at, UNSPACED):
                stop, following = _pair(text, at, end)
                key = hash_word(text, at, stop)
                if words.pair_buckets and not traits_of(key):
                    key = mix(SEED, mix(key % Hash(words.pair_buckets), SEED))
            else:
                stop, following, key = _word(text, at, end)
            word = number(words.table, key)
            if word == known:
                words.spans[word, 0], words.spans[word, 1] = at, stop
            words.case[word] += np.int64(count > first) if has(text, at, UPPER) else -1
            words.tokens.items[count] = word
            count += 1
            at = seek(text, following, end, LETTER)
        words.tokens.offsets[piece + 1] = count
    return True
