"""The output text, and the part of it that each document makes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, Chars
from submax.core.rendering.markers import ELLIPSIS, Cut, Markers, spaced
from submax.core.rendering.runs import SPACES, Runs, find_runs
from submax.core.text.source import SEPARATOR, Source
from submax.core.units.pieces import Layout, Pieces
from submax.decisions import KeptDocument

_STYLES = [*(spaced(ELLIPSIS, before, after) for before in SPACES for after in SPACES), ""]


class Rendering(NamedTuple):
    text: str
    documents: tuple[KeptDocument, ...]


def render(source: Source, chars: Chars, layout: Layout, shown: Bools, *, compact: bool) -> Rendering:
    text, offsets = source.text, layout.document_offsets
    bodies = np.array([extent.body for extent in source.extents], np.int32)
    runs = find_runs(chars, layout.pieces, offsets, bodies, shown)
    marks, edges = _marks(text, layout.pieces, runs, compact), runs.edges.ravel().tolist()
    parts: list[str] = []
    documents = []
    for index, (first, last) in enumerate(pairwise(runs.offsets.tolist())):
        if first < last:
            extent, given, own = source.extents[index], source.documents[index], edges[2 * first : 2 * last]
            slices = zip(marks[first:last], own[::2], own[1::2], strict=True)
            body = "".join([mark + given.text[start:end] for mark, start, end in slices])
            documents.append(
                KeptDocument(index, body, given.title, given.id, given.metadata, tuple(own[:-2]))
            )
            parts.append(text[extent.start : extent.body] + body)
        elif not (parts and parts[-1].endswith(ELLIPSIS)) and offsets[index] < offsets[index + 1]:
            parts.append(ELLIPSIS)  # one marker serves for a run of dropped documents
    return Rendering(SEPARATOR.join(parts), tuple(documents))


def _marks(text: str, pieces: Pieces, runs: Runs, compact: bool) -> list[str]:
    """What stands before each run."""
    marks = [_STYLES[style] for style in runs.styles.tobytes()]
    markers = None
    for run, counted, first, last, above, start, end, below in runs.unusual.tolist():
        before, after = text[above:start], text[end:below]
        if counted:
            markers = markers or Markers(text, pieces, compact)
            marks[run] = markers.mark(Cut(first, last, before, after))
        else:
            marks[run] = spaced(ELLIPSIS, before, after)
    return marks
