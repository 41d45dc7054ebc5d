"""With no query: how central each unit is to the text."""

import math
from typing import NamedTuple

import numpy as np

from submax.features.extract import Features
from submax.features.passages import Passages
from submax.features.terms import NAME, Terms, opens_with_anaphor
from submax.features.words import Words
from submax.jit import Bools, Bytes, Floats, Ints, index, kernel, step
from submax.linear import dot
from submax.ragged import row
from submax.relevance.signals import CENTRAL_SIGNALS, Signals
from submax.text.lexicon import ANNOUNCES, QUANTITY

_OPENING = 4
"""How many pieces make a text's opening."""
_AROUND = 3


class _Tallies(NamedTuple):
    first: Ints  # by term: the first and last piece that has it
    last: Ints
    frequency: Floats  # by term: its count, then the log of that over the highest
    pairs: Bytes  # by hash of a word pair: its count
    centroid: Floats


def describe_centrality(features: Features) -> Signals:
    terms, directions = features.terms, features.directions
    first, last = np.zeros((2, len(terms.counts)), np.int32)
    frequency = np.zeros(len(terms.counts), np.float32)
    pairs = np.zeros(1 << (4 * int(features.words.tokens.offsets[-1])).bit_length(), np.int8)
    tallies = _Tallies(first, last, frequency, pairs, np.zeros(directions.shape[1], np.float32))
    _tally(features.words, terms, directions, features.repeats.copies, tallies)
    np.log(np.maximum(frequency, 1), out=frequency)
    frequency /= frequency.max(initial=1)
    signals = np.zeros(len(directions), CENTRAL_SIGNALS)
    offsets = np.array(features.document_offsets, np.int32)
    _describe(features.words, terms, features.passages, features.units, directions, offsets, tallies, signals)
    return signals


@step
def _pair(tallies: _Tallies, previous: int, word: int) -> int:
    return ((previous * 40_503 + word) * 2_654_435 >> 7) & (len(tallies.pairs) - 1)


@kernel
def _tally(words: Words, terms: Terms, directions: Floats, copies: Bools, tallies: _Tallies) -> None:
    """Copies do not count, or a banner on every page would be the main theme."""
    for piece in range(len(copies)):
        if copies[piece]:
            continue
        for term in row(terms.bags, piece):
            if not tallies.last[term]:
                tallies.first[term] = piece
            tallies.last[term] = piece + 1
            tallies.frequency[term] += 1
        previous = 0
        for word in row(words.tokens, piece):
            pair = _pair(tallies, previous, index(word))
            tallies.pairs[pair] += tallies.pairs[pair] < 5
            previous = index(word)
        for j in range(len(tallies.centroid)):
            tallies.centroid[j] += directions[piece, j]


@step
def _describe_words(words: Words, terms: Terms, tallies: _Tallies, signals: Signals, piece: int) -> None:
    phrases = function_words = announces = previous = 0
    for word in row(words.tokens, piece):
        phrases += tallies.pairs[_pair(tallies, previous, index(word))] - 1
        function_words += terms.of_word[word] < 0
        announces += terms.word_traits[word] & ANNOUNCES != 0
        previous = index(word)
    out, length = signals[piece], len(row(words.tokens, piece))
    out.phrases, out.function_words = phrases / (2 * length + 4), function_words / (length + 1)
    out.length, out.announces = length / (length + 15), announces / (announces + 1)
    out.anaphor = opens_with_anaphor(words, terms, piece)


@step
def _describe_terms(terms: Terms, tallies: _Tallies, signals: Signals, piece: int) -> None:
    frequent = topical = fresh = np.float32(0)
    echoes = numbers = names = spread = unique = 0
    for term in row(terms.bags, piece):
        frequent += tallies.frequency[term]
        topical += tallies.frequency[term] * terms.rarity[term]
        fresh += tallies.frequency[term] * (tallies.first[term] == piece)
        echoes += (tallies.first[term] < _OPENING) & (tallies.frequency[term] > 0)
        numbers += terms.traits[term] & QUANTITY != 0
        names += terms.traits[term] & NAME != 0
        spread += tallies.last[term] - tallies.first[term]
        unique += terms.counts[term] == 1
    out, share = signals[piece], 1 / (len(row(terms.bags, piece)) + 2)
    out.frequent, out.topical, out.fresh = 2 * frequent * share, topical * share, 3 * fresh * share
    out.echoes, out.numbers, out.names = echoes * share, numbers * share, names * share
    out.spread, out.unique = spread * share / len(signals), unique * share


@kernel
def _describe(
    words: Words,
    terms: Terms,
    passages: Passages,
    units: Bools,
    directions: Floats,
    documents: Ints,
    tallies: _Tallies,
    signals: Signals,
) -> None:
    length = math.sqrt(dot(tallies.centroid, tallies.centroid)) + 1e-9
    for document in range(len(documents) - 1):
        first, last, place = index(documents[document]), index(documents[document + 1]), 0
        for piece in range(first, last):
            _describe_words(words, terms, tallies, signals, piece)
            _describe_terms(terms, tallies, signals, piece)
            out = signals[piece]
            out.centroid = dot(directions[piece], tallies.centroid) / length
            out.early, out.late = 3 / (3 + place), 3 / (2 + last - piece)
            out.depth, out.progress = place / (place + 25), (piece - first) / (last - first)
            out.first = piece == passages.offsets[passages.of_piece[piece]] or not units[piece - 1]
            place += units[piece]
    for piece in range(len(signals)):
        for other in range(max(piece - _AROUND, 0), min(piece + _AROUND + 1, len(signals))):
            signals[piece].topical_around += signals[other].topical / (2 * _AROUND + 1)
