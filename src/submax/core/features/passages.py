"""Passages, what each is about, and which pieces mention those subjects."""

from typing import NamedTuple

import numpy as np

from submax.core.features.terms import NAME, Terms, term_count
from submax.core.features.words import Words
from submax.core.jit import Chars, FloatRows, Floats, IntRows, Ints, builder, step
from submax.core.ragged import Ragged, empty_ragged, row
from submax.core.text.alphabet import LETTER, UPPER
from submax.core.text.reader import has
from submax.core.units.pieces import Pieces, Role

LONGEST = 16
"""A longer run of units is cut into windows of this many."""
MENTIONS = 3
"""The most subjects that a piece is taken to mention."""
_SUBJECT_TERMS = 8
_ASIDE = 0.1
"""The weight of a title's words after a bracket or comma, as in "Mercury (planet)"."""
_LEAST_MENTION = 0.4
_MOST_RIVALS = 16
_WHOLE, _LABEL = Role.WHOLE.value, Role.LABEL.value
_BRACKET, _COMMA = map(ord, "(,")


class Passages(NamedTuple):
    of_piece: Ints
    offsets: Ints  # passage p has the pieces offsets[p]:offsets[p + 1]
    labels: Ints  # by piece: the nearest label above it, or -1
    subjects: Ragged  # by passage: the terms of its title, or of the name that it opens with
    shares: Floats  # beside the items of `subjects`: each term's share of its subject
    holders: Ints  # by term: how many passages have it
    mentioned: IntRows  # by piece: other passages whose subject it names ...
    strengths: FloatRows  # ... and how much of the subject it names, or 0 for none


class _Rivals(NamedTuple):
    """For a term: the first few passages that have it in their subject, and its share of each subject."""

    rows: Ints  # by term: its row in the others. Terms of no subject share row 0, which is empty
    counts: Ints
    passages: IntRows
    shares: FloatRows


@builder
def find_passages(text: Chars, pieces: Pieces, words: Words, terms: Terms, linked: bool) -> Passages:
    """Only a query needs them `linked`. Otherwise they have no subjects, and nothing mentions them."""
    n, distinct = len(pieces), term_count(terms)
    of_piece, offsets, labels = np.empty(n, np.int32), np.empty(n + 1, np.int32), np.empty(n, np.int32)
    count = _cut(pieces, of_piece, offsets, labels)
    size = count * _SUBJECT_TERMS
    passages = Passages(
        of_piece=of_piece,
        offsets=offsets[: count + 1],
        labels=labels,
        subjects=empty_ragged(count, size),
        shares=np.empty(size, np.float32),
        holders=np.zeros(distinct, np.int32),
        mentioned=np.empty((n, MENTIONS), np.int32),
        strengths=np.zeros((n, MENTIONS), np.float32),
    )
    if linked:
        shape = min(distinct, size) + 1, _MOST_RIVALS
        rivals = _Rivals(
            np.zeros(distinct, np.int32),
            np.zeros(shape[0], np.int32),
            np.empty(shape, np.int32),
            np.empty(shape, np.float32),
        )
        _link(text, pieces, words, terms, passages, rivals, np.zeros(count, np.float32))
        _count_holders(terms, passages, np.zeros(distinct, np.int32))
    return passages


@step
def _cut(pieces: Pieces, of_piece: Ints, offsets: Ints, labels: Ints) -> int:
    """A label belongs to the passage below it."""
    count, units = 0, 1
    for piece in range(len(pieces)):
        parent, unit = pieces[piece].parent, pieces[piece].role <= _WHOLE
        labels[piece] = -1 if parent < 0 else parent if pieces[parent].role == _LABEL else labels[parent]
        if units and (piece == 0 or pieces[piece].opens or units == LONGEST):
            offsets[count] = piece
            count, units = count + 1, 0
        of_piece[piece] = count - 1
        units += unit
    offsets[count] = len(pieces)
    return count


@step
def _main_words(text: Chars, start: int, end: int) -> int:
    """How many words a title has before any aside."""
    count = 0
    for at in range(start, end):
        if count and (text[at] == _BRACKET or text[at] == _COMMA):
            return count
        count += has(text, at, LETTER) and (at == start or not has(text, at - 1, LETTER))
    return end - start


@step
def _opening_name(text: Chars, words: Words, terms: Terms, piece: int) -> int:
    """How many words the name that opens a piece has."""
    count = 0
    for word in row(words.tokens, piece):
        first = count == 0 and has(text, words.spans[word, 0], UPPER)
        if not (first or terms.word_traits[word] & NAME):
            break
        count += 1
    return count


@step
def _add_subject(
    text: Chars, pieces: Pieces, words: Words, terms: Terms, passages: Passages, passage: int
) -> None:
    unit = passages.offsets[passage]
    while unit + 1 < passages.offsets[passage + 1] and pieces[unit].role > _WHOLE:
        unit += 1
    label = passages.labels[unit]
    if label >= 0:
        tokens = row(words.tokens, label)
        main = _main_words(text, pieces[label].start, pieces[label].end)
    else:
        main = _opening_name(text, words, terms, unit)
        tokens = row(words.tokens, unit)[:main]
    first = size = passages.subjects.offsets[passage]
    total = 0.0
    for at in range(len(tokens)):
        term = terms.of_word[tokens[at]]
        if term >= 0 and size - first < _SUBJECT_TERMS:
            passages.subjects.items[size] = term
            passages.shares[size] = (1 + terms.rarity[term]) * (1.0 if at < main else _ASIDE)
            total += passages.shares[size]
            size += 1
    for item in range(first, size):
        passages.shares[item] /= total
    passages.subjects.offsets[passage + 1] = size


@step
def _mention(passages: Passages, piece: int, passage: int, strength: np.float32) -> None:
    """Note that a piece names a subject, in the place of the weakest so far. Its own does not count."""
    label, strengths = passages.labels[piece], passages.strengths[piece]
    if (
        passage == passages.of_piece[piece]
        or 0 <= label == passages.labels[passages.offsets[passage + 1] - 1]
    ):
        return
    weakest = 0
    for k in range(1, MENTIONS):
        weakest = k if strengths[k] < strengths[weakest] else weakest
    if strength > strengths[weakest]:
        passages.mentioned[piece, weakest], strengths[weakest] = passage, strength


@step
def _add_mentions(terms: Terms, passages: Passages, rivals: _Rivals, totals: Floats, piece: int) -> None:
    """Add up each subject's share in `totals`, then collect the sums and leave it at zero again."""
    for term in row(terms.bags, piece):
        at = rivals.rows[term]
        for k in range(rivals.counts[at]):
            totals[rivals.passages[at, k]] += rivals.shares[at, k]
    for term in row(terms.bags, piece):
        at = rivals.rows[term]
        for k in range(rivals.counts[at]):
            passage = rivals.passages[at, k]
            if totals[passage] >= _LEAST_MENTION:
                _mention(passages, piece, passage, min(totals[passage], np.float32(1)))
            totals[passage] = 0


@step
def _link(
    text: Chars,
    pieces: Pieces,
    words: Words,
    terms: Terms,
    passages: Passages,
    rivals: _Rivals,
    totals: Floats,
) -> None:
    used = 0
    for passage in range(len(totals)):
        _add_subject(text, pieces, words, terms, passages, passage)
        for item in range(passages.subjects.offsets[passage], passages.subjects.offsets[passage + 1]):
            term = passages.subjects.items[item]
            if not rivals.rows[term]:
                rivals.rows[term] = used = used + 1
            at = rivals.rows[term]
            k = rivals.counts[at]
            if k < _MOST_RIVALS:
                rivals.passages[at, k], rivals.shares[at, k] = passage, passages.shares[item]
                rivals.counts[at] += 1
    for piece in range(len(pieces)):
        if pieces[piece].role <= _WHOLE:
            _add_mentions(terms, passages, rivals, totals, piece)


@step
def _count_holders(terms: Terms, passages: Passages, last_holder: Ints) -> None:
    for piece in range(len(passages.of_piece)):
        for term in row(terms.bags, piece):
            passages.holders[term] += last_holder[term] <= passages.of_piece[piece]
            last_holder[term] = passages.of_piece[piece] + 1
