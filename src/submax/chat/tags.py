"""The documents that a user's text holds in tags, apart from what the user wrote."""

import re
from itertools import pairwise
from typing import NamedTuple

SEPARATOR = "\n\x1e\n"
"""Between the small blocks of one result, which are compressed together."""
_TAG = re.compile(r"(?<!`)<(/?)(?:docs?|documents?|document_contents?)(?:\s[^<>]*)?(?<!/)>", re.IGNORECASE)


class Framed(NamedTuple):
    """A text as `frame[0] + bodies[0] + frame[1] + ... + frame[-1]`. Only the bodies may change."""

    frame: list[str]
    bodies: list[str]

    def around(self, bodies: list[str]) -> str:
        return "".join(edge + body for edge, body in zip(self.frame, [*bodies, ""], strict=True))


def untagged(text: str) -> Framed:
    bodies = text.split(SEPARATOR)
    return Framed(["", *[SEPARATOR] * (len(bodies) - 1), ""], bodies)


def tagged(text: str) -> Framed:
    """The bodies are what lies in the innermost document tags, so the tags and a `<source>` stay."""
    frame, bodies, done, opened = [], [], 0, None
    for tag in _TAG.finditer(text):
        if tag[1] and opened and (body := text[opened.end() : tag.start()].strip()):
            start = text.index(body[0], opened.end())
            frame.append(text[done:start])
            bodies.append(body)
            done = start + len(body)
        opened = None if tag[1] else tag
    return Framed([*frame, text[done:]], bodies)


def written(text: str) -> str:
    """What the user wrote: the text outside all document tags."""
    tags = list(_TAG.finditer(text))
    between = [text[a.end() : b.start()] for a, b in pairwise(tags) if a[1] and not b[1]]
    return " ".join((text[: tags[0].start()], *between, text[tags[-1].end() :])) if tags else text
