"""What HTML's own tags say of structure: headings, the parts of a table, lists and their lead-ins."""

import re
from typing import NamedTuple

from submax.core.units.pieces import Gap, Role
from submax.formats.writing.scopes import GROUP, HEADER, MARKDOWN, ROW, TITLE
from submax.formats.writing.tags import Element

_LONGEST_WHOLE, _LONGEST_HEADER, _MOST_CELLS = 600, 4000, 100
_HEADINGS = {f"h{level}": MARKDOWN + level for level in range(1, 7)} | {"caption": TITLE, "dt": TITLE}
_BOLD = re.compile(r"\s*+<(?:b|strong)\b")


class Place(NamedTuple):
    rank: int = 0  # of the scope that an element opens for the elements after it, if it does
    role: Role | None = None  # if it is one piece
    gap: Gap = Gap.PROSE


def place_of(text: str, element: Element, previous: Element | None) -> Place:
    size, cells = element.end - element.start, element.children
    if element.name in _HEADINGS and size <= _LONGEST_WHOLE:
        return Place(_HEADINGS[element.name], Role.LABEL)
    if element.name == "thead":
        return Place(HEADER, Role.LABEL) if size <= _LONGEST_HEADER else Place(HEADER)
    if element.name != "tr":
        return Place()
    role = Role.WHOLE if size <= _LONGEST_WHOLE else None
    if len(cells) > 1 and all(cell.name == "th" for cell in cells) and size <= _LONGEST_HEADER:
        return Place(HEADER if previous is None else GROUP, Role.LABEL)
    if (previous is None or previous.name != "tr") and _opens_table(text, element.start):
        return Place(HEADER, role, Gap.ROWS)
    # A row with fewer cells shares those of the row above, and one with a single cell heads a group.
    return Place(GROUP + 1 if len(cells) == 1 else ROW + max(_MOST_CELLS - len(cells), 1), role, Gap.ROWS)


def _opens_table(text: str, at: int) -> bool:
    return text.find("<table", max(text.rfind("</tr>", 0, at), 0), at) >= 0


def is_introduced(text: str, element: Element, previous: Element | None, *, after_text: bool) -> bool:
    """Whether an element needs the sentence before it, which is bare text or ends a paragraph."""
    after_paragraph = previous and previous.name == "p" and text[previous.inner : previous.inner_end].strip()
    return element.name in ("ul", "ol", "dl", "table") and bool(after_text or after_paragraph)


def needs_its_opening(text: str, element: Element) -> bool:
    """Whether any part of an element needs its first words: an item's opening, or a row's first cell."""
    return element.name in ("li", "tr") or (element.name == "p" and bool(_BOLD.match(text, element.inner)))
