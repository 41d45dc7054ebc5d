"""A function's annotations as its Numba signature.

So each function is compiled once, whatever the widths of the numbers that its callers pass, and another
process can compile it before its arguments exist.
"""

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types

from submax.core.jit.sealed import Sealed, SealedType


def signature_of(function: Callable[..., Any]) -> Any:
    """None if a parameter has a choice of types, which leaves Numba to specialise the function."""
    hints = get_type_hints(function, include_extras=True)
    if any(get_origin(hint) in (Union, UnionType) for hint in hints.values()):
        return None
    result = _numba_type(hints.pop("return"))
    return result(*map(_numba_type, hints.values()))


def _numba_type(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return arguments[-1]
    if origin is Sealed:
        return SealedType([("contents", _numba_type(arguments[0]))])
    if origin is tuple:
        return types.Tuple([_numba_type(item) for item in arguments])
    if hint is NoneType:
        return types.none
    if hint in (bytearray, memoryview):
        return numba.typeof(bytearray() if hint is bytearray else memoryview(bytearray(4)).cast("i"))
    if issubclass(hint, tuple):
        fields = get_type_hints(hint, include_extras=True).values()
        return types.Tuple.from_types([_numba_type(field) for field in fields], hint)
    return numba.from_dtype(np.dtype(np.int64 if hint is int else hint))
