"""The types of the arrays that compiled functions take and return."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from submax.core.jit.functions import step

Bools = NDArray[np.bool_]
Bytes = NDArray[np.int8]
Chars = NDArray[np.uint32]
Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint64]
Ints = NDArray[np.int32]
Records = NDArray[Any]

# Widens a value read from an array, or Numba would compile a step again for each width that it is given.
index = cast(Callable[[Any], int], np.int64)


@step
def power_above(count: int) -> int:
    """The least power of two that is above `count`, as the size of a table."""
    power = 1
    while power <= count:
        power *= 2
    return power


# Freeing one large block teaches glibc to keep its heap between calls. Otherwise it hands the working
# arrays back after each call, and the next one spends a third of its time on page faults.
np.empty(31 << 20, np.uint8)
