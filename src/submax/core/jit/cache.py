"""Where machine code is kept on disk: in a folder for each edition of each kernel.

An edition is a hash of the kernel's module and of all that it imports from submax. Numba alone watches only
the kernel's own file, and would load stale code after an edit to a function that the kernel calls.
"""

import hashlib
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parents[2]
_OWN_FOLDER = _PACKAGE / "__pycache__" / "kernels"
_IMPORT = re.compile(rb"^from submax\.([\w.]+) import", re.MULTILINE)
_SHARED_LIFE = 30 * 86_400
"""Seconds. A folder outside the package may serve another version too, so old editions stay this long."""


class Locator:
    """Numba's protocol for a cache's place. A folder that has the code serves even if it is read-only."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str = "") -> "Locator | None":
        if not function.__module__.startswith("submax."):
            return None
        name = Path(f"{function.__module__}.{function.__name__}", edition(function.__module__), _machine())
        places = [cls(root / name) for root in _roots()]
        return next(filter(cls.is_filled, places), None) or next(filter(cls._make_writable, places), None)

    def is_filled(self) -> bool:
        return os.path.isdir(self.folder) and any(self.folder.glob("*.nbc"))  # noqa: PTH112 (it never raises)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.folder.parent.name

    def get_disambiguator(self) -> str:
        return "0"

    def ensure_cache_path(self) -> None:
        """Numba calls this before it stores new code, which is when old code goes."""
        own = self.folder.is_relative_to(_OWN_FOLDER)
        for other in self.folder.parents[1].iterdir():
            if other != self.folder.parent and (own or other.stat().st_mtime < time.time() - _SHARED_LIFE):
                shutil.rmtree(other, ignore_errors=True)
        for stray in _PACKAGE.glob("**/__pycache__/*.nb[ci]") if own else ():
            stray.unlink(missing_ok=True)

    def clear(self) -> None:
        for file in self.folder.glob("*.nb[ci]"):
            with suppress(OSError):
                file.unlink()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Have Numba ask this class, and let one process at a time compile, so that the next just loads."""
        others = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator"
        try:
            with FileLock(self.folder / "lock") if self._make_writable() else nullcontext():
                yield
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = others

    def _make_writable(self) -> bool:
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
        return os.access(self.folder, os.W_OK)


def _roots() -> list[Path]:
    chosen = [Path(numba.config.CACHE_DIR, "submax")] if numba.config.CACHE_DIR else []
    return chosen or [_OWN_FOLDER, user_cache_path("submax") / "kernels"]


@cache
def _machine() -> str:
    """A name for all else that machine code depends on. `NUMBA_CPU_NAME` makes it portable between CPUs."""
    name, features = numba.config.CPU_NAME, numba.config.CPU_FEATURES
    features = get_host_cpu_features().flatten() if features is None else features
    digest = hashlib.sha256(f"{features} {numba.config.BOUNDSCHECK} {numba.config.OPT}".encode()).hexdigest()[
        :8
    ]
    return f"{sys.implementation.cache_tag}-{numba.__version__}-{name or get_host_cpu_name()}-{digest}"


@cache
def edition(module: str) -> str:
    """A kernel asks this on import, as an upgrade may replace the files before it is first called."""
    modules = [module.removeprefix("submax.")]
    for name in modules:
        modules += [imported for imported in _read(name)[1] if imported not in modules]
    return hashlib.sha256(b"".join(_read(name)[0] for name in sorted(modules))).hexdigest()[:16]


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """The hash of a module's source, and the modules of submax that it imports."""
    path = _PACKAGE.joinpath(*module.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
    return hashlib.sha256(source).digest(), [name.decode() for name in _IMPORT.findall(source)]
