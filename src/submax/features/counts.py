"""The tokens of each piece and, from the same pass wherever pieces meet at seams, of the whole text."""

from collections.abc import Callable
from functools import partial
from itertools import chain, compress, pairwise

import numpy as np

from submax.jit import Bools, Chars, Ints, builder, empty, index, step, zeros
from submax.text.background import soon
from submax.text.reader import skip_back
from submax.text.seams import PUNCTUATION, is_seam
from submax.text.tokens import Counter, is_built_in
from submax.units.pieces import Pieces

_WORTH_A_THREAD = 12_000
"""Characters. For less, handing over takes as long as counting."""
_SHARES = 4
_SPACE = ord(" ")


def count_soon(
    count: Counter, text: str, chars: Chars, pieces: Pieces, total: int | None
) -> Callable[[], tuple[Ints, int]]:
    """Start to count. What is returned gives the tokens by piece, and their `total` if that is unknown."""
    built_in = is_built_in(count)
    spans, add_up = _spans(chars, pieces, built_in, total is None)
    if built_in and len(text) >= _WORTH_A_THREAD:
        cuts = [len(spans) * share // _SHARES for share in range(_SHARES + 1)]
        jobs = [soon(partial(_count, count, text, spans[first:last])) for first, last in pairwise(cuts)]
    else:
        jobs = [partial(_count, count, text, spans)]

    def finish() -> tuple[Ints, int]:
        shares = [job() for job in reversed(jobs)]  # from the back, to meet the second core halfway
        counts = list(chain.from_iterable(reversed(shares)))
        return np.array(counts[: len(pieces)], np.int32), total or sum(compress(counts, add_up.data))

    return finish


def _count(count: Counter, text: str, spans: Ints) -> list[int]:
    edges = iter(spans.ravel().tolist())
    return count([text[start:end] for start, end in zip(edges, edges, strict=True)])


@builder
def _spans(text: Chars, pieces: Pieces, has_seams: bool, for_total: bool) -> tuple[Ints, Bools]:
    """What to count, and which of those counts add up to the total.

    First comes each piece with its white space. Then come the runs of pieces that no seam divides.
    """
    n = len(pieces)
    spans, add_up = empty((2 * n + 1, 2), np.int32), zeros(2 * n + 1, np.bool_)
    size, start, run_start, run_length = n, 0, 0, 0
    for piece in range(max(n, 1)):
        end = max(start, _edge(text, pieces, piece + 1))
        spans[piece, 0], spans[piece, 1] = start, end
        start, run_length = end, run_length + 1
        if for_total and (piece + 1 >= n or (has_seams and is_seam(text, end))):
            if run_length == 1 and n:
                add_up[piece] = True
            else:
                spans[size, 0], spans[size, 1], add_up[size] = run_start, end, True
                size += 1
            run_start, run_length = end, 0
    return spans[:size], add_up


@step
def _edge(text: Chars, pieces: Pieces, piece: int) -> int:
    """Where a piece's tokens start: at a seam just before it, or else with the space before it."""
    if piece >= len(pieces):
        return len(text)
    start, previous = index(pieces[piece].start), pieces[piece - 1]
    start -= start > 0 and text[start - 1] == _SPACE
    for at in range(start, previous.end - 1, -1):
        if is_seam(text, at):
            return at
    stop = skip_back(text, index(previous.start), index(previous.end), PUNCTUATION)
    return stop if start - stop <= 3 and text[stop - 1] > 0x3000 and is_seam(text, stop) else start
