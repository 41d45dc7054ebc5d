"""How functions become machine code, and the array types that they pass around."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.registry import CPUDispatcher
from numba.core.types.misc import unliteral
from numpy.typing import NDArray

from submax.progress import progress

Bools = NDArray[np.bool_]
Bytes = NDArray[np.int8]
Chars = NDArray[np.uint32]
Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint64]
Ints = NDArray[np.int32]

F = TypeVar("F", bound=Callable[..., Any])

# Widens a value read from an array, or Numba would compile a step again for each width that it is given.
index = cast(Callable[[Any], int], np.int64)

_OPTIONS = {
    "_nrt": False,  # Compiled code never allocates: NumPy does that for it. So it counts no references.
    "fastmath": {"reassoc", "contract", "nsz"},  # Sums may be reordered to vectorise; infinities still work.
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        compiled.enable_caching()
    return cast(F, compiled)


def view(function: F) -> F:
    """Inline a function that returns a slice of an array, which a step may not do."""
    return cast(F, numba.njit(inline="always")(function))


class _Step(CPUDispatcher):  # type: ignore[misc]
    """Compiles once for all constant arguments, where Numba would compile once for each value."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(unliteral, args)), kws)


def step(function: F) -> F:
    """Compile a function that only kernels call."""
    options = {"nopython": True, "no_cpython_wrapper": True, "forceinline": True}
    return cast(F, _Step(function, targetoptions=_OPTIONS | options))


# Freeing one large block teaches glibc to keep its heap between calls. Otherwise it hands the working
# arrays back after each call, and the next one spends a third of its time on page faults.
np.empty(24 << 20, np.uint8)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells a terminal what the first run is waiting for. Numba compiles under one global lock."""

    depth = 0

    def on_start(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"].py_func
        if self.depth:
            self.depth += 1
            self.bar.update()
        elif function.__module__.startswith("submax."):
            self.depth = 1
            self.bar: Any = progress(f"compiling {function.__name__}, first run only", unit="functions")

    def on_end(self, compiling: Any) -> None:
        if self.depth == 1:
            self.bar.close()
        self.depth = max(self.depth - 1, 0)


event.register("numba:compile", _CompileNotice())
