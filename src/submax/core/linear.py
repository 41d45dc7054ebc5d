"""The little linear algebra that steps need. It uses no threads, so its rounding never varies."""

import numpy as np

from submax.core.jit import Bytes, FloatRows, Floats, step


@step
def dot(a: Floats, b: Floats | Bytes) -> np.float32:
    total = np.float32(0)
    for j in range(len(a)):
        total += a[j] * np.float32(b[j])
    return total


@step
def add_scaled(target: Floats, scale: np.float32, vector: Floats | Bytes) -> None:
    """target += scale * vector, over the length of `target`."""
    for j in range(len(target)):
        target[j] += scale * np.float32(vector[j])


@step
def copy(target: Floats | Bytes, vector: Floats | Bytes) -> None:
    for j in range(len(target)):
        target[j] = vector[j]


@step
def multiply(matrix: FloatRows, vector: Floats, product: Floats) -> None:
    """product = matrix @ vector"""
    for i in range(len(matrix)):
        product[i] = dot(matrix[i], vector)
