"""The little linear algebra that steps need. It uses no threads, so its rounding never varies.

Every width is a multiple of `LANES`: see `padded`.
"""

import numpy as np

from submax.core.jit import Bytes, Floats, step
from submax.core.jit.lanes import LANES, load, maximum, multiply_add, splat, store, total

_ZERO, _ONE = np.float32(0), np.float32(1)


def padded(array: Floats) -> Floats:
    """A contiguous copy, with zeros after each row to make its width a multiple of `LANES`."""
    wide = np.zeros((*array.shape[:-1], -(-array.shape[-1] // LANES) * LANES), np.float32)
    wide[..., : array.shape[-1]] = array
    return wide


@step
def dot(a: Floats, b: Floats | Bytes) -> np.float32:
    sums = splat(_ZERO)
    for j in range(0, len(a), LANES):
        sums = multiply_add(load(a, j), load(b, j), sums)
    return np.float32(total(sums))


@step
def rectified_dot(a: Floats, b: Floats, floors: Floats) -> np.float32:
    """a . max(b, floors)"""
    sums = splat(_ZERO)
    for j in range(0, len(a), LANES):
        sums = multiply_add(load(a, j), maximum(load(b, j), load(floors, j)), sums)
    return np.float32(total(sums))


@step
def add_scaled(target: Floats, scale: np.float32, vector: Floats | Bytes) -> None:
    """target += scale * vector, over the length of `target`."""
    for j in range(0, len(target), LANES):
        store(target, j, multiply_add(splat(scale), load(vector, j), load(target, j)))


@step
def copy(target: Floats | Bytes, vector: Floats | Bytes) -> None:
    for j in range(0, len(target), LANES):
        store(target, j, load(vector, j))


@step
def rescale(target: Floats, scale: np.float32) -> None:
    for j in range(0, len(target), LANES):
        store(target, j, multiply_add(splat(scale), load(target, j), splat(_ZERO)))


@step
def multiply(vector: Floats, matrix: Floats, product: Floats) -> None:
    """product = vector @ matrix, for a matrix with an even number of rows.

    It takes two rows and two strips of columns at a time, so that four sums need not wait for each other.
    """
    rows, width = matrix.shape
    for left in range(0, width, 2 * LANES):
        right = min(left + LANES, width - LANES)
        a = b = c = d = splat(_ZERO)
        for i in range(0, rows, 2):
            even, odd, at = splat(vector[i]), splat(vector[i + 1]), i * width
            a = multiply_add(even, load(matrix, at + left), a)
            b = multiply_add(odd, load(matrix, at + width + left), b)
            c = multiply_add(even, load(matrix, at + right), c)
            d = multiply_add(odd, load(matrix, at + width + right), d)
        store(product, left, multiply_add(splat(_ONE), a, b))
        store(product, right, multiply_add(splat(_ONE), c, d))
