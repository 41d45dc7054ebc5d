"""The kinds of compiled function.

A short call spends its time between Python and NumPy, not in loops. So each stage is one `builder`,
which Python enters once. It allocates, and leaves the loops to steps, which count no references.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

from submax.core.jit.dispatchers import Inner, Outer

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "nopython": True,
    "fastmath": {"reassoc", "contract", "nsz"},  # Sums may be reordered to vectorise; infinities still work.
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def builder(function: F) -> F:
    """Compile a function that allocates arrays. Python and other builders can call it."""
    return cast(F, Outer(function, _OPTIONS | {"_nrt": True}))


def kernel(function: F) -> F:
    """Compile a long loop that allocates nothing. Python and compiled functions can call it."""
    return cast(F, Outer(function, _OPTIONS | {"_nrt": False}))


def step(function: F) -> F:
    """Compile a function that allocates nothing, into each compiled function that calls it."""
    return cast(F, Inner(function, _OPTIONS | {"_nrt": False, "forceinline": True}))


def constant(make: F) -> F:
    """Run `make` while its caller compiles, and fix the arrays that it returns in the machine code."""

    def typed(_: Any) -> Any:
        kind = numba.typeof(value := make())
        return kind(), lambda context, code, *_: context.get_constant_generic(code, kind, value)

    return cast(F, intrinsic(typed))
