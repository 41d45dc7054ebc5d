"""Rows of different lengths, in two flat arrays."""

from typing import NamedTuple

import numpy as np

from submax.jit import Ints, builder, view


class Ragged(NamedTuple):
    offsets: Ints
    items: Ints


@builder
def empty_ragged(rows: int, capacity: int) -> Ragged:
    return Ragged(np.zeros(rows + 1, np.int32), np.empty(capacity, np.int32))


@view
def row(ragged: Ragged, at: int) -> Ints:
    return ragged.items[ragged.offsets[at] : ragged.offsets[at + 1]]
