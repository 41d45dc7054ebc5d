"""Pages as one text: numbered, and with no header, footer or page break inside a sentence."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from submax.files.hyphens import LINE_END

_MARGIN = 3
"""How many lines at each end of a page may be a running header or footer."""
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_PAGE_NUMBER = re.compile(r"[\s–-]*(?:page )?\d+(?: of \d+| ?/ ?\d+)?[\s–-]*", re.IGNORECASE)
_ANY_WORDS = "\n\n"
_ENDED = re.compile(r"""[.!?:。！？।؟]["'”’)\]]*\s*$""")
_REST_OF_SENTENCE = re.compile(r""".{0,600}?(?:[.!?।؟]["'”’)\]]*(?=\s+[^a-z\s]|\s*\Z)|[。！？])""", re.DOTALL)
_FULL_LINE = 50
_UNREAD = "[no text could be read here]"

_Pattern = tuple[str, int]
"""A line without one of its numbers, and how far that number is from the page's. Or a whole line, and 0."""


@dataclass(slots=True)
class _Page:
    number: int
    header: list[str]
    body: str
    footer: list[str]


def join_pages(lines_by_page: list[list[str]], scanned: set[int]) -> str:
    written = {number: lines for number, lines in enumerate(lines_by_page, 1) if lines or number in scanned}
    uses = Counter(
        pattern
        for number, lines in written.items()
        for pattern in {p for line in lines[:_MARGIN] + lines[-_MARGIN:] for p in _patterns(line, number)}
    )
    running = {pattern for pattern, count in uses.items() if count > max(1, len(written) // 3)}
    seen: set[_Pattern] = set()
    pages = [_split_page(number, lines, running, seen) for number, lines in written.items()]
    for page, following in pairwise(pages):
        if following.number == page.number + 1 and page.number not in scanned:
            _clear_split_word(page, following)
            _finish_sentence(page, following)
    for page in pages:
        page.footer += [_UNREAD] * (page.number in scanned)
    return "\n\n".join(
        f"[Page {page.number}]\n" + "\n\n".join(parts)
        for page in pages
        if (parts := [*page.header, *filter(None, [page.body]), *page.footer])
    )


def _patterns(line: str, page: int) -> set[_Pattern]:
    line = line.strip()
    patterns = {(line, 0)}
    for number in _NUMBER.finditer(line[:200]):
        before, after, offset = line[: number.start()], line[number.end() :], int(number[0]) - page
        patterns.add((f"{before}\n{after}", offset))
        if not (before and after):  # a page number beside words that change, such as a chapter's title
            patterns.add((_ANY_WORDS, offset))
    return patterns


def _split_page(number: int, lines: list[str], running: set[_Pattern], seen: set[_Pattern]) -> _Page:
    """Set the running lines apart, and drop those that say nothing new. "Invoice 1041" still does."""

    def runs(line: str) -> set[_Pattern]:
        return _patterns(line, number) & running

    def news(margin: list[str]) -> list[str]:
        stale = {(words, offset) for words, offset in seen if words != _ANY_WORDS and offset == 0}
        seen.update(*map(runs, margin))
        return [line for line in margin if not _PAGE_NUMBER.fullmatch(line) and not runs(line) & stale]

    top, bottom = 0, len(lines)
    while top < min(_MARGIN, bottom) and runs(lines[top]):
        top += 1
    while bottom > max(top, len(lines) - _MARGIN) and runs(lines[bottom - 1]):
        bottom -= 1
    return _Page(number, news(lines[:top]), "\n".join(lines[top:bottom]), news(lines[bottom:]))


def _clear_split_word(page: _Page, following: _Page) -> None:
    """Move page numbers, even those that follow no order, from between the halves of a word."""
    body, _, last_line = page.body.rpartition("\n")
    if body.endswith(LINE_END) and _PAGE_NUMBER.fullmatch(last_line):
        page.body, page.footer = body, [last_line, *page.footer]
    elif page.body.endswith("-") and page.body[-2:-1].isalnum():  # PDFium looks no further than the page
        page.body = page.body[:-1] + LINE_END
    first_line, _, body = following.body.partition("\n")
    if page.body.endswith(LINE_END) and _PAGE_NUMBER.fullmatch(first_line) and body[:1].islower():
        following.body, following.header = body, [*following.header, first_line]


def _finish_sentence(page: _Page, following: _Page) -> None:
    """A sentence belongs to the page that it starts on."""
    last_line = page.body.rpartition("\n")[2]
    goes_on = following.body[:1].islower() or len(last_line) >= _FULL_LINE or last_line[-1:] >= "\u0e00"
    if (
        last_line
        and goes_on
        and not _ENDED.search(last_line)
        and (rest := _REST_OF_SENTENCE.match(following.body))
    ):
        page.body += " " + rest[0]
        following.body = following.body[rest.end() :].lstrip()
