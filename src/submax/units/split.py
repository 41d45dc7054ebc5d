"""From a source to its layout."""

from submax.options import Kind
from submax.text.reader import Reader
from submax.text.source import Source
from submax.units.outline import Outline
from submax.units.pieces import Layout, Role
from submax.units.prose import expand


def split(source: Source, text: Reader, kind: Kind | None) -> Layout:
    outline = Outline(source.text, text)
    block_offsets = []
    for document, extent in zip(source.documents, source.extents, strict=True):
        block_offsets.append(len(outline))
        parent = -1
        blank = not document.text or document.text.isspace()  # then its title is all that it says
        if extent.title > extent.start:
            parent = outline.add(extent.start, extent.title, Role.SYNTAX)
        if extent.body - 1 > extent.title:
            parent = outline.add(extent.title, extent.body - 1, Role.WHOLE if blank else Role.LABEL, parent)
        outline.add(extent.body, extent.end, Role.SENTENCE, parent)
    pieces, firsts = expand(text, outline.blocks())
    return Layout(pieces, firsts[outline.ties()], firsts[[*block_offsets, -1]].tolist(), outline.query)
