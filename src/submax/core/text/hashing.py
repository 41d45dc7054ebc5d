"""Words as 64-bit hashes, and the table that numbers them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from submax.core.jit import Chars, Hashes, Ints, builder, empty, index, power_above, step, zeros
from submax.core.jit.lanes import prefetch
from submax.core.text.alphabet import MUTE, classes_of, code_points, folded

Hash = np.uint64

SEED = Hash(0xCBF29CE484222325)
_MULTIPLIER = Hash(0x9E3779B97F4A7C15)


class Table(NamedTuple):
    """Gives distinct hashes the numbers 0, 1, 2, ... in the order that it meets them."""

    slots: Ints  # open addressing; a number plus 1, or 0
    keys: Hashes  # by number
    size: Ints  # one cell


@builder
def empty_table(capacity: int) -> Table:
    slots = zeros(power_above(2 * capacity), np.int32)
    return Table(slots, empty(capacity, np.uint64), zeros(1, np.int32))


@step
def mix(state: Hash, value: Hash) -> Hash:
    state = (state ^ value) * _MULTIPLIER
    return state ^ (state >> Hash(32))


@step
def mix_letter(state: Hash, char: np.uint32) -> Hash:
    """Extend the hash of a word by one character, whatever its case and accents."""
    return state if classes_of(char) & MUTE else mix(state, Hash(folded(char)))


@step
def hash_word(chars: Chars, start: int, end: int) -> Hash:
    state = SEED
    for at in range(start, end):
        state = mix_letter(state, chars[at])
    return state


@step
def _slot(table: Table, key: Hash) -> Hash:
    mask = Hash(len(table.slots) - 1)
    slot = key & mask
    while table.slots[slot] and table.keys[table.slots[slot] - 1] != key:
        slot = (slot + Hash(1)) & mask
    return slot


@step
def prefetch_slot(table: Table, key: Hash) -> None:
    prefetch(table.slots, key & Hash(len(table.slots) - 1))


@step
def prefetch_key(table: Table, key: Hash) -> None:
    prefetch(table.keys, index(table.slots[key & Hash(len(table.slots) - 1)]) - 1)


@step
def find(table: Table, key: Hash) -> int:
    """The number of `key`, or -1."""
    return index(table.slots[_slot(table, key)]) - 1


@step
def number(table: Table, key: Hash) -> int:
    """The number of `key`, which gets the next one if it is new. The table must have room."""
    slot = _slot(table, key)
    if not table.slots[slot]:
        table.keys[table.size[0]] = key
        table.size[0] += 1
        table.slots[slot] = table.size[0]
    return index(table.slots[slot]) - 1


def word_table(words: Sequence[str]) -> tuple[Table, Ints]:
    """A table of `words`, and the number of each. Words that differ in case or accents share one."""
    return _number_words(code_points("".join(words)), np.cumsum([0, *map(len, words)]))


@builder
def _number_words(chars: Chars, offsets: Ints) -> tuple[Table, Ints]:
    table, numbers = empty_table(len(offsets) - 1), empty(len(offsets) - 1, np.int32)
    for word in range(len(numbers)):
        numbers[word] = number(table, hash_word(chars, offsets[word], offsets[word + 1]))
    return table, numbers
