"""HTML and Word documents as Markdown, so that headings, lists and tables keep their meaning."""

import io
import zipfile
from typing import Any

import mammoth  # type: ignore[import-untyped]
from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from submax.errors import InputError

_UNSEEN = ["script", "style", "template", "svg", "title"]
_CELLS = ("td", "th", "p")
_ENDS = {"p": ("p",), "li": ("li", "p"), "dt": ("dd", "dt"), "dd": ("dd", "dt")}
_ENDS_OF_TABLES = {"td": _CELLS, "th": _CELLS, "tr": (*_CELLS, "tr")}


class _Page(BeautifulSoup):
    """HTML may leave out end tags such as `</li>`, which Python's parser reads as ever deeper nesting."""

    def handle_starttag(self, name: str, *details: Any, **named: Any) -> Tag | None:
        ended = _ENDS.get(name) or _ENDS_OF_TABLES.get(name, ())
        while self.currentTag is not None and self.currentTag.name in ended:
            self.handle_endtag(self.currentTag.name)
        return super().handle_starttag(name, *details, **named)


def read_html(name: str, html: str) -> str:
    page = _Page(f"<div>{html}</div>", "html.parser")
    for tag in page.find_all(_UNSEEN):
        tag.decompose()
    for image in page.find_all("img"):
        image.replace_with(str(image.get("alt", "")))
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
    )
    try:
        return str(converter.convert_soup(page)).strip()
    except RecursionError:
        raise InputError(f"the tags of {name} nest too deeply to read: save it as text") from None


def read_docx(name: str, data: bytes, most_bytes: int) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(
                part.file_size for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))
            )
        if size <= most_bytes:
            html = mammoth.convert_to_html(io.BytesIO(data), convert_image=lambda _: []).value
    except Exception as error:  # a damaged archive can fail in any of the parsers underneath
        raise InputError(f"{name} is damaged or not a Word document: save it again as .docx") from error
    if size > most_bytes:
        raise InputError(f"{name} unpacks to over the limit of {most_bytes:,} bytes: compress it in parts")
    return read_html(name, html)
