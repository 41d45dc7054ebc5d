"""A max-heap of units. Among equal keys the lowest unit is on top."""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Doubles, Ints, builder, step


class Heap(NamedTuple):
    keys: Doubles
    units: Ints
    size: Ints  # one cell, as a tuple's fields cannot change


@builder
def empty_heap(capacity: int) -> Heap:
    return Heap(np.empty(capacity, np.float64), np.empty(capacity, np.int32), np.zeros(1, np.int32))


@step
def _above(key: float, unit: int, other_key: float, other: int) -> bool:
    return (key > other_key) | ((key == other_key) & (unit < other))


@step
def _sink(heap: Heap, key: float, unit: int) -> None:
    """Overwrite the top, and move the new entry down to its place."""
    keys, units, size = heap.keys, heap.units, heap.size[0]
    at, child = 0, 1
    while child < size:
        if child + 1 < size:
            child += _above(keys[child + 1], units[child + 1], keys[child], units[child])
        if _above(key, unit, keys[child], units[child]):
            break
        keys[at], units[at] = keys[child], units[child]
        at, child = child, 2 * child + 1
    keys[at], units[at] = key, unit


@step
def push(heap: Heap, key: float, unit: int) -> None:
    keys, units, at = heap.keys, heap.units, heap.size[0]
    heap.size[0] += 1
    while at and _above(key, unit, keys[(at - 1) >> 1], units[(at - 1) >> 1]):
        keys[at], units[at] = keys[(at - 1) >> 1], units[(at - 1) >> 1]
        at = (at - 1) >> 1
    keys[at], units[at] = key, unit


@step
def top(heap: Heap) -> int:
    return int(heap.units[0])


@step
def pop(heap: Heap) -> None:
    heap.size[0] -= 1
    _sink(heap, heap.keys[heap.size[0]], heap.units[heap.size[0]])


@step
def rekey_top(heap: Heap, key: float) -> None:
    _sink(heap, key, top(heap))
