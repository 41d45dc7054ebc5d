"""The second hop: how each unit is tied to the units that match the query directly. Both ends earn credit."""

import math
from typing import NamedTuple

import numpy as np

from submax.core.features.extract import Features
from submax.core.features.passages import MENTIONS, Passages
from submax.core.features.terms import NAME, Terms
from submax.core.jit import Bools, FloatRows, Floats, Ints, Masks, Sealed, builder, kernel, step
from submax.core.ragged import row
from submax.core.relevance.chances import highest
from submax.core.relevance.direct import Matched
from submax.core.relevance.matches import Matches
from submax.core.relevance.query import mass
from submax.core.relevance.signals import Linked
from submax.core.relevance.windows import best_nearby, neighbours

_UNLIKELY = 0.1
"""A unit with less than this of the best unit's `CHANCE` passes nothing on."""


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


@kernel
def follow_links(
    context: Sealed[Features], asked: Sealed[Matched], logits: Floats, signals: FloatRows
) -> None:
    """Fill in the `Linked` signals, given each piece's logit from the `Direct` ones."""
    features, (exact, matches, ranges) = context.contents, asked.contents
    terms, passages, chances = features.terms, features.passages, signals[Linked.CHANCE]
    rows = np.zeros((4, len(matches.subject)), np.float32)
    by_passage = _ByPassage(rows[0], rows[1], rows[2], rows[3])
    by_term, by_bit = _leaders(len(exact)), _leaders(len(matches.weights))
    _set_chances(logits, features.units, passages, by_passage.chance, signals)
    neighbours(chances, ranges, signals[Linked.PREVIOUS_CHANCE], signals[Linked.NEXT_CHANCE])
    best_nearby(chances, ranges, 1, False, signals[Linked.CHANCE_BEFORE])
    best_nearby(chances, ranges, 2, False, signals[Linked.CHANCE_LONG_BEFORE])
    best_nearby(chances, ranges, 1, True, signals[Linked.CHANCE_AFTER])
    _tell_sections(passages.labels, chances, signals[Linked.SECTION_CHANCE])
    _follow_mentions(passages, matches, by_passage, signals)
    _share_terms(terms, passages, exact, by_term, signals)
    _find_open(passages, matches, by_bit, signals)
    _tell_passages(passages, by_passage, signals)


@builder
def _leaders(keys: int) -> _Leaders:
    return _Leaders(np.zeros(keys, np.float32), np.zeros(keys, np.float32), np.zeros(keys, np.int32))


@step
def _offer(leaders: _Leaders, key: int, score: np.float32, passage: int) -> None:
    if score > leaders.runner_up[key]:
        if leaders.passage[key] != passage:
            leaders.runner_up[key] = min(score, leaders.best[key])
        if score > leaders.best[key]:
            leaders.best[key], leaders.passage[key] = score, passage


@step
def _elsewhere(leaders: _Leaders, key: int, passage: int) -> np.float32:
    return np.float32(leaders.runner_up[key] if leaders.passage[key] == passage else leaders.best[key])


@step
def _set_chances(
    logits: Floats, units: Bools, passages: Passages, totals: Floats, signals: FloatRows
) -> None:
    """These chances are the roots of the real ones, so that a runner-up still counts."""
    top, likeliest = highest(logits, units), np.float32(1e-9)
    for piece in range(len(logits)):
        behind, passage = max(logits[piece] - top, np.float32(-20)), passages.of_piece[piece]
        chance = math.exp(behind / np.float32(2)) if units[piece] else np.float32(0)
        signals[Linked.CHANCE, piece], signals[Linked.LOG_CHANCE, piece] = chance, max(behind, -10) / 5
        totals[passage] += chance * chance
        likeliest = max(likeliest, totals[passage])
    for passage in range(len(totals)):
        totals[passage] = math.sqrt(totals[passage] / likeliest)


@step
def _follow_mentions(passages: Passages, matches: Matches, by: _ByPassage, signals: FloatRows) -> None:
    for piece in range(len(passages.of_piece)):
        home, titled = (
            by.chance[passages.of_piece[piece]],
            matches.own.near[piece] | matches.parents.near[piece],
        )
        names_any = names_likely = leads_on = completed = 0.0
        for k in range(MENTIONS):
            if passages.strengths[piece, k]:  # naming what the query already names is no bridge
                target = passages.mentioned[piece, k]
                there = matches.passage.near[passages.offsets[target]]
                link = passages.strengths[piece, k] ** 3 * (1 - 0.8 * matches.subject[target] ** 2)
                together = link * mass(matches.weights, there | titled) ** 2
                by.named_by_unit[target] = max(by.named_by_unit[target], link * signals[Linked.CHANCE, piece])
                by.named_by_passage[target] = max(by.named_by_passage[target], link * home)
                by.completes[target] = max(by.completes[target], together)
                names_any, names_likely = max(names_any, link), max(names_likely, link * by.chance[target])
                leads_on = max(leads_on, link * home * mass(matches.weights, there & ~titled))
                completed = max(completed, together)
        signals[Linked.NAMES_ANY, piece], signals[Linked.NAMES_LIKELY, piece] = names_any, names_likely
        signals[Linked.LEADS_ON, piece], signals[Linked.COMPLETED, piece] = leads_on, completed


@step
def _share_terms(
    terms: Terms, passages: Passages, exact: Masks, leaders: _Leaders, signals: FloatRows
) -> None:
    """A likely unit shares its chance, through each term, among the other passages that have the term."""
    for piece in range(len(passages.of_piece)):
        chance = signals[Linked.CHANCE, piece]
        if chance > _UNLIKELY:
            for term in row(terms.bags, piece):
                share = (exact[term] == 0) / max(passages.holders[term] - 1, 1)
                _offer(leaders, term, np.float32(chance * chance * share), passages.of_piece[piece])
    for piece in range(len(passages.of_piece)):
        best = names = words = np.float32(0)
        for term in row(terms.bags, piece):
            passed = _elsewhere(leaders, term, passages.of_piece[piece])
            by_name = passed * np.float32(terms.traits[term] & NAME != 0)
            best, names, words = (
                by_name if by_name > best else best,
                names + by_name,
                words + (passed - by_name),
            )
        signals[Linked.SHARED_NAME, piece] = math.sqrt(best)
        signals[Linked.SHARED_NAMES, piece] = names / (1 + names / 2)
        signals[Linked.SHARED_WORDS, piece] = words / (1 + words / 2)


@step
def _find_open(passages: Passages, matches: Matches, leaders: _Leaders, signals: FloatRows) -> None:
    for piece in range(len(passages.of_piece)):
        chance, titled = signals[Linked.CHANCE, piece], matches.own.near[piece] | matches.parents.near[piece]
        for bit in range(len(matches.weights) if chance > _UNLIKELY else 0):
            _offer(leaders, bit, chance * chance * (titled >> bit & 1), passages.of_piece[piece])
    for piece in range(len(passages.of_piece)):
        left_open, titled = np.float32(0), matches.own.near[piece] | matches.parents.near[piece]
        for bit in range(len(matches.weights) if titled else 0):
            covered = _elsewhere(leaders, bit, passages.of_piece[piece])
            left_open += np.float32(titled >> bit & 1) * matches.weights[bit] * (np.float32(1) - covered)
        signals[Linked.OPEN, piece] = left_open


@step
def _tell_sections(labels: Ints, chances: Floats, out: Floats) -> None:
    """A label comes before its pieces, so its own cell can hold their best chance until they have read it."""
    for piece in range(len(labels)):
        if labels[piece] >= 0:
            out[labels[piece]] = max(out[labels[piece]], chances[piece])
    for piece in range(len(labels) - 1, -1, -1):
        out[piece] = out[labels[piece]] if labels[piece] >= 0 else 0


@step
def _tell_passages(passages: Passages, by: _ByPassage, signals: FloatRows) -> None:
    """Give each piece what is known of its passage."""
    for passage in range(len(by.chance)):
        first, last, shared_name = passages.offsets[passage], passages.offsets[passage + 1], np.float32(0)
        for piece in range(first, last):
            shared_name = max(shared_name, signals[Linked.SHARED_NAME, piece])
        for piece in range(first, last):
            signals[Linked.PASSAGE_CHANCE, piece] = by.chance[passage]
            signals[Linked.COMPLETES, piece] = by.completes[passage]
            signals[Linked.NAMED_BY_UNIT, piece] = by.named_by_unit[passage]
            signals[Linked.NAMED_BY_PASSAGE, piece] = by.named_by_passage[passage]
            signals[Linked.PASSAGE_SHARED_NAME, piece] = shared_name
