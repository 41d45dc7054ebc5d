"""Words as 64-bit hashes, and the table that numbers them."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numba import types

from submax.core.jit import Chars, Hashes, Ints, builder, kernel, step
from submax.core.text.alphabet import MUTE, classes_of, code_points, folded

Hash = np.uint64
_FixedInts = Annotated[Ints, types.Array(types.int32, 1, "C", readonly=True)]
_FixedHashes = Annotated[Hashes, types.Array(types.uint64, 1, "C", readonly=True)]

_A, _Z = map(ord, "az")
SEED = Hash(0xCBF29CE484222325)
_MULTIPLIER = Hash(0x9E3779B97F4A7C15)


class HashTable(NamedTuple):
    """Gives distinct hashes the numbers 0, 1, 2, ... in the order that it meets them."""

    slots: Ints  # open addressing; a number plus 1, or 0
    keys: Hashes  # by number
    size: Ints  # one cell


@step
def power_above(count: int) -> int:
    """The least power of two that is above `count`."""
    power = 1
    while power <= count:
        power *= 2
    return power


@builder
def empty_table(capacity: int) -> HashTable:
    slots = np.zeros(power_above(2 * capacity), np.int32)
    return HashTable(slots, np.empty(capacity, np.uint64), np.zeros(1, np.int32))


@step
def mix(state: Hash, value: Hash) -> Hash:
    state = (state ^ value) * _MULTIPLIER
    return state ^ (state >> Hash(32))


@step
def mix_letter(state: Hash, char: np.uint32) -> Hash:
    """Extend the hash of a word by one character, whatever its case and accents."""
    if _A <= char <= _Z:  # the commonest case needs no table
        return mix(state, Hash(char))
    return state if classes_of(char) & MUTE else mix(state, Hash(folded(char)))


@step
def hash_word(chars: Chars, start: int, end: int) -> Hash:
    state = SEED
    for at in range(start, end):
        state = mix_letter(state, chars[at])
    return state


@step
def slot_of(slots: _FixedInts, keys: _FixedHashes, key: Hash) -> Hash:
    """The slot of a table that holds `key`, or the empty one where it belongs."""
    mask = Hash(len(slots) - 1)
    slot = key & mask
    while slots[slot] and keys[Hash(slots[slot] - 1)] != key:
        slot = (slot + Hash(1)) & mask
    return slot


@step
def find(table: HashTable, key: Hash) -> int:
    """The number of `key`, or -1."""
    return int(table.slots[slot_of(table.slots, table.keys, key)]) - 1


@step
def number(table: HashTable, key: Hash) -> int:
    """The number of `key`, which gets the next one if it is new. The table must have room."""
    slot = slot_of(table.slots, table.keys, key)
    if not table.slots[slot]:
        table.keys[table.size[0]] = key
        table.size[0] += 1
        table.slots[slot] = table.size[0]
    return int(table.slots[slot]) - 1


def word_table(words: Sequence[str]) -> tuple[HashTable, Ints]:
    """A table of `words`, and the number of each. Words that differ in case or accents share one."""
    return _number_words(code_points("".join(words)), np.cumsum([0, *map(len, words)], dtype=np.int32))


@kernel
def _number_words(chars: Chars, offsets: Ints) -> tuple[HashTable, Ints]:
    table, numbers = empty_table(len(offsets) - 1), np.empty(len(offsets) - 1, np.int32)
    for word in range(len(numbers)):
        numbers[word] = number(table, hash_word(chars, offsets[word], offsets[word + 1]))
    return table, numbers
