"""The output in outline: each document's runs of shown pieces, and the cuts between them."""

from typing import Annotated, NamedTuple

import numpy as np

from submax.core.jit import Bools, Bytes, Chars, IntRows, Ints, Records, kernel, records_of, step
from submax.core.units.pieces import Gap, Pieces

SPACES = ("", " ", "\n", "\n\n")
"""The usual white space beside a cut."""
UNCUT = len(SPACES) ** 2
"""Each style below this is an ellipsis between two `SPACES`."""
_PROSE, _FRAGMENT, _STRING = Gap.PROSE.value, Gap.FRAGMENT.value, Gap.STRING.value
_SPACE, _LINE_FEED = map(ord, " \n")


CUT = np.dtype([(name, np.int32) for name in "run counted first last above start end below".split()])  # noqa: SIM905
"""The dropped pieces `first:last`, whose text is `start:end` and with the space around it `above:below`."""
Cuts = Annotated[Records, records_of(CUT)]


class Runs(NamedTuple):
    """Each run comes after a cut, which may be empty. An empty run closes each document that is shown."""

    offsets: Ints  # document d has the runs offsets[d]:offsets[d + 1]
    edges: IntRows  # by run: its start and end in its document's text
    styles: Bytes  # by run: of the cut before it
    unusual: Cuts  # those that have no style


@kernel
def find_runs(text: Chars, pieces: Pieces, documents: Ints, bodies: Ints, shown: Bools) -> Runs:
    """`bodies` is where the text of each document starts, after its title."""
    most = len(pieces) // 2 + 2 * len(documents)
    offsets, styles = np.zeros(len(documents), np.int32), np.empty(most, np.int8)
    edges, unusual = np.empty((most, 2), np.int32), np.empty(most, CUT)
    noted = _trace(text, pieces, documents, bodies, shown, Runs(offsets, edges, styles, unusual))
    count = offsets[-1]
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
        at, last, body = documents[document], documents[document + 1], bodies[document]
        closed = _pass_over(shown, at, last, False) == last
        while at < last and pieces[at].start < body:
            at += 1
        opening = at
        while not closed:
            run = _pass_over(shown, at, last, False)
            runs.styles[count], closed = UNCUT, run == last
            if run > at:
                cut = runs.unusual[noted]
                cut.run, cut.first, cut.last = count, at, run
                cut.start, cut.end = pieces[at].start, pieces[run - 1].end
                cut.above = pieces[at - 1].end if at > opening else cut.start
                cut.below = cut.end if closed else pieces[run].start
                runs.styles[count] = _style(text, pieces, runs.unusual, noted)
                noted += runs.styles[count] == UNCUT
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
def _style(text: Chars, pieces: Pieces, cuts: Cuts, at: int) -> int:
    """The style of a cut, or `UNCUT` if it has none. This also notes whether its marker has a count."""
    cut = cuts[at]
    cut.counted = False
    for piece in range(cut.first, cut.last if pieces[cut.first].gap != _STRING else cut.first):
        cut.counted |= (pieces[piece].gap != _PROSE) & (pieces[piece].gap != _FRAGMENT)
    leading, trailing = _usual_space(text, cut.above, cut.start), _usual_space(text, cut.end, cut.below)
    return UNCUT if cut.counted or min(leading, trailing) < 0 else leading * len(SPACES) + trailing
