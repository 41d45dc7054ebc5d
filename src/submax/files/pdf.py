"""The text of a PDF, page by page."""

import re
from contextlib import closing
from threading import Lock

import pypdfium2  # type: ignore[import-untyped]

from submax.files.baselines import TextLayer
from submax.files.hyphens import LINE_END, join_split_words
from submax.files.notes import Notes
from submax.files.pages import join_pages

_PDFIUM = Lock()  # it is not thread-safe
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_UNNAMED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")  # a glyph that its font gives no meaning
_STAMP = 200
"""The most characters that a scanned page is taken to have, in a header or a stamp."""


def read_pdf(data: bytes, notes: Notes) -> str:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            read = [_read_page(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise notes.error("is encrypted: save a copy with no password") from error
        raise notes.error("is a damaged PDF: download or export it again") from error
    pages = [lines for lines, _ in read]
    if not any(pages):
        raise notes.error("has no text, so it is probably scanned: run OCR on it first")
    numbered = list(enumerate(read, 1))
    _warn(notes, "has no text", [number for number, (lines, scanned) in numbered if scanned or not lines])
    garbled = [number for number, (lines, _) in numbered if "\ufffd" in "".join(lines)]
    _warn(notes, "has unreadable characters, marked \ufffd,", garbled)
    return join_split_words(join_pages(pages, {number for number, (_, scanned) in numbered if scanned}))


def _warn(notes: Notes, remark: str, pages: list[int]) -> None:
    if pages:
        more = f" and {len(pages) - 20:,} more" if len(pages) > 20 else ""
        notes.warn(f"{remark} on page{'s' * (len(pages) > 1)} {', '.join(map(str, pages[:20]))}{more}")


def _read_page(page: pypdfium2.PdfPage) -> tuple[list[str], bool]:
    """Its lines, and whether it is scanned."""
    with closing(page), closing(page.get_textpage()) as layer:
        text = TextLayer(layer).text().replace("\x02", LINE_END).replace(LINE_END, f"{LINE_END}\n")
        lines = [line for line in _UNNAMED.sub("\ufffd", text).splitlines() if line.strip()]
        return lines, len(text) < _STAMP and _has_pictures(page, bool(lines))


def _has_pictures(page: pypdfium2.PdfPage, has_text: bool) -> bool:
    """Whether a page with no text has anything on it, or one with a little is mostly an image."""
    if not has_text:
        return next(page.get_objects(), None) is not None
    boxes = (image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > page.get_width() * page.get_height() / 2)
