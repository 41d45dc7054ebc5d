"""The outcomes so far, in a folder beside the output, from which a killed run resumes."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import filelock

from submax import InputError
from submax.batch.rows import Outcome

_MOST_LOST = 0.1
"""The seconds of work that a kill may cost. A write for each row would slow a quick run."""


class Journal:
    """A first line that names the run, then one line for each finished row, in order."""

    def __init__(self, file: BinaryIO, fingerprint: str, draft: Path) -> None:
        self._file, self._header = file, f"{fingerprint}\n".encode()
        self._flushed = time.monotonic()
        self.draft = draft
        """Where the output is written, until it is whole."""
        file.seek(0)
        found = file.readline()
        self.restarted = found not in (b"", self._header)
        """Whether another run's rows were discarded."""
        if found != self._header:
            self.clear()

    def clear(self) -> None:
        self._file.truncate(0)
        self._file.write(self._header)

    def outcomes(self) -> Iterator[Outcome]:
        """Every row on record. What a kill or a power cut left half written is cut off."""
        end = self._file.seek(len(self._header))
        for line in self._file:
            if not line.endswith(b"}\n") or b"\0" in line:
                break
            end += len(line)
            number, error, cells = line[:-1].decode().split("\t")
            yield Outcome(int(number), error, cells)
        self._file.truncate(end)

    def append(self, outcome: Outcome) -> None:
        line = f"{outcome.number}\t{outcome.error}\t{outcome.cells}\n"
        self._file.write(line.encode("utf-8", "backslashreplace"))
        if (now := time.monotonic()) - self._flushed >= _MOST_LOST:
            self._file.flush()
            self._flushed = now


@contextmanager
def journal_for(target: Path, fingerprint: str) -> Iterator[Journal]:
    """The journal of this run. If the block ends well, its draft becomes `target` and the folder goes."""
    folder = target.with_name(f"{target.name}.unfinished")
    folder.mkdir(0o700, exist_ok=True)  # it holds the rows' text
    lock, record, draft = folder / "lock", folder / "journal", folder / "draft"
    try:
        held = filelock.FileLock(lock).acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(f"another run is writing {target}: wait for it, or name another output") from error
    with held:
        with record.open("a+b", buffering=2**20) as file:
            yield Journal(file, fingerprint, draft)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
        record.unlink()
    with suppress(OSError):  # it holds something that is not ours, or the next run's lock
        lock.unlink(missing_ok=True)
        folder.rmdir()
