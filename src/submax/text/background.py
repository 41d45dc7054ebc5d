"""Counting tokens on a second core, while the first reads the text."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from submax.text.tokens import Counter, is_built_in

_WORTH_A_THREAD = 12_000
"""Characters. For less, handing over takes as long as counting."""

# One lasting thread, because the tokenizer warms a cache in each.
_helper = ThreadPoolExecutor(1, "submax-count")


def count_soon(count: Counter, texts: list[str], size: int) -> Callable[[], list[int]]:
    """Start to count `texts`, of `size` characters in all. Call what is returned for the counts."""
    now = partial(count, texts)
    if size >= _WORTH_A_THREAD and is_built_in(count):
        with suppress(RuntimeError):  # Python is exiting
            started = _helper.submit(now)
            return lambda: now() if started.cancel() else started.result()  # never wait behind another call
    return now
