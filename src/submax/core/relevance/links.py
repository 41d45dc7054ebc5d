"""The second hop: how each unit is tied to the units that match the query directly. Both ends earn credit."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.passages import MENTIONS, Passages
from submax.core.features.terms import NAME, Terms
from submax.core.jit import Floats, Ints, builder, step
from submax.core.ragged import row
from submax.core.relevance.chances import highest
from submax.core.relevance.direct import Matches
from submax.core.relevance.query import Query, mass
from submax.core.relevance.signals import Signals

_ZERO = np.float32(0)


class _Leaders(NamedTuple):
    """For each key, the two highest scores from different passages, so that a passage can ignore its own."""

    best: Floats
    runner_up: Floats
    passage: Ints


class _ByPassage(NamedTuple):
    chance: Floats
    named_by_unit: Floats
    named_by_passage: Floats
    completes: Floats


@builder
def _leaders(keys: int) -> _Leaders:
    return _Leaders(np.zeros(keys, np.float32), np.zeros(keys, np.float32), np.zeros(keys, np.int32))


@builder
def follow_links(
    features: Features, query: Query, matches: Matches, logits: Floats, signals: Signals
) -> None:
    """Fill in the linked signals, given each piece's logit from the direct ones."""
    top = highest(logits)
    for piece in range(len(logits)):
        behind = logits[piece] - top
        signals[piece].chance = math.exp(behind / np.float32(2))
        signals[piece].log_chance = max(behind, np.float32(-7)) / np.float32(5)
    columns = np.zeros((4, len(matches.subject)), np.float32)
    by_passage = _ByPassage(columns[0], columns[1], columns[2], columns[3])
    holders, covered = _leaders(len(query.exact)), _leaders(len(query.weights))
    _follow(features.terms, features.passages, query, matches, signals, by_passage, holders, covered)


@step
def _offer(leaders: _Leaders, key: int, score: np.float32, passage: int) -> None:
    if score > leaders.runner_up[key]:
        if leaders.passage[key] != passage:
            leaders.runner_up[key] = min(score, leaders.best[key])
        if score > leaders.best[key]:
            leaders.best[key], leaders.passage[key] = score, passage


@step
def _elsewhere(leaders: _Leaders, key: int, passage: int) -> np.float32:
    own = np.float32(leaders.passage[key] == passage)
    return np.float32(own * leaders.runner_up[key] + (np.float32(1) - own) * leaders.best[key])


@step
def _follow_mentions(
    passages: Passages, query: Query, matches: Matches, signals: Signals, by: _ByPassage, piece: int
) -> None:
    out, home = signals[piece], by.chance[passages.of_piece[piece]]
    names_any = names_likely = leads_on = completed = 0.0
    for k in range(MENTIONS):
        target = passages.mentioned[piece, k]
        if passages.strengths[piece, k]:  # naming what the query already names is no bridge
            link = passages.strengths[piece, k] ** 3 * (1 - 0.8 * matches.subject[target] ** 2)
            together = link * mass(query.weights, matches.passage_near[target] | matches.titled[piece]) ** 2
            added = link * mass(query.weights, matches.passage_near[target] & ~matches.titled[piece])
            by.named_by_unit[target] = max(by.named_by_unit[target], link * out.chance)
            by.named_by_passage[target] = max(by.named_by_passage[target], link * home)
            by.completes[target] = max(by.completes[target], together)
            names_any, names_likely = max(names_any, link), max(names_likely, link * by.chance[target])
            leads_on, completed = max(leads_on, added * home), max(completed, together)
    out.names_any, out.names_likely = names_any, names_likely
    out.leads_on, out.completed = leads_on, completed


@step
def _dilute(terms: Terms, passages: Passages, query: Query, holders: _Leaders) -> None:
    """Turn each term's leading chances into what it passes to one other passage; a name's as negative."""
    for term in range(len(holders.best)):
        share = np.float32(query.exact[term] == 0) / np.float32(max(passages.holders[term] - 1, 1))
        share = -share if terms.traits[term] & NAME else share
        holders.best[term] *= holders.best[term] * share
        holders.runner_up[term] *= holders.runner_up[term] * share


@step
def _share_terms(terms: Terms, holders: _Leaders, signals: Signals, piece: int, passage: int) -> None:
    best = names = words = np.float32(0)
    for term in row(terms.bags, piece):
        heat = _elsewhere(holders, term, passage)
        best, names, words = max(best, -heat), names - min(heat, _ZERO), words + max(heat, _ZERO)
    out = signals[piece]
    out.shared_name, out.shared_names, out.shared_words = (
        math.sqrt(best),
        names / (1 + names / 2),
        words / (1 + words / 2),
    )


@step
def _gather(passages: Passages, signals: Signals, by: _ByPassage, passage: int) -> None:
    first, last = passages.offsets[passage], passages.offsets[passage + 1]
    shared_name = np.float32(0)
    for piece in range(first, last):
        shared_name = max(shared_name, signals[piece].shared_name)
    for piece in range(first, last):
        out = signals[piece]
        out.passage_chance, out.completes = by.chance[passage], by.completes[passage]
        out.named_by_unit, out.named_by_passage = by.named_by_unit[passage], by.named_by_passage[passage]
        out.passage_shared_name = shared_name
        out.chance_after = signals[piece + 1].chance if piece + 1 < last else 0


@step
def _follow(
    terms: Terms,
    passages: Passages,
    query: Query,
    matches: Matches,
    signals: Signals,
    by: _ByPassage,
    holders: _Leaders,
    covered: _Leaders,
) -> None:
    likeliest = np.float32(1e-9)
    for piece in range(len(signals)):
        chance, passage = signals[piece].chance, passages.of_piece[piece]
        by.chance[passage] += chance * chance
        likeliest = max(likeliest, by.chance[passage])
        for term in row(terms.bags, piece):
            _offer(holders, term, chance, passage)
        for bit in range(len(query.weights) if matches.titled[piece] else 0):
            if matches.titled[piece] >> bit & 1:
                _offer(covered, bit, chance * chance, passage)
    for passage in range(len(by.chance)):
        by.chance[passage] = math.sqrt(by.chance[passage] / likeliest)
    _dilute(terms, passages, query, holders)
    for piece in range(len(signals)):
        passage = passages.of_piece[piece]
        _follow_mentions(passages, query, matches, signals, by, piece)
        _share_terms(terms, holders, signals, piece, passage)
        left_open = 0.0
        for bit in range(len(query.weights) if matches.titled[piece] else 0):
            if matches.titled[piece] >> bit & 1:
                left_open += query.weights[bit] * (1 - _elsewhere(covered, bit, passage))
        signals[piece].open = left_open
    for passage in range(len(by.chance)):
        _gather(passages, signals, by, passage)
