"""The first run compiles on two cores: a second process takes later stages, and leaves them in the cache."""

import atexit
import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from submax.core.jit.cache import Locator
from submax.core.jit.functions import Kernel

_SCRIPT = """
import gc, json, pkgutil, sys
gc.disable()
sys.path[:] = json.loads(sys.argv[1])
for name in sys.argv[2:]:
    pkgutil.resolve_name(name).load()
"""


@cache
def compile_ahead(*kernels: Callable[..., Any]) -> None:
    """Start to compile those of `kernels` that are not cached. If that fails, their first call does it."""
    missing = [
        f"{kernel.__module__}:{kernel.__name__}"
        for kernel in kernels
        if (locator := Locator.from_function(kernel)) and not locator.is_filled()
    ]
    if missing and (os.cpu_count() or 1) > 1 and not getattr(sys, "frozen", False):
        command, nowhere = [sys.executable, "-c", _SCRIPT, json.dumps(sys.path), *missing], subprocess.DEVNULL
        with suppress(OSError, TypeError):
            process = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
            atexit.register(process.wait)
            atexit.register(process.kill)


def load_all() -> None:
    """Load every kernel that has been imported, from the cache or else by compiling it."""
    compile_ahead(*reversed(Kernel.all))
    for kernel in Kernel.all:
        kernel.load()
