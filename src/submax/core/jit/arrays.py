"""The types of arrays, for mypy and for Numba at once. All are contiguous, and `Rows` have two axes."""

from typing import Annotated, Any

import numba
import numpy as np
from numpy.typing import NDArray

Bools = Annotated[NDArray[np.bool_], numba.boolean[::1]]
Bytes = Annotated[NDArray[np.int8], numba.int8[::1]]
Chars = Annotated[NDArray[np.uint32], numba.uint32[::1]]
Doubles = Annotated[NDArray[np.float64], numba.float64[::1]]
Floats = Annotated[NDArray[np.float32], numba.float32[::1]]
Hashes = Annotated[NDArray[np.uint64], numba.uint64[::1]]
Indices = Annotated[NDArray[np.uint32], numba.uint32[::1]]
"""Unsigned, so that indexing with one needs no check for a negative index."""
Ints = Annotated[NDArray[np.int32], numba.int32[::1]]
Masks = Annotated[NDArray[np.int64], numba.int64[::1]]

ByteRows = Annotated[NDArray[np.int8], numba.int8[:, ::1]]
DoubleRows = Annotated[NDArray[np.float64], numba.float64[:, ::1]]
FloatRows = Annotated[NDArray[np.float32], numba.float32[:, ::1]]
IntRows = Annotated[NDArray[np.int32], numba.int32[:, ::1]]

Records = NDArray[Any]


def records_of(dtype: np.dtype[Any]) -> Any:
    """The Numba type of a record array, as in `Annotated[Records, records_of(dtype)]`."""
    return numba.from_dtype(dtype)[::1]
