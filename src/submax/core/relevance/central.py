"""With no query: how central each unit is to the text."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.passages import Passages
from submax.core.features.terms import NAME, Terms, opens_with_anaphor, term_count
from submax.core.features.words import Words
from submax.core.jit import Bools, Bytes, Doubles, FloatRows, Floats, Ints, Sealed, builder, kernel, step
from submax.core.linear import add_scaled, dot
from submax.core.ragged import row
from submax.core.relevance.chances import highest, share_with_antecedents, softmax
from submax.core.relevance.networks import Network, logits_of
from submax.core.relevance.signals import CENTRAL_SIGNALS, CentralSignals
from submax.core.text.hashing import power_above
from submax.core.text.lexicon import ANNOUNCES, QUANTITY
from submax.core.units.pieces import Pieces, Role

_OPENING = 4
"""How many pieces make a text's opening."""
_AROUND = 3
_SENTENCE, _WHOLE = Role.SENTENCE.value, Role.WHOLE.value


class _Tallies(NamedTuple):
    first: Ints  # by term: the first and last piece that has it
    last: Ints
    frequency: Floats  # by term: its count, then the log of that over the highest
    pairs: Bytes  # by hash of a word pair: its count
    centroid: Floats


@kernel
def centrality(sealed: Sealed[Features], documents: Ints, network: Network) -> Doubles:
    """Prose earns its length times its centrality."""
    features = sealed.contents
    signals, tokens = describe_centrality(features, documents), features.words.tokens
    logits = logits_of(network, signals.view(np.float32), features.units)
    _favour_unusual(features.pieces, signals, logits)
    chances = softmax(logits, features.pieces)
    for piece in range(len(chances)):
        chances[piece] *= tokens.offsets[piece + 1] - tokens.offsets[piece] + 0.1
    share_with_antecedents(signals, features.units, chances)
    return chances


@builder
def describe_centrality(features: Features, documents: Ints) -> CentralSignals:
    words, terms, directions = features.words, features.terms, features.directions
    tallies = _Tallies(
        first=np.zeros(term_count(terms), np.int32),
        last=np.zeros(term_count(terms), np.int32),
        frequency=np.zeros(term_count(terms), np.float32),
        pairs=np.zeros(power_above(4 * words.tokens.offsets[-1]), np.int8),
        centroid=np.zeros(directions.shape[1], np.float32),
    )
    _tally(words, terms, directions, features.repeats.copies, tallies)
    _take_logs(tallies.frequency)
    signals = np.zeros(len(directions), CENTRAL_SIGNALS)
    _describe(words, terms, features.passages, features.units, directions, documents, tallies, signals)
    return signals


@step
def _favour_unusual(pieces: Pieces, signals: CentralSignals, logits: Floats) -> None:
    """Among rows and lines, the unusual ones are the news. They start level with a typical sentence."""
    total, sentences = 0.0, 0
    for piece in range(len(pieces)):
        if pieces[piece].role == _SENTENCE:
            total, sentences = total + logits[piece], sentences + 1
    for piece in range(len(pieces)):
        if pieces[piece].role == _WHOLE:
            logits[piece] = (
                total / max(sentences, 1) + 2 * signals[piece].unique - signals[piece].frequent / 2
            )


@step
def _take_logs(frequency: Floats) -> None:
    top = math.log(max(float(highest(frequency)), math.e))
    for term in range(len(frequency)):
        frequency[term] = math.log(frequency[term]) / top if frequency[term] > 1 else 0


@step
def _pair(tallies: _Tallies, previous: int, word: int) -> int:
    return ((previous * 40_503 + word) * 2_654_435 >> 7) & (len(tallies.pairs) - 1)


@step
def _tally(words: Words, terms: Terms, directions: FloatRows, copies: Bools, tallies: _Tallies) -> None:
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
            pair = _pair(tallies, previous, word)
            tallies.pairs[pair] += tallies.pairs[pair] < 5
            previous = word
        add_scaled(tallies.centroid, np.float32(1), directions[piece])


@step
def _describe_words(
    words: Words, terms: Terms, tallies: _Tallies, signals: CentralSignals, piece: int
) -> None:
    phrases = function_words = announces = previous = 0
    for word in row(words.tokens, piece):
        phrases += tallies.pairs[_pair(tallies, previous, word)] - 1
        function_words += terms.of_word[word] < 0
        announces += terms.word_traits[word] & ANNOUNCES != 0
        previous = word
    out, length = signals[piece], len(row(words.tokens, piece))
    out.phrases, out.function_words = phrases / (2 * length + 4), function_words / (length + 1)
    out.length, out.announces = length / (length + 15), announces / (announces + 1)
    out.anaphor = opens_with_anaphor(words, terms, piece)


@step
def _describe_terms(terms: Terms, tallies: _Tallies, signals: CentralSignals, piece: int) -> None:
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


@step
def _describe(
    words: Words,
    terms: Terms,
    passages: Passages,
    units: Bools,
    directions: FloatRows,
    documents: Ints,
    tallies: _Tallies,
    signals: CentralSignals,
) -> None:
    length = math.sqrt(dot(tallies.centroid, tallies.centroid)) + 1e-9
    for document in range(len(documents) - 1):
        first, last, place = documents[document], documents[document + 1], 0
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
