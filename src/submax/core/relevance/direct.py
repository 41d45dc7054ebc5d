"""How each unit, its label and its passage match the query."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.passages import Passages
from submax.core.features.terms import NAME, Terms, opens_with_anaphor
from submax.core.features.words import Words
from submax.core.jit import Bools, Floats, Masks, builder, step
from submax.core.ragged import row
from submax.core.relevance.query import Query, mass
from submax.core.relevance.signals import QUERY_SIGNALS, Signals
from submax.core.text.lexicon import ASKS_AMOUNT, ASKS_NAME, ASKS_TIME, DATE, QUANTITY

_REGION_DECAY = np.float32(0.9)


class Matches(NamedTuple):
    exact: Masks  # by piece
    near: Masks
    titled: Masks  # by piece: its near matches and its label's
    passage_exact: Masks
    passage_near: Masks
    subject_exact: Masks
    subject: Floats  # by passage: the share of its subject that the query names


class _ByTerm(NamedTuple):
    rarity: Floats
    rivals: Floats
    heat: Floats


@builder
def match_directly(features: Features, query: Query) -> tuple[Signals, Matches]:
    n, count = len(features.pieces), len(features.passages.offsets) - 1
    matches = Matches(
        exact=np.zeros(n, np.int64),
        near=np.zeros(n, np.int64),
        titled=np.zeros(n, np.int64),
        passage_exact=np.zeros(count, np.int64),
        passage_near=np.zeros(count, np.int64),
        subject_exact=np.zeros(count, np.int64),
        subject=np.zeros(count, np.float32),
    )
    signals, columns = np.zeros(n, QUERY_SIGNALS), np.zeros((3, len(query.weights)), np.float32)
    by_term = _ByTerm(columns[0], columns[1], columns[2])
    _describe(
        features.words, features.terms, features.passages, features.units, query, matches, signals, by_term
    )
    return signals, matches


@step
def _phrase(words: Words, terms: Terms, query: Query, piece: int) -> int:
    mask = previous = 0
    for word in row(words.tokens, piece):
        if terms.of_word[word] >= 0:
            bit = query.exact[terms.of_word[word]]
            mask |= bit | previous if bit == previous << 1 else 0
            previous = bit
    return mask


@step
def _describe_unit(
    words: Words,
    terms: Terms,
    passages: Passages,
    query: Query,
    matches: Matches,
    signals: Signals,
    piece: int,
) -> None:
    exact = near = related = traits = names = 0
    affinity, square = np.float32(0), np.float32(1)
    for term in row(terms.bags, piece):
        exact, near, related = (
            exact | query.exact[term],
            near | query.near[term],
            related | query.related[term],
        )
        affinity += query.affinity[term] * terms.rarity[term]
        square += terms.rarity[term] * terms.rarity[term]
        new_traits = terms.traits[term] * (query.exact[term] == 0)
        traits |= new_traits
        names += new_traits & NAME != 0
    label, passage = passages.labels[piece], passages.of_piece[piece]
    label_exact, label_near = (matches.exact[label], matches.near[label]) if label >= 0 else (0, 0)
    matches.exact[piece], matches.near[piece], matches.titled[piece] = exact, near, near | label_near
    matches.passage_exact[passage] |= exact | label_exact
    matches.passage_near[passage] |= near | label_near

    out, weights = signals[piece], query.weights
    if related | label_near:
        out.own = mass(weights, exact)
        out.titled = mass(weights, exact | label_exact)
        out.near_relative = mass(weights, near | label_near)
        out.label = mass(weights, label_exact)
        out.beyond_label = mass(weights, near & ~label_exact)
        out.common = mass(weights, near & ~label_exact & ~query.names)
        out.related = mass(weights, related & ~near & ~label_near & ~query.names)
        out.names = mass(weights, (exact | label_exact) & query.names)
        out.phrase = mass(weights, _phrase(words, terms, query, piece) if exact & exact >> 1 else 0)
    out.cosine = affinity / math.sqrt(square)
    wanted = DATE * (query.traits & ASKS_TIME != 0) | QUANTITY * (query.traits & ASKS_AMOUNT != 0)
    out.answers = traits & wanted != 0
    out.new_names = names / (names + 2) if query.traits & ASKS_NAME else 0
    out.labelled = label >= 0
    out.length = len(row(terms.bags, piece)) / (len(row(terms.bags, piece)) + 10)
    out.anaphor = opens_with_anaphor(words, terms, piece)
    out.query_length = min(len(weights), 16) / 8


@step
def _match_subjects(passages: Passages, query: Query, matches: Matches, rivals: Floats) -> None:
    """`rivals` gets, for each query term, the weight of the best subject that has it."""
    for passage in range(len(matches.subject)):
        for item in range(passages.subjects.offsets[passage], passages.subjects.offsets[passage + 1]):
            bit = query.exact[passages.subjects.items[item]]
            matches.subject[passage] += passages.shares[item] * (bit != 0)
            matches.subject_exact[passage] |= bit
        weight = _subject_weight(query, matches, passage)
        for bit in range(len(rivals) if weight else 0):
            rivals[bit] = max(rivals[bit], np.float32(weight * (matches.subject_exact[passage] >> bit & 1)))


@step
def _subject_weight(query: Query, matches: Matches, passage: int) -> float:
    return float(matches.subject[passage]) ** 2 * mass(query.weights, matches.subject_exact[passage])


@step
def _describe_passage(
    passages: Passages,
    units: Bools,
    query: Query,
    matches: Matches,
    signals: Signals,
    by_term: _ByTerm,
    passage: int,
) -> None:
    first, last = passages.offsets[passage], passages.offsets[passage + 1]
    exact, weights, best = matches.passage_exact[passage], query.weights, np.float32(0)
    matched, by_rarity = mass(weights, exact), mass(by_term.rarity, exact)
    near = mass(weights, matches.passage_near[passage] & ~exact)
    subject, subject_weight, rival = matches.subject[passage], _subject_weight(query, matches, passage), 1e-9
    for bit in range(len(weights) if subject else 0):
        rival = max(rival, float(by_term.rivals[bit] * (matches.subject_exact[passage] >> bit & 1)))
    for piece in range(first, last):
        best = max(best, signals[piece].beyond_label * units[piece])
    place = 0
    for piece in range(first, last):
        out = signals[piece]
        out.passage, out.passage_rarity, out.passage_near = matched, by_rarity, near
        out.subject, out.subject_weight = subject, subject_weight
        out.subject_relative = subject * subject_weight / rival
        out.behind_siblings = best - out.beyond_label
        out.first, out.early, out.passage_length = (
            place == 0,
            1 / (1 + place),
            (last - first) / (last - first + 4),
        )
        place += units[piece]
        if piece > first:
            out.before = mass(weights, matches.near[piece - 1] & ~matches.titled[piece])
        if piece + 1 < last:
            out.after = mass(weights, matches.near[piece + 1] & ~matches.titled[piece])


@step
def _weigh_by_passages(matches: Matches, rarity: Floats) -> None:
    total = 1e-9
    for bit in range(len(rarity)):
        count = 0
        for mask in matches.passage_exact:
            count += mask >> bit & 1
        rarity[bit] = math.log((len(matches.passage_exact) + 1) / (count + 0.5)) * (count > 0)
        total += rarity[bit]
    for bit in range(len(rarity)):
        rarity[bit] /= total


@step
def _sweep(query: Query, matches: Matches, signals: Signals, heat: Floats, backwards: bool) -> None:
    """Add half of `region`: how lately each query term was seen, going one way."""
    for bit in range(len(heat)):
        heat[bit] = 0
    for count in range(len(signals)):
        piece = len(signals) - 1 - count if backwards else count
        total, near = np.float32(0), matches.near[piece]
        for bit in range(len(heat)):
            total += heat[bit] * query.weights[bit]
            heat[bit] = max(heat[bit] * _REGION_DECAY, np.float32(near >> bit & 1), np.float32(1e-6))
        signals[piece].region += total / 2


@step
def _describe(
    words: Words,
    terms: Terms,
    passages: Passages,
    units: Bools,
    query: Query,
    matches: Matches,
    signals: Signals,
    by_term: _ByTerm,
) -> None:
    own = titled = near = np.float32(1e-6)
    for piece in range(len(signals)):
        _describe_unit(words, terms, passages, query, matches, signals, piece)
        if units[piece]:
            out = signals[piece]
            own, titled, near = max(own, out.own), max(titled, out.titled), max(near, out.near_relative)
    for piece in range(len(signals)):
        out = signals[piece]
        out.own_relative, out.titled_relative, out.best = out.own / own, out.titled / titled, near
        out.near_relative /= near
    _weigh_by_passages(matches, by_term.rarity)
    _match_subjects(passages, query, matches, by_term.rivals)
    for passage in range(len(matches.subject)):
        _describe_passage(passages, units, query, matches, signals, by_term, passage)
    for backwards in (False, True):
        _sweep(query, matches, signals, by_term.heat, backwards)
