"""A choice of pieces, rendered and really counted."""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Chars
from submax.core.rendering.render import Rendering, render
from submax.core.selection.packing import Packing, Task, take
from submax.core.text.source import Source
from submax.core.text.tokens import Counter
from submax.core.units.pieces import Layout
from submax.formats.cuts import cut_piece

NO_PIECES = np.empty(0, np.int32)


class Draft(NamedTuple):
    rendering: Rendering
    tokens: int
    packing: Packing
    cut: int = -1  # the piece that was cut short


class Drafter(NamedTuple):
    source: Source
    chars: Chars
    layout: Layout
    count_tokens: Counter
    task: Task
    compact: bool = False  # whether JSON's markers go without their spaces, as a last resort

    def draft(self, packing: Packing) -> Draft:
        rendering = render(self.source, self.chars, self.layout, packing.shown, compact=self.compact)
        return Draft(rendering, self.count_tokens([rendering.text])[0], packing)

    def least(self) -> Draft:
        """Only the required pieces."""
        return self.draft(take(self.task, NO_PIECES, 0))

    def only(self, piece: int) -> Packing:
        return take(self.task._replace(required=np.array([piece], np.int32)), NO_PIECES, 0)

    def alone(self, piece: int, stop: int | None = None) -> Draft:
        """One piece with what it needs: whole, or cut short at `stop`."""
        packing = self.only(piece)
        if stop is None:
            return self.draft(packing)
        shown = np.insert(packing.shown, piece + 1, False)
        cut = self._replace(layout=cut_piece(self.source.text, self.layout, piece, stop))
        return cut.draft(packing._replace(shown=shown))._replace(packing=packing, cut=piece)
