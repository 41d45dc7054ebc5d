"""The tokens of a text and of each of its pieces, mostly from one pass.

Counting starts before the pieces are known, on the stretches between seams. Those add up to the whole
text, and to any piece that starts and ends at one. Only the other pieces are counted by themselves.
"""

import itertools
from collections.abc import Callable
from functools import partial
from itertools import chain, pairwise

import numpy as np

from submax.core.jit import Chars, IntRows, Ints, kernel
from submax.core.text.background import soon
from submax.core.text.seams import edge_between, sentence_seams
from submax.core.text.tokens import Counter, is_built_in
from submax.core.units.pieces import Pieces

_WORTH_A_THREAD = 12_000
"""Characters. For less, handing over takes as long as counting."""
_SHARE, _MOST_SHARES = 60_000, 4
"""The count is cut into shares of about this many characters, so that the first core can take one over."""
_calls = itertools.count()


class Counts:
    """A long text is counted on a second core, while the first goes on."""

    def __init__(self, count: Counter, text: str, chars: Chars) -> None:
        self._count, self._text, self._chars = count, text, chars
        self._is_slow = len(text) >= _WORTH_A_THREAD or not next(_calls)  # the first loads the tokenizer
        if is_built_in(count):
            self._seams = sentence_seams(chars)
        else:
            self._seams = np.array([0, len(text)], np.int32)
        self._stretches = self._start(
            self._seams[:-1], self._seams[1:], min(len(text) // _SHARE + 1, _MOST_SHARES)
        )

    def by_piece(self, pieces: Pieces) -> Callable[[], tuple[int, Ints]]:
        """What is returned waits for the tokens of the whole, and of each piece."""
        places, starts, ends = _place(self._chars, pieces, self._seams)
        return partial(self._finish, places, self._start(starts, ends, 1))

    def _finish(self, places: IntRows, count_others: Callable[[], list[int]]) -> tuple[int, Ints]:
        others, stretches = count_others(), self._stretches()
        tokens = _add_up(np.array(stretches + others, np.int32), places)
        return sum(stretches), tokens

    def _start(self, starts: Ints, ends: Ints, shares: int) -> Callable[[], list[int]]:
        if not len(starts):
            return list
        count = partial(_count_spans, self._count, self._text)
        if not (is_built_in(self._count) and self._is_slow):
            return partial(count, starts, ends)
        cuts = pairwise(len(starts) * share // shares for share in range(shares + 1))
        jobs = [soon(partial(count, starts[a:b], ends[a:b])) for a, b in cuts if a < b]
        # From the back, to meet the second core halfway.
        return lambda: list(chain.from_iterable(reversed([job() for job in reversed(jobs)])))


def _count_spans(count: Counter, text: str, starts: Ints, ends: Ints) -> list[int]:
    return count([text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])


@kernel
def _place(text: Chars, pieces: Pieces, seams: Ints) -> tuple[IntRows, Ints, Ints]:
    """Each piece's place among the counts, and the starts and ends of those that must be counted alone.

    A place is a range, and whether the piece's full stop lies past it, as the seam in Chinese is before that.
    """
    n = len(pieces)
    places, starts, ends = np.empty((n, 3), np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    start = first = others = 0
    for piece in range(n):
        end, last = len(text), first
        if piece + 1 < n:
            end = max(start, edge_between(text, pieces[piece].end, pieces[piece + 1].start))
        while last + 1 < len(seams) and seams[last] < end:
            last += 1
        if seams[first] == start and seams[last] == end:
            places[piece, 0], places[piece, 1] = first, last
        else:
            places[piece, 0], places[piece, 1] = len(seams) - 1 + others, len(seams) + others
            starts[others], ends[others], others = start, end, others + 1
        places[piece, 2], start, first = end < pieces[piece].end, end, last
    return places, starts[:others], ends[:others]


@kernel
def _add_up(counts: Ints, places: IntRows) -> Ints:
    tokens = np.empty(len(places), np.int32)
    for piece in range(len(places)):
        tokens[piece] = places[piece, 2] - (places[piece - 1, 2] if piece else 0)
        for at in range(places[piece, 0], places[piece, 1]):
            tokens[piece] += counts[at]
    return tokens
