"""Tagged prompts: `<document>` and its like stay around whatever is kept of them."""

import re
from collections import Counter

from submax.core.units.outline import Outline
from submax.core.units.pieces import Gap, Pin, Role
from submax.formats.writing.examples import QUESTIONS
from submax.formats.writing.flow import Flow
from submax.formats.writing.frame import Frame, question_in
from submax.formats.writing.html import is_introduced, needs_its_opening, place_of
from submax.formats.writing.tags import Element

_TITLE = re.compile(
    r"""\s(?:title|name|source|path|file|filename)\s*+=\s*+(["'])\s*+(?P<title>(?!\1).+?)\1"""
)
_TITLE_TAGS = {name: rank for rank, name in enumerate(["title", "document_title", "name", "source", "path"])}
_LONGEST_TITLE = 300
_WRITTEN = re.compile(r"\S")

_DOCUMENTS = re.compile(
    r"(?:\w+[_-])?(?:doc|document|context|passage|source|file|result|excerpt|chunk|snippet|transcript)s?"
    r"[_-]?\d*"
)
_EXAMPLE = re.compile(r"(?:\w+[_-])?(?:example|shot)[_-]?\d*")
_QUESTION = re.compile(rf"(?:user[_-]?)?(?:{'|'.join(sorted(QUESTIONS))})")
_INSTRUCTION = re.compile(r"(?:\w+[_-])?(?:instructions?|system|prompt|task|rules|guidelines|format|role)")
_HTML = re.compile(
    r"[abipu]|h[1-6r]|t[dhr]|[dou]l|d[dt]|li|em|blockquote|body|center|code|details|div|figure|footer|form|head"
    r"|header|html|main|nav|picture|pre|script|span|strong|style|sub|summary|sup|svg|table|tbody|thead|title"
)


def tagged_frame(text: str, elements: list[Element], start: int, end: int, named: bool) -> Frame | None:
    """All that is no document: tagged instructions and questions, and the text outside tagged documents."""
    if len(elements) == 1 and any(_QUESTION.fullmatch(part.name) for part in elements[0].children):
        elements = elements[0].children  # one tag is around the whole prompt
    counts = Counter(element.name for element in elements)
    single = [
        element for element in elements if counts[element.name] == 1 and 2 * _size(element) < end - start
    ]
    questions = [element for element in single if _QUESTION.fullmatch(element.name)]
    own = {element.name for element in single if element in questions or _INSTRUCTION.fullmatch(element.name)}
    documents = [element for element in elements if element.name not in own]
    if named or _wrap_documents(documents, end - start):
        edges = [start, *(edge for element in documents for edge in (element.start, element.end)), end]
        spans = list(zip(edges[::2], edges[1::2], strict=True))
    else:
        spans = [(element.start, element.end) for element in single if element.name in own]
    if questions:
        return Frame(spans, text[questions[0].inner : questions[0].inner_end].strip(), Pin.ALWAYS)
    return Frame(spans, question_in("\n".join(text[a:b] for a, b in spans)), Pin.ALWAYS) if spans else None


def _size(element: Element) -> int:
    return element.end - element.start


def _wrap_documents(elements: list[Element], size: int) -> bool:
    """Whether these tags set a prompt's documents apart, unlike some HTML or XML in a page of text."""
    known = sum(_size(element) for element in elements if _DOCUMENTS.fullmatch(element.name))
    return 10 * known > size or 2 * sum(_size(e) for e in elements if not _HTML.fullmatch(e.name)) > size


def add_tagged(outline: Outline, elements: list[Element], start: int, end: int, parent: int) -> int:
    """Add `start:end`, which holds `elements` and the text between them. Returns its first block of words."""
    flow, words, previous = Flow(outline, parent), [], None
    for element in elements:
        before = len(outline)
        flow.add(start, element.start)
        words += [before] * (len(outline) > before)
        place = place_of(outline.text, element, previous)
        if place.rank:
            flow.close(place.rank)
        parent, block = flow.parent, len(outline)
        if is_introduced(outline.text, element, previous, after_text=block > before):
            parent = block - 1 if block > before else block - 2  # the last words before a closing tag
        if place.role is None:
            words.append(_add_element(outline, element, parent))
        else:
            words.append(outline.add(element.start, element.end, place.role, parent, gap=place.gap))
        if place.rank:
            flow.open(place.rank, block)
        start, previous = element.end, element
    words.append(len(outline))
    flow.add(start, end)
    return words[0]


def _add_element(outline: Outline, element: Element, parent: int, title: int = -1) -> int:
    """If the element is the body that belongs to `title`, its text goes right under that title."""
    if _EXAMPLE.fullmatch(element.name):
        return outline.add(element.start, element.end, Role.WHOLE, parent, gap=Gap.EXAMPLES)
    if not _WRITTEN.search(outline.text, element.inner, element.inner_end):
        return outline.add(element.start, element.end, Role.WHOLE, parent)
    opening = len(outline)
    if named := _TITLE.search(outline.text, element.start, element.inner):
        parent = _add_title(outline, element.start, *named.span("title"), element.inner, parent)
    else:
        parent = outline.add(element.start, element.inner, Role.SYNTAX, parent)
        if title >= 0:
            outline.tie(title, opening)
            parent = title
    words = _add_content(outline, element, parent)
    if needs_its_opening(outline.text, element):
        outline.tie(opening, words)
    outline.tie(opening, outline.add(element.inner_end, element.end, Role.SYNTAX, opening, opens=False))
    return words


def _add_content(outline: Outline, element: Element, parent: int) -> int:
    children, text = element.children, outline.text
    body = max(children, key=_size, default=None)
    titles = [child for child in children if _is_title(text, child)]
    heading = min(titles, key=lambda child: _TITLE_TAGS[child.name], default=None)
    if heading is None or body is None or not _WRITTEN.search(text, heading.end, element.inner_end):
        return add_tagged(outline, children, element.inner, element.inner_end, parent)
    place = children.index(heading)
    add_tagged(outline, children[:place], element.inner, heading.start, parent)
    title = _add_title(outline, heading.start, heading.inner, heading.inner_end, heading.end, parent)
    outline.tie(parent, title)
    flow, start = Flow(outline, title), heading.end
    for child in children[place + 1 :]:
        flow.add(start, child.start)
        _add_element(outline, child, title, title if child is body else -1)
        start = child.end
    flow.add(start, element.inner_end)
    return title


def _is_title(text: str, element: Element) -> bool:
    if element.name not in _TITLE_TAGS or element.children or _size(element) > _LONGEST_TITLE:
        return False
    return bool(_WRITTEN.search(text, element.inner, element.inner_end))


def _add_title(outline: Outline, start: int, first: int, last: int, end: int, parent: int) -> int:
    """The title `first:last` amid its syntax. All three are shown together."""
    written = outline.text[first:last]
    first, last = last - len(written.lstrip()), first + len(written.rstrip())
    before = outline.add(start, start + len(outline.text[start:first].rstrip()), Role.SYNTAX, parent)
    title = outline.add(first, last, Role.LABEL, before)
    outline.tie(before, outline.add(end - len(outline.text[last:end].lstrip()), end, Role.SYNTAX, title))
    return title
