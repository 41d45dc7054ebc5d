"""HTML as Markdown, so that headings, lists and tables keep their meaning."""

import re
from textwrap import indent

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from submax.files.equations import from_mathml
from submax.files.notes import Notes
from submax.files.numerals import numeral
from submax.files.scripts import subscript, superscript
from submax.files.tables import Cell, markdown_table

_UNSEEN = {"rp", "script", "style", "template", "title"}
_BLOCKS = {
    *("address", "aside", "center", "details", "dialog", "fieldset", "figure", "footer", "form"),
    *("header", "hgroup", "legend", "main", "nav", "option", "summary", "textarea"),
}
_EMBEDDED = {"audio": "recording", "canvas": "image", "embed": "object", "iframe": "frame", "video": "video"}
_OF_TABLES = ("caption", "tbody", "td", "tfoot", "th", "thead", "tr")
_MOST_COLUMNS, _MOST_PADDING = 1000, 50
"""Past these, filling out the rows would multiply a table's size."""
_EQUATION = re.compile(r"\$.+\$")
_NUMBERED = re.compile(r"\d{1,9}[.)] ")


def read_html(html: str, notes: Notes) -> str:
    page = BeautifulSoup(f"<!doctype html>{html}", "lxml")
    try:
        _simplify(page, notes)
        text: str = _Converter().convert_soup(page)
    except RecursionError:
        raise notes.error("has tags that nest too deeply to read: save it as text") from None
    return text.replace("\N{SOFT HYPHEN}", "").strip()


def _simplify(parent: Tag, notes: Notes) -> None:
    """Rewrite what is under `parent` in the tags that the converter knows."""
    for tag in _tags(parent):
        if (text := _stand_in(tag, notes)) is not None:
            tag.name, tag.string = "span", text
            continue
        if tag.name in _BLOCKS:
            tag.name = "div"
        elif tag.name == "table" and _is_layout(tag):
            _unframe(tag)
        elif tag.name == "ol":
            _number(tag)
        _simplify(tag, notes)


def _tags(parent: Tag) -> list[Tag]:
    return [child for child in parent.contents if isinstance(child, Tag)]


def _stand_in(tag: Tag, notes: Notes) -> str | None:
    """The text that takes the place of a tag whose own content is not what a reader sees."""
    match tag.name:
        case "script" if str(tag.get("type")).startswith("math/tex"):
            return f"${tag.string or ''}$"
        case "math":
            return from_mathml(tag)
        case _ if tag.get("aria-hidden") == "true" and _redraws_equation(tag):
            return ""
        case "img":  # an empty `alt` is how a page says that an image is only decoration
            return "" if tag.get("alt") == "" else notes.unread("image", str(tag.get("alt", "")))
        case "svg":  # one with no words in it is an icon
            labels = " ".join(label.get_text() for label in tag.find_all("text"))
            return labels and notes.unread("image", labels)
        case "input" if tag.get("type") in ("checkbox", "radio"):
            return "[x] " if tag.has_attr("checked") else "[ ] "
        case "rt":
            return f"({tag.get_text()})"
        case name if name in _EMBEDDED:
            return notes.unread(_EMBEDDED[name], str(tag.get("title", "")))
    return "" if tag.name in _UNSEEN else None


def _redraws_equation(tag: Tag) -> bool:
    """KaTeX and MediaWiki follow an equation with a picture of it."""
    before = tag.find_previous_sibling()
    return before is not None and bool(_EQUATION.fullmatch(before.get_text().strip()))


def _number(ordered: Tag) -> None:
    """Write each item's number into it."""
    items = ordered.find_all("li", recursive=False)
    step = -1 if ordered.has_attr("reversed") else 1
    number = _integer(ordered, "start", 1 if step > 0 else len(items))
    for item in items:
        number = _integer(item, "value", number)
        item["data-label"] = numeral(number, str(ordered.get("type"))) + "."
        number += step


def _rows(table: Tag) -> list[list[Tag]]:
    return [cells for row in table.find_all("tr") if (cells := _tags(row))]


def _is_layout(table: Tag) -> bool:
    """Whether a table only arranges a page, as in much mail, or holds text that belongs to no cell."""
    if table.get("role") == "presentation" or table.find(("table", "h1", "h2")):
        return True
    rows = _rows(table)
    cells = [cell for row in rows for cell in row]
    if len(rows) < 2 or len(cells) == len(rows) or any(cell.name not in ("td", "th") for cell in cells):
        return True
    spanned = sum(min(_integer(cell, "rowspan", 1), len(rows)) for cell in cells)
    widest = max(map(len, rows))
    if widest > _MOST_COLUMNS or max(spanned, widest * len(rows)) > _MOST_PADDING * len(cells):
        return True
    framed = [*cells, *table.find_all("caption", recursive=False)]
    return _letters(table) > sum(map(_letters, framed))


def _letters(tag: Tag) -> int:
    return sum(map(len, tag.stripped_strings))


def _unframe(part: Tag) -> None:
    """Make blocks of a table's parts, but not of the tables inside its cells."""
    part.name = "div"
    for child in _tags(part):
        if child.name in _OF_TABLES:
            _unframe(child)


def _integer(tag: Tag, attribute: str, default: int) -> int:
    value = str(tag.get(attribute, "")).strip()
    return int(value) if re.fullmatch(r"-?\d{1,9}", value) else default


class _Converter(MarkdownConverter):
    """markdownify calls `convert_NAME` for each tag, once its content is Markdown."""

    def __init__(self) -> None:
        super().__init__(heading_style="atx", escape_asterisks=False, escape_underscores=False)
        self._cells: dict[int, str] = {}

    def convert_sup(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return superscript(text)

    def convert_sub(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return subscript(text)

    def convert_a(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """A link within the page, or into a script, leads nowhere that a model could follow."""
        target = str(tag.get("href", ""))
        if target.startswith(("#footnote-ref-", "#endnote-ref-")):  # the way back from a note
            return ""
        if target.startswith(("#", "data:", "javascript:")):
            return text
        return str(super().convert_a(tag, text, parent_tags))  # type: ignore[misc]

    def convert_li(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """Markdown can number an item only as `1.` or `1)`, so a label such as `(a)` follows a bullet."""
        if not (text := f"{tag.get('data-label', '')} {text.strip()}".strip()):
            return ""
        if len(tag.contents) == 1 and tag.find("ul", recursive=False) and not tag.has_attr("data-label"):
            return f"{text}\n"  # only a level that its list skips
        marker = number[0] if (number := _NUMBERED.match(text)) else "- "
        first, *rest = text.removeprefix(marker if number else "").splitlines(keepends=True)
        return f"{marker}{first}{indent(''.join(rest), ' ' * len(marker))}\n"

    def convert_td(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        self._cells[id(tag)] = " ".join(text.split()).replace("|", r"\|")
        return f"{text} "  # all that is used of a cell outside a table

    convert_th = convert_caption = convert_td

    def convert_tr(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return f"{text}\n"

    def convert_table(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        rows = [list(map(self._cell, row)) for row in _rows(tag)]
        caption = " ".join(self._cells.pop(id(part)) for part in tag.find_all("caption", recursive=False))
        return f"\n\n{markdown_table(rows, caption)}\n\n"

    def _cell(self, tag: Tag) -> Cell:
        columns, rows = (max(1, _integer(tag, span, 1)) for span in ("colspan", "rowspan"))
        is_header = tag.name == "th" or getattr(tag.parent and tag.parent.parent, "name", "") == "thead"
        return Cell(self._cells.pop(id(tag)), columns, rows, is_header)
