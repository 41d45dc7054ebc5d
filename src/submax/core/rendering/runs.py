"""The output in outline: each document's runs of shown pieces, and the cuts between them."""

from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, Bytes, Chars, Ints, builder, empty, index, step, zeros
from submax.core.units.pieces import Gap, Pieces

SPACES = ("", " ", "\n", "\n\n")
"""The usual white space beside a cut."""
UNCUT = len(SPACES) ** 2
"""Each style below this is an ellipsis between two `SPACES`."""
_PROSE, _FRAGMENT, _STRING = Gap.PROSE.value, Gap.FRAGMENT.value, Gap.STRING.value
_SPACE, _LINE_FEED = map(ord, " \n")


class Runs(NamedTuple):
    """Each run comes after a cut, which may be empty. An empty run closes each document that is shown."""

    offsets: Ints  # document d has the runs offsets[d]:offsets[d + 1]
    edges: Ints  # by run: its start and end in its document's text
    styles: Bytes  # by run: of the cut before it
    unusual: Ints  # rows for the cuts that have no style: see `_note_cut`


@builder
def find_runs(text: Chars, pieces: Pieces, documents: Ints, bodies: Ints, shown: Bools) -> Runs:
    """`bodies` is where the text of each document starts, after its title."""
    most = len(pieces) // 2 + 2 * len(documents)
    offsets, styles = zeros(len(documents), np.int32), empty(most, np.int8)
    edges, unusual = empty((most, 2), np.int32), empty((most, 8), np.int32)
    noted = _trace(text, pieces, documents, bodies, shown, Runs(offsets, edges, styles, unusual))
    count = index(offsets[-1])
    return Runs(offsets, edges[:count], styles[:count], unusual[:noted])


@step
def _pass_over(shown: Bools, at: int, last: int, value: bool) -> int:
    while at < last and shown[at] == value:
        at += 1
    return at


@step
def _trace(text: Chars, pieces: Pieces, documents: Ints, bodies: Ints, shown: Bools, runs: Runs) -> int:
    count = noted = 0
    for document in range(len(bodies)):
        at, last, body = index(documents[document]), index(documents[document + 1]), bodies[document]
        closed = _pass_over(shown, at, last, False) == last
        while at < last and pieces[at].start < body:
            at += 1
        opening = at
        while not closed:
            run = _pass_over(shown, at, last, False)
            runs.styles[count], closed = UNCUT, run == last
            if run > at:
                noted += _note_cut(text, pieces, at, run, at > opening, not closed, runs, count, noted)
            start = end = body  # a first line keeps its indentation
            if not closed:
                start, at = pieces[run].start if run > at else body, _pass_over(shown, run, last, True)
                end = pieces[at - 1].end
            runs.edges[count, 0], runs.edges[count, 1] = start - body, end - body
            count += 1
        runs.offsets[document + 1] = count
    return noted


@step
def _usual_space(text: Chars, start: int, end: int) -> int:
    """The place of `text[start:end]` in `SPACES`, or -1."""
    if end <= start:
        return 0
    if end - start <= 2 and text[start] == text[end - 1] == _LINE_FEED:
        return 1 + end - start
    return 1 if end - start == 1 and text[start] == _SPACE else -1


@step
def _note_cut(
    text: Chars,
    pieces: Pieces,
    first: int,
    last: int,
    above: bool,
    below: bool,
    runs: Runs,
    run: int,
    row: int,
) -> bool:
    """Give the cut of the pieces `first:last` a style, or else a row. Returns whether it took a row."""
    start, end = index(pieces[first].start), index(pieces[last - 1].end)
    before = index(pieces[first - 1].end) if above else start
    after = index(pieces[last].start) if below else end
    counted = False
    for piece in range(first, last if pieces[first].gap != _STRING else first):
        counted |= (pieces[piece].gap != _PROSE) & (pieces[piece].gap != _FRAGMENT)
    leading, trailing = _usual_space(text, before, start), _usual_space(text, end, after)
    if not counted and min(leading, trailing) >= 0:
        runs.styles[run] = leading * len(SPACES) + trailing
        return False
    for column, value in enumerate((run, index(counted), first, last, before, start, end, after)):
        runs.unusual[row, column] = value
    return True
