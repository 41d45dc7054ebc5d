"""A compiled function, as Python calls it and as compiled code does."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core.registry import CPUDispatcher
from numba.core.types.functions import Dispatcher
from numba.core.types.misc import unliteral

from submax.core.jit.cache import Cache
from submax.core.jit.pipeline import FRAGMENT, WHOLE


class Inner(CPUDispatcher):  # type: ignore[misc]
    """Only compiled code can call it."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(
            function, targetoptions=options | {"no_cpython_wrapper": True}, pipeline_class=FRAGMENT
        )

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Compile once for all constant arguments, where Numba would compile once for each value."""
        return super().get_call_template(tuple(map(unliteral, args)), kws)


class Outer(CPUDispatcher):  # type: ignore[misc]
    """It releases the GIL, and is cached on disk. Compiled code that calls it gets an `Inner`."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options | {"nogil": True}, pipeline_class=WHOLE)
        self._inner = Inner(function, options)
        with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
            self._cache = Cache(function)

    @property
    def _numba_type_(self) -> Any:
        return Dispatcher(self._inner)
