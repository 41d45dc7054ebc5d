"""The output file: what it may replace, and who may read it."""

import stat
from pathlib import Path

from submax import InputError
from submax.batch.fingerprint import stamp
from submax.batch.tables import table_class


class Output:
    def __init__(self, path: Path, overwrite: bool) -> None:
        self.path, self._overwrite = path, overwrite
        self._checked: tuple[int, int] | None = None

    def check(self) -> None:
        """`submax batch *.jsonl` is an easy slip, so nothing is written over but an earlier output."""
        if self._overwrite or not self.path.exists() or (now := stamp(self.path)) == self._checked:
            return
        if self.path.stat().st_size and not table_class(self.path).is_output(self.path):
            raise InputError(
                f"{self.path} exists and is not an output of submax batch: "
                "give the output another name, or pass --overwrite"
            )
        self._checked = now

    def restrict(self, draft: Path, source: Path) -> None:
        """Others get no right to the draft that they lack to the input, or to the file that it replaces."""
        own = draft.stat()
        mode = stat.S_IMODE(own.st_mode)
        for other in (path.stat() for path in (source, self.path) if path.exists()):
            allowed = other.st_mode
            if other.st_gid != own.st_gid:  # to that file, the draft's group is just anybody
                allowed = allowed & ~stat.S_IRWXG | (allowed & stat.S_IRWXO) << 3
            mode &= allowed | stat.S_IRWXU
        if mode != stat.S_IMODE(own.st_mode):
            draft.chmod(mode)
