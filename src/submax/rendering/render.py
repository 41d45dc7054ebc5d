"""The output text, and the part of it that each document makes."""

from itertools import pairwise
from typing import NamedTuple

from submax.jit import Bools
from submax.rendering.markers import ELLIPSIS, Markers
from submax.result import KeptDocument
from submax.text.source import SEPARATOR, Source
from submax.units.pieces import Layout


class Rendering(NamedTuple):
    text: str
    documents: tuple[KeptDocument, ...]


def render(source: Source, layout: Layout, shown: Bools) -> Rendering:
    parts: list[str] = []
    documents = []
    mask, markers = shown.tobytes(), Markers(source.text, layout.pieces)
    for index, (first, last) in enumerate(pairwise(layout.document_offsets)):
        if mask.find(1, first, last) >= 0:
            extent, given = source.extents[index], source.documents[index]
            first += (extent.title > extent.start) + (extent.body - 1 > extent.title)
            body, edges = _render_body(source.text, extent.body, mask, first, last, markers)
            documents.append(KeptDocument(index, body, given.title, given.id, given.metadata, edges))
            parts.append(source.text[extent.start : extent.body] + body)
        elif first < last and not (parts and parts[-1].endswith(ELLIPSIS)):
            parts.append(ELLIPSIS)  # one marker serves for a run of dropped documents
    return Rendering(SEPARATOR.join(parts), tuple(documents))


def _render_body(
    text: str, body: int, mask: bytes, at: int, last: int, markers: Markers
) -> tuple[str, tuple[int, ...]]:
    """The pieces `at:last` of a document whose text starts at `body`, and the edges of its spans."""
    starts, ends, before = markers.starts, markers.ends, ""
    parts: list[str] = []
    edges: list[int] = []
    while (run := mask.find(1, at, last)) >= 0:
        start = body  # a first line keeps its indentation
        if run > at:
            start = starts[run]
            parts.append(markers.mark(at, run, before, text[ends[run - 1] : start]))
        at = last if (at := mask.find(0, run, last)) < 0 else at
        end = ends[at - 1]
        parts.append(text[start:end])
        edges += start - body, end - body
        before = text[end : starts[at]] if at < last else ""
    if at < last:
        parts.append(markers.mark(at, last, before, ""))
    return "".join(parts), tuple(edges)
