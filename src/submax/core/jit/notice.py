"""The first run, which compiles: it shows its progress, and does not stop to collect garbage."""

import gc
from typing import Any

from numba.core import event

from submax.support.progress import progress


class _Notice(event.Listener):  # type: ignore[misc]
    """Numba compiles under one global lock, so one listener serves all threads."""

    depth = 0

    def on_start(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"].py_func
        if self.depth:
            self.depth += 1
            self.bar.update()
        elif function.__module__.startswith("submax."):
            self.depth, self.collecting = 1, gc.isenabled()
            self.bar: Any = progress(f"compiling {function.__name__}, first run only", unit="functions")
            gc.disable()

    def on_end(self, compiling: Any) -> None:
        if self.depth == 1:
            self.bar.close()
            if self.collecting:
                gc.enable()
        self.depth = max(self.depth - 1, 0)


def listen() -> None:
    event.register("numba:compile", _Notice())
