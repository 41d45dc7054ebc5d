"""A Word document as Markdown. mammoth reads it, once what mammoth would leave out is ordinary text."""

import io
import re
import zipfile

import mammoth  # type: ignore[import-untyped]
from lxml import etree
from lxml.etree import QName, _Element

from submax.errors import InputError
from submax.files.equations import from_omml
from submax.files.html import read_html
from submax.files.notes import Notes
from submax.files.numbering import Numbering

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")
_GRAPHICS = {"chart": "chart", "relIds": "diagram", "blip": "image", "imagedata": "image"}
_WRAPPERS = ("bdo", "dir", "fldSimple", "ruby", "rubyBase")
_STYLE_MAP = "\n".join(
    [  # items carry their own numbers, so every list is a bulleted one; a numbered heading stays a heading
        *(f"p[style-name='heading {level}'] => h{level}:fresh" for level in range(1, 7)),
        *(
            f"p:{kind}-list({depth}) => {'ul > li > ' * (depth - 1)}ul > li:fresh"
            for kind in ("ordered", "unordered")
            for depth in range(1, 10)
        ),
    ]
)


def read_docx(data: bytes, most_bytes: int, notes: Notes) -> str:
    try:
        parts = _unpack(data, most_bytes, notes)
        html = mammoth.convert_to_html(_rewritten(parts, notes), style_map=_STYLE_MAP).value
        margins = _margins(parts)
    except InputError:
        raise
    except Exception as error:  # a damaged archive can fail in any of the parsers underneath
        raise notes.error("is damaged or not a Word document: save it again as .docx") from error
    return "\n\n".join(filter(None, [read_html(html, notes), *margins]))


def _unpack(data: bytes, most_bytes: int, notes: Notes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > most_bytes:
            raise notes.error(f"unpacks to over the limit of {most_bytes:,} bytes: compress it in parts")
        return {part.filename: archive.read(part) for part in parts}


def _parse(xml: bytes) -> _Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))


def _margins(parts: dict[str, bytes]) -> list[str]:
    """The lines of the pages' headers and footers, once each, but for those that hold the page number."""
    lines = (
        "".join(node.text or " " for node in paragraph.iter("{*}t", "{*}tab")).strip()
        for name in sorted(filter(_MARGIN_PART.fullmatch, parts), reverse=True)
        for paragraph in _parse(parts[name]).iter("{*}p")
        if not re.search(rb"""[>"]\s*PAGE\b""", etree.tostring(paragraph))
    )
    return list(dict.fromkeys(lines))


def _rewritten(parts: dict[str, bytes], notes: Notes) -> io.BytesIO:
    rules, styles = (_parse(parts.get(f"word/{name}.xml", b"<none/>")) for name in ("numbering", "styles"))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, xml in parts.items():
            if _TEXT_PART.fullmatch(name):
                root = _parse(xml)
                _Part(root, notes).spell_out(Numbering(rules, styles))
                xml = etree.tostring(root, encoding="utf-8")
            writer.writestr(name, xml)
    return archive


class _Part:
    """The body of a document, or its notes, rewritten in place."""

    def __init__(self, root: _Element, notes: Notes) -> None:
        self._root, self._notes = root, notes
        self._w = f"{{{QName(root).namespace}}}"

    def spell_out(self, numbering: Numbering) -> None:
        root, w = self._root, self._w
        for choice in root.findall(".//{*}AlternateContent[{*}Fallback]/{*}Choice"):
            choice.clear()  # the same content a second time
        etree.strip_elements(root, f"{w}rt", f"{w}rubyPr", with_tail=False)
        etree.strip_tags(root, *(w + name for name in _WRAPPERS), "{*}oMathPara")
        for equation in list(root.iter("{*}oMath")):
            self._replace(equation, from_omml(equation))
        for graphic in list(root.iter(f"{w}drawing", f"{w}pict", f"{w}object")):
            self._describe(graphic)
        for chunk in list(root.iter(f"{w}altChunk")):
            self._replace(chunk, self._notes.unread("embedded file"))
            chunk.tag = f"{w}p"
        for gap in root.iter(f"{w}br", f"{w}cr", f"{w}ptab"):  # a page break must still part two words
            gap.tag = f"{w}br"
            gap.attrib.clear()
        for paragraph in root.iter(f"{w}p"):
            if paragraph.find(f"{w}pPr/{w}rPr/{w}del") is None and (label := numbering.label(paragraph)):
                run = etree.Element(f"{w}r")
                self._replace(run, f"{label} ")
                paragraph.insert(1, run)

    def _replace(self, element: _Element, text: str) -> None:
        element.clear()
        element.tag = f"{self._w}r"
        etree.SubElement(element, f"{self._w}t").text = text

    def _describe(self, graphic: _Element) -> None:
        """A text box stays, a line or a shape goes, and anything else leaves a mark."""
        if boxes := graphic.findall(f".//{self._w}txbxContent"):
            graphic.tag, graphic[:] = f"{self._w}pict", boxes
            return
        found = next(graphic.iter(*(f"{{*}}{name}" for name in _GRAPHICS)), None)
        thing = "" if found is None else _GRAPHICS[QName(found).localname]
        if graphic.tag == f"{self._w}object":
            program = next((ole.get("ProgID", "") for ole in graphic.iter("{*}OLEObject")), "")
            thing = "equation" if program.startswith("Equation") else "object"
        description = next((info.get("descr", "") for info in graphic.iter("{*}docPr")), "")
        self._replace(graphic, thing and self._notes.unread(thing, description))
