"""The little linear algebra that kernels need. It uses no threads, so its rounding never varies."""

import numpy as np

from submax.jit import Floats, step


@step
def dot(a: Floats, b: Floats) -> np.float32:
    total = np.float32(0)
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@step
def multiply(matrix: Floats, vector: Floats, product: Floats) -> None:
    for i in range(len(matrix)):
        product[i] = dot(matrix[i], vector)
