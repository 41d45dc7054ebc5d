"""The output text, and the part of it that each document makes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from submax.jit import Bools
from submax.rendering.markers import ELLIPSIS, Cut, Markers
from submax.result import KeptDocument, Span
from submax.text.source import SEPARATOR, Source
from submax.units.pieces import Layout


class Rendering(NamedTuple):
    text: str
    documents: tuple[KeptDocument, ...]


def render(source: Source, layout: Layout, shown: Bools) -> Rendering:
    parts: list[str] = []
    documents = []
    offsets, mask = layout.document_offsets, shown.tobytes()
    markers = Markers(source.text, layout.pieces)
    for index, (first, last) in enumerate(pairwise(offsets)):
        if mask.find(1, first, last) >= 0:
            extent = source.extents[index]
            first += (extent.title > extent.start) + (extent.body - 1 > extent.title)
            document = _render_body(source, layout, index, _runs(mask, first, last), markers)
            documents.append(document)
            parts.append(source.text[extent.start : extent.body] + document.text)
        elif first < last and not (
            parts and parts[-1].endswith(ELLIPSIS)
        ):  # one marker serves for a run of cuts
            parts.append(ELLIPSIS)
    return Rendering(SEPARATOR.join(parts), tuple(documents))


def _runs(mask: bytes, first: int, last: int) -> Iterator[tuple[bool, int, int]]:
    """The runs of shown and of dropped pieces in `first:last`."""
    while first < last:
        shown = mask[first]
        end = mask.find(1 - shown, first, last)
        yield bool(shown), first, last if end < 0 else end
        first = last if end < 0 else end


def _render_body(
    source: Source,
    layout: Layout,
    index: int,
    runs: Iterator[tuple[bool, int, int]],
    markers: Markers,
) -> KeptDocument:
    text, body, final = source.text, source.extents[index].body, layout.document_offsets[index + 1]
    starts, ends = markers.starts, markers.ends
    parts: list[str] = []
    spans = []
    for shown, first, last in runs:
        if shown:
            start = starts[first] if parts else body  # a first line keeps its indentation
            parts.append(text[start : ends[last - 1]])
            spans.append(Span(index, start - body, ends[last - 1] - body))
        else:
            before = text[ends[first - 1] : starts[first]] if parts else ""
            after = text[ends[last - 1] : starts[last]] if last < final else ""
            parts.append(markers.mark(Cut(first, last, before, after)))
    document = source.documents[index]
    return KeptDocument(index, "".join(parts), document.title, document.id, document.metadata, tuple(spans))
