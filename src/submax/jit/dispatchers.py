"""All that relies on Numba's insides. It halves the first run, and keeps the disk cache from going stale."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.types.functions import Dispatcher
from numba.core.types.misc import unliteral


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is optimised and assembled only once, as a part of the function that Python calls."""

    @property
    def codegen(self) -> "_Fragment":
        return self

    def set_env(self, *_: object) -> None:
        pass

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _FragmentCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: None, *rest: Any) -> None:
        super().__init__(typing, target, _Fragment(target.codegen(), "fragment"), *rest)


class Inner(CPUDispatcher):  # type: ignore[misc]
    """A function as compiled code calls it."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(
            function, targetoptions=options | {"no_cpython_wrapper": True}, pipeline_class=_FragmentCompiler
        )

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Compile once for all constant arguments, where Numba would compile once for each value."""
        return super().get_call_template(tuple(map(unliteral, args)), kws)


class Outer(CPUDispatcher):  # type: ignore[misc]
    """A function as Python calls it: without the GIL, and cached on disk. Compiled code gets an `Inner`."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        function.__qualname__ += f"_{_edition()}"  # which names the cache's files
        super().__init__(function, targetoptions=options | {"nogil": True})
        self._inner = Inner(function, options)
        with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
            self.enable_caching()

    @property
    def _numba_type_(self) -> Any:
        return Dispatcher(self._inner)


@cache
def _edition() -> str:
    """A hash of all that is compiled. Numba itself watches only the file of the outermost function."""
    package = Path(__file__).parents[1]
    sources = (path.read_bytes() for path in sorted(package.rglob("*.py")))
    weights = (path.read_bytes() for path in package.glob("relevance/*.json"))
    compiled = [*(source for source in sources if b"submax.jit" in source), *weights]
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:8]
