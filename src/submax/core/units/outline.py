"""The outline of a source: what each kind of text reports, before prose is cut into sentences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submax.core.jit import Chars, Ints
from submax.core.units.pieces import PIECE, Gap, Pieces, Pin, Role

NO_TIES = np.empty((0, 2), np.int32)


class Sketch(NamedTuple):
    """The blocks of one stretch of text, numbered from 0 and placed from its start."""

    blocks: Pieces
    ties: Ints = NO_TIES

    def placed(self, start: int, first: int, parent: int) -> "Sketch":
        """A copy for a stretch at `start` under `parent`, whose first block has the number `first`."""
        blocks = self.blocks.copy()
        blocks["start"] += start
        blocks["end"] += start
        blocks["parent"] = np.where(blocks["parent"] < 0, parent, blocks["parent"] + first)
        blocks["template"] += first * (blocks["template"] > 0)
        return Sketch(blocks, self.ties + first)


def new_blocks(starts: ArrayLike, ends: ArrayLike, gap: Gap) -> Pieces:
    """Whole units with no parent, each a passage of its own."""
    blocks = np.zeros(np.size(starts), PIECE)
    blocks["start"], blocks["end"], blocks["parent"] = starts, ends, -1
    blocks["role"], blocks["gap"], blocks["opens"] = Role.WHOLE.value, gap.value, True
    return blocks


class Outline:
    """Blocks in reading order. A `SENTENCE` or `ITEM` block is a stretch of prose; any other is one piece.

    Blocks do not overlap, and together they must cover every character that is not white space.
    """

    def __init__(self, text: str, chars: Chars) -> None:
        self.text = text
        self.chars = chars
        self._count = 0
        self._rows: list[tuple[int, ...]] = []
        self._batches: list[Pieces] = []
        self._ties: list[tuple[int, int]] = []
        self._tie_batches: list[Ints] = []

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
        """Add a block, and return its number.

        As a parent, prose stands for its last sentence. An item that ends in no colon stands for its first.
        """
        self._rows.append((start, end, parent, role, gap, pin, opens, 0, 0, False, 0))
        self._count += 1
        return self._count - 1

    def extend(self, blocks: Pieces) -> None:
        """Add many blocks at once. The first has the number `len(self)`."""
        self._flush()
        self._batches.append(blocks)
        self._count += len(blocks)

    def attach(self, sketch: Sketch, start: int, parent: int) -> None:
        """Add the sketch of the text at `start`."""
        blocks, ties = sketch.placed(start, len(self), parent)
        self.extend(blocks)
        self._tie_batches.append(ties)

    def tie(self, block: int, needed: int) -> None:
        """Show `needed` whenever `block` is shown."""
        self._ties.append((block, needed))

    def blocks(self) -> Pieces:
        self._flush()
        if len(self._batches) == 1:
            return self._batches[0]
        return np.frombuffer(
            bytearray().join(batch.view(np.uint8).data for batch in self._batches), PIECE
        )  # NumPy joins records field by field

    def ties(self) -> Ints:
        if not self._ties and not self._tie_batches:
            return NO_TIES
        return np.concatenate([np.array(self._ties, np.int32).reshape(-1, 2), *self._tie_batches])

    def _flush(self) -> None:
        if self._rows or not self._batches:
            self._batches.append(np.array(self._rows, PIECE))
            self._rows = []
