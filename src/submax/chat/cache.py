"""Blocks that were compressed before. A miss costs time and nothing else: the work is deterministic."""

import sys
from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import NamedTuple

DEFAULT_BYTES = 32 * 2**20
_ENTRY_BYTES = 400
"""What an entry takes besides its text: the key, the counts and the links."""


class Outcome(NamedTuple):
    text: str | None
    """None if the block passes whole."""
    original_tokens: int
    tokens: int


class Cache:
    """Holds at most `capacity` bytes, and forgets what was used longest ago. Thread-safe."""

    def __init__(self, capacity: int = DEFAULT_BYTES) -> None:
        self.capacity = capacity
        self.size = 0
        self._entries: OrderedDict[Hashable, Outcome] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Outcome | None:
        with self._lock:
            if outcome := self._entries.get(key):
                self._entries.move_to_end(key)
            return outcome

    def put(self, key: Hashable, outcome: Outcome) -> None:
        with self._lock:
            if key in self._entries or _bytes(outcome) > self.capacity:
                return
            self._entries[key] = outcome
            self.size += _bytes(outcome)
            while self.size > self.capacity:
                self.size -= _bytes(self._entries.popitem(last=False)[1])


def _bytes(outcome: Outcome) -> int:
    return _ENTRY_BYTES + sys.getsizeof(outcome.text)
