"""Machine code on disk."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, but with files of its own for each edition of the source, and quicker to load from."""

    def __init__(self, function: Callable[..., Any]) -> None:
        name = function.__qualname__
        function.__qualname__ = f"{name}_{_edition()}"
        try:
            super().__init__(function)
        finally:
            function.__qualname__ = name

    def load_overload(self, signature: Any, target: Any) -> Any:
        """Numba would first import all that it can compile, SciPy included: a third of a second."""
        rtsys.initialize(target)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target)


@cache
def _edition() -> str:
    """A hash of all that is compiled. Numba itself watches only the file of the outermost function."""
    package = Path(__file__).parents[2]
    sources = (path.read_bytes() for path in sorted(package.rglob("*.py")))
    weights = (path.read_bytes() for path in package.glob("core/relevance/*.json"))
    compiled = [
        *(source for source in sources if b"submax.core.jit" in source or b"numba" in source),
        *weights,
    ]
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:8]
