"""Work for a second core, while the first goes on."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# One lasting thread, because the tokenizer warms a cache in each.
_helper = ThreadPoolExecutor(1, "submax-count")


def soon(job: Callable[[], T]) -> Callable[[], T]:
    """Queue a job. What is returned gives its result, and does the job itself if it is still queued."""
    try:
        queued = _helper.submit(job)
    except RuntimeError:  # Python is exiting
        return job
    return lambda: job() if queued.cancel() else queued.result()
