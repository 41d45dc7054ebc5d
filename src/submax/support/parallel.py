"""A function over a stream of rows: on every core, in order, and in bounded memory.

On short rows much of a call is Python, so threads gain little and the work needs processes. But a
process takes seconds to start. So a job begins on threads, and moves once it has proved long. A
program that owns its process can do better, and fork it.
"""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from numbers import Integral
from typing import NamedTuple, TypeVar

from submax.errors import InputError, SubmaxError

Row = TypeVar("Row")
Out = TypeVar("Out")

HEAD_START = 1.5
"""About the seconds that a process takes to start. A job moves once threads have lost it as many."""
_CHUNK_ROWS = 64
_CHUNK_CHARACTERS = 200_000
_CHUNKS_PER_WORKER = 3


class Workers(NamedTuple):
    number: int
    may_be_processes: bool


def count_workers(asked: int | None) -> int:
    """By default one for each core."""
    if asked is None:
        from loky import cpu_count  # type: ignore[import-untyped]

        return int(cpu_count())
    if isinstance(asked, bool) or not (isinstance(asked, Integral) and asked > 0):
        raise InputError(f"workers must be a whole number above 0, not {asked!r}")
    return asked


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
    function: Callable[[Row], Out], chunks: Iterable[list[Row]], workers: Workers
) -> Generator[Out, None, None]:
    """`function` of each row."""
    if workers.number == 1:
        yield from (function(row) for chunk in chunks for row in chunk)
        return
    with ExitStack() as cleanup:
        yield from _Pool(ThreadPoolExecutor(workers.number, "submax"), workers, cleanup).map(function, chunks)


@contextmanager
def forked(
    function: Callable[[Row], Out], workers: Workers
) -> Iterator[Callable[[Iterable[list[Row]]], Generator[Out, None, None]]]:
    """`spread` on copies of this process, which start at once and share all that it has loaded.

    They are made on entry, when no other thread may be at work. Only Linux can fork safely.
    """
    if workers.number == 1 or not workers.may_be_processes or sys.platform != "linux":
        yield partial(spread, function, workers=workers)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # a copy would wait for threads that it does not have
    with ExitStack() as cleanup:
        copies = ProcessPoolExecutor(workers.number, get_context("fork"), _serve, (os.getpid(),))
        pool = _Pool(copies, Workers(workers.number, may_be_processes=False), cleanup)
        gc.freeze()  # or each copy's collector would touch, and so duplicate, every object
        copies.submit(int)  # the first call forks them all
        gc.unfreeze()
        yield partial(pool.map, function)


def _apply(function: Callable[[Row], Out], chunk: list[Row]) -> list[Out]:
    return list(map(function, chunk))


class _Pool:
    """An executor, until it has cost the caller `HEAD_START` seconds more than processes would have."""

    def __init__(self, executor: Executor, workers: Workers, cleanup: ExitStack) -> None:
        self._executor, self._cleanup = executor, cleanup
        self._workers, self._may_move = workers
        self._waited: float | None = None
        cleanup.callback(executor.shutdown, cancel_futures=True)
        cleanup.push(_explain_loss)

    def map(self, function: Callable[[Row], Out], chunks: Iterable[list[Row]]) -> Generator[Out, None, None]:
        pending: deque[Future[list[Out]]] = deque()
        for chunk in chunks:
            pending.append(self._executor.submit(_apply, function, chunk))
            if len(pending) >= self._room:
                yield from self._wait(pending.popleft())
        self._may_move = False
        while pending:
            yield from self._wait(pending.popleft())

    @property
    def _room(self) -> int:
        """How many chunks may be under way. Few before a move, as what the threads hold stays with them."""
        return (min(self._workers, 2) if self._may_move else self._workers) * _CHUNKS_PER_WORKER

    def _wait(self, future: "Future[list[Out]]") -> list[Out]:
        start = time.monotonic()
        results = future.result()
        # The first wait is for models and compiled code, which says nothing of the job's length.
        self._waited = 0 if self._waited is None else self._waited + time.monotonic() - start
        if self._may_move and self._waited * (1 - 1 / self._workers) >= HEAD_START:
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
        self._executor, self._may_move = processes, False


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
