"""Pairs of XML-style tags, in text that need not be well-formed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from submax.errors import InputError

DEEPEST = 200
"""How deep tags may nest."""

_TOKEN = re.compile(r"<(?P<slash>/?)(?P<name>[^\W\d][\w.:-]{0,60}+)(?:\s[^<>]{0,2000}+)?(?<!/)>|```+|~~~+")
_LINE_END, _TWO_SENTENCES = re.compile(r"[ \t\r]*+(?:\n|<|\Z)"), re.compile(r"[.!?]\s++\S|[。！？].|\n")
_LONGEST_INLINE = 200


class Element(NamedTuple):
    """`text[start:end]`, of which `inner:inner_end` lies between the tags."""

    name: str
    start: int
    inner: int
    inner_end: int
    end: int
    children: list["Element"]
    depth: int


def find_elements(text: str, start: int, end: int) -> list[Element]:
    """The outermost elements. Tags inside a sentence or a code block, or with no partner, are just text."""
    done: list[Element] = []
    for opening, closing in _pairs(text, start, end):
        (first, inner), (inner_end, last) = opening.span(), closing.span()
        alone = _before(text, start, first) in "\n>" and _LINE_END.match(text, last, end)
        if alone or inner_end - inner > _LONGEST_INLINE or _TWO_SENTENCES.search(text, inner, inner_end):
            children, depth = [], 1
            while done and done[-1].start > first:
                depth = max(depth, done[-1].depth + 1)
                children.append(done.pop())
            if depth > DEEPEST:
                raise InputError(
                    f"tags nest deeper than the limit of {DEEPEST}: name the kind as prose or lines"
                )
            done.append(
                Element(opening["name"].lower(), first, inner, inner_end, last, children[::-1], depth)
            )
    return done


def _pairs(text: str, start: int, end: int) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Pairs as they close. A closing tag also ends whatever was left open inside it, fences too."""
    stack: list[tuple[re.Match[str], str]] = []  # each with the fence that it lies in
    unclosed: Counter[str] = Counter()
    fence = ""
    for token in _TOKEN.finditer(text, start, end):
        slash, name = token.groups()
        if not name:
            if _before(text, start, token.start()) == "\n" and token[0].startswith(fence):
                fence = "" if fence else token[0]
        elif not slash:
            stack.append((token, fence))
            unclosed[name] += 1
        elif unclosed[name]:
            while True:
                opening, quoted = stack.pop()
                unclosed[opening["name"]] -= 1
                if opening["name"] == name:
                    break
            if not quoted:
                fence = ""
                yield opening, token


def _before(text: str, start: int, at: int) -> str:
    """The character before `at` and its indentation."""
    return text[max(start, at - 80) : at].rstrip(" \t")[-1:] or "\n"
