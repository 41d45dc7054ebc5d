"""With no query: how central each unit is to the text."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.terms import Terms, term_count
from submax.core.features.words import Words
from submax.core.jit import Bools, Bytes, Doubles, FloatRows, Floats, Ints, Sealed, kernel, step
from submax.core.ragged import row
from submax.core.relevance.chances import share_with_antecedents, softmax
from submax.core.relevance.signals import Central
from submax.core.text.hashing import power_above
from submax.core.text.lexicon import ANNOUNCES
from submax.core.units.pieces import Pieces, Role

_OPENING = 4
"""How many pieces make a text's opening."""
_AROUND, _ROWS = 3, len(Central)
_SENTENCE, _WHOLE = Role.SENTENCE.value, Role.WHOLE.value


class _Tallies(NamedTuple):
    first: Ints  # by term: the first and last piece that has it
    last: Ints
    frequency: Floats  # by term: its count, then the log of that over the highest
    pairs: Bytes  # by hash of a word pair: its count


@kernel
def describe_centrality(sealed: Sealed[Features]) -> FloatRows:
    features = sealed.contents
    words, terms = features.words, features.terms
    tallies = _Tallies(
        first=np.zeros(term_count(terms), np.int32),
        last=np.zeros(term_count(terms), np.int32),
        frequency=np.zeros(term_count(terms), np.float32),
        pairs=np.zeros(power_above(4 * words.tokens.offsets[-1]), np.int8),
    )
    signals = np.zeros((_ROWS, len(features.pieces)), np.float32)
    _tally(words, terms, features.repeats.copies, tallies)
    _describe_words(words, terms, tallies, signals)
    _describe_terms(terms, tallies, signals)
    _describe_places(features.units, features.documents, signals)
    return signals


@kernel
def central_chances(sealed: Sealed[Features], signals: FloatRows, logits: Floats) -> Doubles:
    """Prose earns its length times its centrality."""
    features = sealed.contents
    _favour_unusual(features.pieces, signals, logits)
    chances, words_before = softmax(logits, features.units, features.pieces), features.words.tokens.offsets
    for piece in range(len(chances)):
        chances[piece] *= words_before[piece + 1] - words_before[piece] + 0.1
    share_with_antecedents(features.shapes, features.units, chances)
    return chances


@step
def _favour_unusual(pieces: Pieces, signals: FloatRows, logits: Floats) -> None:
    """Among rows and lines, the unusual ones are the news. They start level with a typical sentence."""
    total, sentences = 0.0, 0
    for piece in range(len(pieces)):
        if pieces[piece].role == _SENTENCE:
            total, sentences = total + logits[piece], sentences + 1
    for piece in range(len(pieces)):
        if pieces[piece].role == _WHOLE:
            unusual = 2 * signals[Central.UNIQUE, piece] - signals[Central.FREQUENT, piece] / 2
            logits[piece] = total / max(sentences, 1) + unusual


@step
def _pair(tallies: _Tallies, previous: int, word: int) -> np.uint64:
    return np.uint64(((previous * 40_503 + word) * 2_654_435 >> 7) & (len(tallies.pairs) - 1))


@step
def _tally(words: Words, terms: Terms, copies: Bools, tallies: _Tallies) -> None:
    """Copies do not count, or a banner on every page would be the main theme."""
    for piece in range(len(copies)):
        if copies[piece]:
            continue
        for term in row(terms.bags, piece):
            tallies.first[term] += piece * (tallies.last[term] == 0)
            tallies.last[term] = piece + 1
            tallies.frequency[term] += 1
        previous = 0
        for word in row(words.tokens, piece):
            pair, previous = _pair(tallies, previous, word), word
            tallies.pairs[pair] += tallies.pairs[pair] < 5
    frequency, top = tallies.frequency, math.e
    for count in frequency:
        top = max(top, count)
    for term in range(len(frequency)):
        frequency[term] = math.log(frequency[term]) / math.log(top) if frequency[term] > 1 else 0


@step
def _describe_words(words: Words, terms: Terms, tallies: _Tallies, signals: FloatRows) -> None:
    for piece in range(signals.shape[1]):
        phrases = announces = previous = 0
        tokens = row(words.tokens, piece)
        for word in tokens:
            phrases, previous = phrases + tallies.pairs[_pair(tallies, previous, word)] - 1, word
            announces += terms.word_traits[word] & ANNOUNCES != 0
        signals[Central.PHRASES, piece] = phrases / (2 * len(tokens) + 4)
        signals[Central.ANNOUNCES, piece] = announces / (announces + 1)


@step
def _describe_terms(terms: Terms, tallies: _Tallies, signals: FloatRows) -> None:
    for piece in range(signals.shape[1]):
        frequent = topical = fresh = np.float32(0)
        echoes = spread = unique = 0
        bag = row(terms.bags, piece)
        for term in bag:
            frequent += tallies.frequency[term]
            topical += tallies.frequency[term] * terms.rarity[term]
            fresh += tallies.frequency[term] * np.float32(tallies.first[term] == piece)
            echoes += (tallies.first[term] < _OPENING) & (tallies.frequency[term] > 0)
            spread += tallies.last[term] - tallies.first[term]
            unique += terms.counts[term] == 1
        share = 1 / (len(bag) + 2)
        signals[Central.FREQUENT, piece], signals[Central.TOPICAL, piece] = (
            2 * frequent * share,
            topical * share,
        )
        signals[Central.FRESH, piece], signals[Central.ECHOES, piece] = 3 * fresh * share, echoes * share
        signals[Central.SPREAD, piece] = spread * share / signals.shape[1]
        signals[Central.UNIQUE, piece] = unique * share


@step
def _describe_places(units: Bools, documents: Ints, signals: FloatRows) -> None:
    for document in range(len(documents) - 1):
        first, last, place = documents[document], documents[document + 1], 0
        for piece in range(first, last):
            signals[Central.EARLY, piece], signals[Central.LATE, piece] = (
                3 / (3 + place),
                3 / (2 + last - piece),
            )
            signals[Central.DEPTH, piece] = place / (place + 25)
            signals[Central.PROGRESS, piece] = (piece - first) / (last - first)
            place += units[piece]
            around = np.float32(0)
            for other in range(max(piece - _AROUND, 0), min(piece + _AROUND + 1, len(units))):
                around += signals[Central.TOPICAL, other]
            signals[Central.TOPICAL_AROUND, piece] = around / (2 * _AROUND + 1)
