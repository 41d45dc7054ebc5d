"""A function over a stream of rows: on every core, in order, and in bounded memory.

On short rows much of a call is Python, so threads gain little and the work needs processes. But a
process takes seconds to start. So a job begins on threads, and moves once it has proved long.
"""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from numbers import Integral
from typing import TYPE_CHECKING, TypeVar

from submax.errors import InputError, SubmaxError

if TYPE_CHECKING:
    from submax.compressor import Settings

Row = TypeVar("Row")
Out = TypeVar("Out")

HEAD_START = 1.5
"""About the seconds that a process takes to start. A job moves once threads have lost it as many."""
_CHUNK_ROWS = 64
_CHUNK_CHARACTERS = 200_000
_CHUNKS_PER_WORKER = 3


def count_workers(workers: int | None, settings: "Settings") -> int:
    """By default one for each core, but a user's own model fills the cores or the GPU by itself."""
    from loky import cpu_count  # type: ignore[import-untyped]

    if workers is None:
        return 1 if has_own_model(settings) else int(cpu_count())
    if isinstance(workers, bool) or not (isinstance(workers, Integral) and workers > 0):
        raise InputError(f"workers must be a whole number above 0, not {workers!r}")
    return workers


def has_own_model(settings: "Settings") -> bool:
    return settings["encoder"] is not None or settings["reranker"] is not None


def chunked(rows: Iterable[Row], size: Callable[[Row], int]) -> Iterator[list[Row]]:
    """Runs of rows that are worth a trip to a worker. `size` gives a row's characters."""
    chunk, characters = [], 0
    for row in rows:
        chunk.append(row)
        characters += size(row)
        if len(chunk) == _CHUNK_ROWS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def spread(
    function: Callable[[Row], Out], chunks: Iterable[list[Row]], workers: int, settings: "Settings"
) -> Generator[Out, None, None]:
    """`function` of each row, where `function` compresses with `settings`."""
    if workers == 1:
        yield from (function(row) for chunk in chunks for row in chunk)
        return
    pending: deque[Future[list[Out]]] = deque()
    with ExitStack() as cleanup:
        pool = _Pool(workers, _suits_processes(settings), cleanup)
        for chunk in chunks:
            pending.append(pool.executor.submit(_apply, function, chunk))
            if len(pending) >= pool.room:
                yield from pool.wait(pending.popleft())
        pool.may_move = False
        while pending:
            yield from pool.wait(pending.popleft())


def _suits_processes(settings: "Settings") -> bool:
    """A user's objects may not pickle, and a transformer releases the GIL for most of its call."""
    return (
        isinstance(settings["tokenizer"], str) and settings["mode"] != "best" and not has_own_model(settings)
    )


def _apply(function: Callable[[Row], Out], chunk: list[Row]) -> list[Out]:
    return list(map(function, chunk))


class _Pool:
    """Threads, until they have cost the caller `HEAD_START` seconds more than processes would have."""

    def __init__(self, workers: int, may_move: bool, cleanup: ExitStack) -> None:
        self._workers, self.may_move, self._cleanup = workers, may_move, cleanup
        self._waited: float | None = None
        self.executor: Executor = ThreadPoolExecutor(workers, "submax")
        cleanup.callback(self.executor.shutdown, cancel_futures=True)
        cleanup.push(_explain_loss)

    @property
    def room(self) -> int:
        """How many chunks may be under way. Few before a move, as what the threads hold stays with them."""
        return (min(self._workers, 2) if self.may_move else self._workers) * _CHUNKS_PER_WORKER

    def wait(self, future: "Future[list[Out]]") -> list[Out]:
        start = time.monotonic()
        results = future.result()
        # The first wait is for models and compiled code, which says nothing of the job's length.
        self._waited = 0 if self._waited is None else self._waited + time.monotonic() - start
        if self.may_move and self._waited * (1 - 1 / self._workers) >= HEAD_START:
            self._move()
        return results

    def _move(self) -> None:
        """Unlike `multiprocessing`, loky neither forks nor runs the caller's script again."""
        from loky import ProcessPoolExecutor

        processes = ProcessPoolExecutor(
            self._workers,
            initializer=_serve,
            initargs=(os.getpid(),),
            env={"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"},
        )
        self._cleanup.callback(processes.shutdown, kill_workers=True)
        self.executor, self.may_move = processes, False


def _explain_loss(kind: object, error: BaseException | None, traceback: object) -> None:
    if isinstance(error, BrokenExecutor):
        raise SubmaxError("a worker was killed, perhaps for memory: try again with fewer workers") from error


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
