"""From a source to its layout: each document is recognised, outlined by its kind, and cut into pieces."""

import re

import numpy as np

from submax.core.jit import Chars
from submax.core.text.source import Extent, Source
from submax.core.units.outline import Outline
from submax.core.units.pieces import Layout, Pieces, Role
from submax.core.units.prose import expand
from submax.formats.kinds import BY_ALIAS
from submax.formats.structured import add_structured, add_tool_output
from submax.formats.writing.flow import PROSE, Flow, is_writing
from submax.formats.writing.frame import NO_FRAME, Frame, find_frame
from submax.formats.writing.tagged import add_tagged, tagged_frame
from submax.formats.writing.tags import find_elements
from submax.options import Kind

_WRITTEN: tuple[Kind | None, ...] = (None, "markdown", "tagged", "examples", "transcript")
_FILE_NAME = re.compile(r"\S*\w\.([a-zA-Z]\w{0,9})")


def split(source: Source, chars: Chars, kind: Kind | None) -> Layout:
    text = chars.copy() if "\\" in source.text else chars  # a copy, in which JSON's escapes are undone
    outline, block_offsets, frames = Outline(source.text, text), [], []
    alone = len(source.documents) == 1
    for document, extent in zip(source.documents, source.extents, strict=True):
        block_offsets.append(len(outline))
        if not document.text or document.text.isspace():
            _add_title(outline, extent, Role.WHOLE)  # its title is all that it says
            continue
        parent = _add_title(outline, extent, Role.LABEL)
        if kind not in _WRITTEN:
            _add_as(kind, outline, extent, parent, _suffix(document.title))
        elif kind or not _add_by_name(outline, extent, parent, _suffix(document.title)):
            frames.append(_add_written(outline, extent.body, extent.end, parent, kind, alone))
    documents = np.array([*block_offsets, len(outline)], np.int32)
    pieces, ties, offsets = expand(text, outline.blocks(), outline.ties(), documents)
    _pin(pieces, frames)
    query = frames[0].query if alone and frames else None
    return Layout(text, pieces, ties, offsets, query)


def _add_title(outline: Outline, extent: Extent, role: Role) -> int:
    parent = -1
    if extent.title > extent.start:
        parent = outline.add(extent.start, extent.title, Role.SYNTAX)
    if extent.body - 1 > extent.title:
        parent = outline.add(extent.title, extent.body - 1, role, parent)
    return parent


def _suffix(title: str | None) -> str | None:
    name = _FILE_NAME.fullmatch(title) if title and "." in title[-11:] and len(title) < 300 else None
    return name[1].lower() if name else None


def _add_as(kind: Kind | None, outline: Outline, extent: Extent, parent: int, suffix: str | None) -> None:
    """What is not of the kind that the caller named is handled as text."""
    start, end = extent.body, extent.end
    if kind == "prose":
        outline.add(start, end, Role.SENTENCE, parent)
    elif kind == "unit":
        body = outline.text[start:end]
        outline.add(end - len(body.lstrip()), start + len(body.rstrip()), Role.WHOLE, parent)
    elif not add_structured(outline, start, end, parent, kind, suffix):
        Flow(outline, parent).add(start, end)


def _add_by_name(outline: Outline, extent: Extent, parent: int, suffix: str | None) -> bool:
    """A file's extension may tell its kind, but an article on "Node.js" is no program."""
    if suffix not in BY_ALIAS or suffix == "html" or PROSE.match(outline.text, extent.body, extent.end):
        return False
    return add_structured(outline, extent.body, extent.end, parent, language=suffix)


def _add_written(
    outline: Outline, start: int, end: int, parent: int, kind: Kind | None, alone: bool
) -> Frame:
    """Add a document that may mix any kinds. Only one that is `alone` can be a whole prompt."""
    text = outline.text
    frame = find_frame(text, start, end) if alone and kind in (None, "tagged", "examples") else NO_FRAME
    if not kind and add_tool_output(outline, start, end, parent):
        return frame
    paged = text.startswith("[Page ", start)
    if kind in (None, "markdown", "tagged") and not paged and _has_closing_tag(text, start, end):
        written = kind or frame.spans or is_writing(text, start, end)
        if not written and add_structured(outline, start, end, parent):
            return NO_FRAME
        if elements := find_elements(text, start, end):
            add_tagged(outline, elements, start, end, parent)
            return (
                kind != "markdown" and tagged_frame(text, elements, start, end, kind == "tagged")
            ) or frame
    flow = Flow(outline, parent, kind if kind != "tagged" else None)
    for first, last in frame.spans:  # apart from these, the rest may be all of one kind
        flow.add(start, first)
        Flow(outline, parent).add(first, last)
        start = last
    flow.add(start, end)
    return frame


def _has_closing_tag(text: str, start: int, end: int) -> bool:
    first = text.find("<", start, end)  # ten times as quick as a search for two characters
    return first >= 0 and text.find("</", first, end) >= 0


def _pin(pieces: Pieces, frames: list[Frame]) -> None:
    spans = [(*span, frame.pin) for frame in frames for span in frame.spans]
    if spans:
        edges = pieces["start"].searchsorted(np.array(spans, np.int32)[:, :2]).tolist()
        for (first, last), (_, _, pin) in zip(edges, spans, strict=True):
            pieces["pin"][first:last] = pin
