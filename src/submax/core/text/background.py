"""Work for a second core, while the first goes on."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")


@lru_cache(maxsize=1)
def _helper(process: int) -> ThreadPoolExecutor:
    """One lasting thread, because the tokenizer warms a cache in each. A forked process needs its own."""
    return ThreadPoolExecutor(1, "submax-helper")


def once(job: Callable[[], T]) -> Callable[[], T]:
    """`job`, which remembers its result. It is several times as quick to set up as `functools.cache`."""
    results: list[T] = []

    def result() -> T:
        if not results:
            results.append(job())
        return results[0]

    return result


def soon(job: Callable[[], T]) -> Callable[[], T]:
    """Queue a job. What is returned gives its result, and does the job itself if it is still queued."""
    try:
        queued = _helper(os.getpid()).submit(job)
    except RuntimeError:  # Python is exiting
        return job
    return lambda: job() if queued.cancel() else queued.result()
