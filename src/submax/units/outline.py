"""The outline of a source: what each kind of text reports, before prose is cut into sentences."""

import numpy as np

from submax.jit import Ints
from submax.text.reader import Reader
from submax.units.pieces import PIECE, Gap, Pieces, Pin, Role


class Outline:
    """Blocks in reading order. A `Role.SENTENCE` block is any stretch of prose; any other is one piece.

    Blocks do not overlap, and together they must cover every character that is not white space.
    """

    def __init__(self, text: str, reader: Reader) -> None:
        self.text = text
        self.reader = reader
        self.query: str | None = None
        self._count = 0
        self._rows: list[tuple[int, ...]] = []
        self._batches: list[Pieces] = []
        self._ties: list[tuple[int, int]] = []

    def __len__(self) -> int:
        return self._count

    def add(
        self,
        start: int,
        end: int,
        role: Role,
        parent: int = -1,
        *,
        gap: Gap = Gap.PROSE,
        pin: Pin = Pin.NO,
        opens: bool = True,
    ) -> int:
        """Add a block, and return its number. Prose that is a parent stands for its first sentence."""
        self._rows.append((start, end, parent, role, gap, pin, opens))
        self._count += 1
        return self._count - 1

    def extend(self, blocks: Pieces) -> None:
        """Add many blocks at once. The first has the number `len(self)`."""
        self._flush()
        self._batches.append(blocks)
        self._count += len(blocks)

    def tie(self, block: int, needed: int) -> None:
        """Show `needed` whenever `block` is shown."""
        self._ties.append((block, needed))

    def blocks(self) -> Pieces:
        self._flush()
        return self._batches[0] if len(self._batches) == 1 else np.concatenate(self._batches)

    def ties(self) -> Ints:
        return np.array(self._ties, np.int32).reshape(-1, 2)

    def _flush(self) -> None:
        self._batches.append(np.array(self._rows, PIECE))
        self._rows = []
