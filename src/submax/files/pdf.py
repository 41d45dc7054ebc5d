"""The text of a PDF, page by page."""

from contextlib import closing
from threading import Lock

import pypdfium2  # type: ignore[import-untyped]

from submax.errors import InputError
from submax.files.pages import join_pages

_PDFIUM = Lock()  # it is not thread-safe
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_HYPHENS = str.maketrans("", "", "\x02\ufffe")  # what PDFium leaves of a word split over two lines


def read_pdf(name: str, data: bytes, warnings: list[str]) -> str:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            pages = [_page_text(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(f"{name} is encrypted: save a copy with no password") from error
        raise InputError(f"{name} is a damaged PDF: download or export it again") from error
    empty = [number for number, page in enumerate(pages, 1) if not page]
    if len(empty) == len(pages):
        raise InputError(f"{name} has no text, so it is probably scanned: run OCR on it first")
    if empty:
        warnings.append(f"{name} has no text on page{'s' * (len(empty) > 1)} {', '.join(map(str, empty))}")
    return join_pages(pages)


def _page_text(page: pypdfium2.PdfPage) -> list[str]:
    with closing(page), closing(page.get_textpage()) as layer:
        return [line for line in layer.get_text_range().translate(_HYPHENS).splitlines() if line.strip()]
