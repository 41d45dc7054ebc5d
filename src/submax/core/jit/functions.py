"""The kinds of compiled function. Each is compiled by `numba.njit` on first use, for its annotations.

A short call spends its time between Python and NumPy, not in loops. So each stage is one `kernel`, which
Python enters once. It and its builders allocate, and they leave the loops to steps.
"""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, update_wrapper
from typing import Any, ClassVar, TypeVar, cast

import numba
from numba.extending import overload, typeof_impl

from submax.core.jit.cache import Locator, edition
from submax.core.jit.signatures import signature_of
from submax.support.garbage import uncollected
from submax.support.progress import waiting

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "fastmath": {"reassoc", "contract", "nsz"},  # Sums may be reordered to vectorise; infinities still work.
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_compiling = threading.RLock()


class Inner:
    """A function for compiled code to call. From Python it runs as plain Python."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self.function, self._options, self._inner = function, options, None
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def dispatcher(self) -> Any:
        self._inner = self._inner or self._compile(no_cpython_wrapper=True)
        return self._inner

    def _compile(self, **options: bool) -> Any:
        return numba.njit(signature_of(self.function), **_OPTIONS, **self._options, **options)(self.function)


@typeof_impl.register(Inner)  # type: ignore[untyped-decorator]
def _typeof_inner(function: Inner, _context: object) -> Any:
    return numba.typeof(function.dispatcher())


class Kernel(Inner):
    """A function that Python calls too. It releases the GIL, and its machine code is cached on disk."""

    all: ClassVar[list[Any]] = []

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, _nrt=True, nogil=True)
        self.loaded: Any = None
        self.all.append(self)
        if function.__module__.startswith("submax."):
            edition(function.__module__)

    def __call__(self, *arguments: Any) -> Any:
        return (self.loaded or self.load())(*arguments)

    def load(self) -> Any:
        with _compiling, uncollected():
            self.loaded = self.loaded or self._from_cache() or self._compile()
        return self.loaded

    def _from_cache(self) -> Any:
        """Load the code, or compile and store it. None if no cache can be used."""
        if locator := Locator.from_function(self.function):
            notice = f"compiling {self.function.__name__}, first run only"
            with nullcontext() if locator.is_filled() else waiting(notice), locator.in_use():
                for _ in range(2):
                    try:
                        return self._compile(cache=True)
                    except numba.NumbaError:
                        raise
                    except Exception:  # a full disk, or a damaged file, for which pickle has many errors
                        locator.clear()
        return None


def kernel(function: F) -> F:
    """Compile a function that Python calls. It may allocate arrays."""
    return cast(F, Kernel(function))


def builder(function: F) -> F:
    """Compile a function that allocates arrays, for kernels and other builders to call."""
    return cast(F, Inner(function, _nrt=True))


def step(function: F) -> F:
    """Compile a function that allocates nothing, and so need not count references to its arrays."""
    return cast(F, Inner(function, _nrt=False, forceinline=True))


def constant(make: F) -> F:
    """Run `make` only while its caller compiles, and fix the array that it returns in the machine code."""

    tabulated = cast(F, cache(make))

    @overload(tabulated, inline="always", jit_options={"_nrt": True})  # type: ignore[untyped-decorator]
    def _fixed() -> Callable[[], Any]:
        value = tabulated()
        return lambda: value

    return tabulated
