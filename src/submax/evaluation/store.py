"""Finished work on disk, found by a hash of all that it depends on, so that an interrupted run resumes."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from submax.errors import InputError

T = TypeVar("T")


class Store:
    """Results as JSON in SQLite. Threads and processes may share one, and inputs are never written."""

    def __init__(self, path: Path) -> None:
        self.path, self.reused = path, 0
        self._lock = threading.Lock()
        with self._access():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # replies may quote private text
            self._database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            self._database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value TEXT)")

    def remember(self, inputs: object, compute: Callable[[], T]) -> T:
        """What `compute` gave for `inputs` before, or gives now. A failure is not kept."""
        key = hashlib.sha256(json.dumps(inputs).encode()).digest()
        with self._access():
            found = self._database.execute("SELECT value FROM results WHERE key = ?", (key,)).fetchall()
            self.reused += len(found)
        value: T = json.loads(found[0][0]) if found else compute()
        if not found:
            with self._access():
                self._database.execute("REPLACE INTO results VALUES (?, ?)", (key, json.dumps(value)))
        return value

    @contextmanager
    def _access(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"cannot keep results in {self.path} ({error}): choose another --cache"
            ) from error
