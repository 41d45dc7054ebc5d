"""Groups of units that say the same thing. A group earns its relevance once.

Calling two facts one would lose a fact, so the rules lean the other way: units are alike only if
they have the same numbers, dates, names and negations, and most of their other terms. They must also
stand under the same headings. A sentence that names nothing, such as "The most you may take is 2000 mg",
gets its subject from its title and from the sentence before it, so those must be the same too.
"""

from typing import NamedTuple

import numpy as np

from submax.core.features.terms import NAME, Terms, opens_with_anaphor
from submax.core.features.words import Words
from submax.core.jit import Bools, Chars, Hashes, Indices, Ints, builder, step
from submax.core.ragged import row
from submax.core.text.alphabet import SPACE
from submax.core.text.hashing import SEED, Hash, HashTable, empty_table, mix, number
from submax.core.text.lexicon import DATE, FUNCTION, NEGATION, QUANTITY
from submax.core.text.reader import has
from submax.core.units.pieces import Pieces, Role

OVERLAP = 0.75
"""The share of the shorter unit's terms that the longer must have."""
OVERLAP_WITH_FACTS = 0.55
"""The same, where they agree in two or more numbers and names."""
SMALL_EDIT = 3
"""Units that differ in a run of at most this many words were written to differ: "rose" and "fell"."""
_RIVALS = 8
"""How many earlier groups with the same facts a unit is compared with."""
_SENTENCE, _LABEL = Role.SENTENCE.value, Role.LABEL.value


class Repeats(NamedTuple):
    groups: Ints  # the first piece of each piece's group
    copies: Bools  # whether a sentence repeats an earlier one to the letter, under and after the same words


class _Earlier(NamedTuple):
    by_wording: HashTable
    firsts: Ints  # by entry of `by_wording`: the first piece
    settings: Hashes  # ... and the words of its parents and of the sentence before it
    by_facts: HashTable
    latest: Ints  # by entry of `by_facts`: the newest group, plus 1
    previous: Ints  # by piece: the group before it with the same facts, plus 1
    contexts: Hashes  # by piece: its words and its parents'
    word_holder: Ints
    term_holder: Ints


@builder
def find_repeats(text: Chars, pieces: Pieces, words: Words, terms: Terms) -> Repeats:
    n, distinct = len(pieces), len(terms.of_word)
    repeats = Repeats(np.empty(n, np.int32), np.zeros(n, np.bool_))
    earlier = _Earlier(
        by_wording=empty_table(n),
        firsts=np.empty(n, np.int32),
        settings=np.empty(n, np.uint64),
        by_facts=empty_table(n),
        latest=np.zeros(n, np.int32),
        previous=np.zeros(n, np.int32),
        contexts=np.empty(n, np.uint64),
        word_holder=np.zeros(distinct, np.int32),
        term_holder=np.zeros(distinct, np.int32),
    )
    _group(text, pieces, words, terms, earlier, repeats)
    return repeats


@step
def _facts(words: Words, terms: Terms, earlier: _Earlier, piece: int) -> tuple[Hash, int, Hash, bool]:
    """A hash of a piece's facts, their number, a hash of its wording, and whether it names anything."""
    facts, count, wording, traits = Hash(0), 0, SEED, 0
    for word in row(words.tokens, piece):
        wording = mix(wording, Hash(word))
        if (
            terms.word_traits[word] & (NAME | QUANTITY | DATE | NEGATION)
            and earlier.word_holder[word] <= piece
        ):
            earlier.word_holder[word] = piece + 1
            facts += words.table.keys[word]
            count += 1
            traits |= terms.word_traits[word]
    return facts, count, wording, bool(traits & NAME)


@step
def _same_letters(text: Chars, pieces: Pieces, a: int, b: int) -> bool:
    """Whether two pieces differ only in white space."""
    i, j = pieces[a].start, pieces[b].start
    while i < pieces[a].end and j < pieces[b].end:
        if text[i] == text[j]:
            i, j = i + 1, j + 1
        elif has(text, i, SPACE):
            i += 1
        elif has(text, j, SPACE):
            j += 1
        else:
            return False
    return bool(i == pieces[a].end and j == pieces[b].end)


@step
def _small_edit(a: Indices, b: Indices) -> bool:
    """Whether a few words were swapped for others, or one was put in, or only the symbols differ."""
    shorter, head, tail = min(len(a), len(b)), 0, 0
    while head < shorter and a[head] == b[head]:
        head += 1
    while head + tail < shorter and a[len(a) - 1 - tail] == b[len(b) - 1 - tail]:
        tail += 1
    changed = max(len(a), len(b)) - head - tail
    return changed <= (SMALL_EDIT if head + tail < shorter else 1)


@step
def _opens_with_stranger(words: Words, terms: Terms, tokens: Indices, other: Indices) -> bool:
    """Whether the first word, whose capital may hide a name, is missing from `other`."""
    if terms.word_traits[tokens[0]] & FUNCTION or words.case[tokens[0]] < 0:
        return False
    missing = True
    for word in other:
        missing &= word != tokens[0]
    return missing


@step
def _alike(words: Words, terms: Terms, earlier: _Earlier, piece: int, rival: int, facts: int) -> bool:
    sizes, shared = (len(row(terms.bags, piece)), len(row(terms.bags, rival))), 0
    if min(sizes) < 3 or max(sizes) > 2 * min(sizes):
        return False
    for term in row(terms.bags, rival):
        shared += earlier.term_holder[term] == piece + 1
    needed = (OVERLAP_WITH_FACTS if facts > 1 else OVERLAP) * min(sizes)
    if shared < max(needed, 3):
        return False
    a, b = row(words.tokens, piece), row(words.tokens, rival)
    return not _small_edit(a, b) and not (
        _opens_with_stranger(words, terms, a, b) and _opens_with_stranger(words, terms, b, a)
    )


@step
def _under_heading(pieces: Pieces, parent: int) -> bool:
    """Whether anything with words stands over a piece, besides one title. That may differ between sources."""
    labels = 0
    while parent >= 0 and labels < 2:
        labels += (pieces[parent].role == _LABEL) + 2 * (pieces[parent].role < _LABEL)
        parent = pieces[parent].parent
    return labels > 1


@step
def _group(
    text: Chars, pieces: Pieces, words: Words, terms: Terms, earlier: _Earlier, repeats: Repeats
) -> None:
    last = before = Hash(0)  # the wording of the last piece, and of the last in its passage that differs
    for piece in range(len(pieces)):
        repeats.groups[piece] = piece
        facts, count, wording, names = _facts(words, terms, earlier, piece)
        parent = pieces[piece].parent
        context = earlier.contexts[parent] if parent >= 0 else Hash(0)
        earlier.contexts[piece] = mix(context, wording) if len(row(words.tokens, piece)) else context
        if pieces[piece].opens or wording != last:
            before = Hash(0) if pieces[piece].opens else last
        setting, last = mix(context, before), wording
        if pieces[piece].role != _SENTENCE:
            continue
        if not names or opens_with_anaphor(words, terms, piece):
            facts, wording = mix(facts, context), mix(wording, setting)
        elif _under_heading(pieces, parent):
            facts, wording = mix(facts, context), mix(wording, context)

        known = earlier.by_wording.size[0]
        entry = number(earlier.by_wording, wording)
        if entry == known:
            earlier.firsts[entry], earlier.settings[entry] = piece, setting
        elif _same_letters(text, pieces, earlier.firsts[entry], piece):
            repeats.groups[piece] = repeats.groups[earlier.firsts[entry]]
            repeats.copies[piece] = setting == earlier.settings[entry]
            continue

        for term in row(terms.bags, piece):
            earlier.term_holder[term] = piece + 1
        entry = number(earlier.by_facts, facts)
        rival = earlier.latest[entry] - 1
        for _ in range(_RIVALS):
            if rival < 0 or repeats.groups[piece] != piece:
                break
            if _alike(words, terms, earlier, piece, rival, count):
                repeats.groups[piece] = rival
            rival = earlier.previous[rival] - 1
        if repeats.groups[piece] == piece:
            earlier.previous[piece], earlier.latest[entry] = earlier.latest[entry], piece + 1
