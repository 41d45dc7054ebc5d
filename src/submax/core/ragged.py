"""Rows of different lengths, in two flat arrays."""

from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np

from submax.core.jit import Indices, Ints, builder


class Ragged(NamedTuple):
    offsets: Ints
    items: Indices


@builder
def empty_ragged(rows: int, capacity: int) -> Ragged:
    return Ragged(np.zeros(rows + 1, np.int32), np.empty(capacity, np.uint32))


def _row(ragged: Ragged, at: int) -> Indices:
    return ragged.items[ragged.offsets[at] : ragged.offsets[at + 1]]


row: Callable[[Ragged, int], Indices] = numba.njit(inline="always")(_row)
"""One row. It is inlined, as a step may not return a slice."""
