"""Labels that open a line, as speakers and the parts of an example have them."""

import re
from typing import NamedTuple

from submax.formats.writing.shapes import Survey

LABEL = re.compile(
    r"""
    (?: \#{1,6}[ ]                                                # a heading's mark,
      | [\[(]? (?:\d[\d/.]{5,9}+,[ ])? \d[\d:.,]{3,11}+           # or a time, perhaps after a date
        (?:\s[AP]M\b)? [\])]? [ ]-?[ ]? )?
    [*_]{0,2}+ (?P<name> [^\W\d_] [^\n:：,，;!?。()\[\]{}<>="*]{0,39}+ )
    (?: [\[(] [^\n\])]{1,30}+ [\])] )? [*_]{0,2}+                 # "Anna (host)"
    (?: :[*_]{0,2}+(?!\S) | ： | (?<=\d) (?::\d\d){1,2}+ (?=\r?$) )  # a colon, or a time that ends the line
    """,
    re.VERBOSE | re.MULTILINE,
)
_NUMBERED_HEADING = re.compile(r"#+ +(?P<name>Example) +#?\d+", re.IGNORECASE)
_CANDIDATE = re.compile(rb"[cC#]")


class Label(NamedTuple):
    line: int
    name: str  # without its number: "Q1" and "Q2" are one label
    end: int


def name_of(label: re.Match[str]) -> str:
    return label["name"].rstrip("0123456789 #")


def find_labels(text: str, lines: Survey) -> list[Label]:
    labels = []
    for candidate in _CANDIDATE.finditer(lines.shapes):
        line = candidate.start()
        start, end = lines.starts[line], lines.ends[line]
        if label := LABEL.match(text, start, end) or _NUMBERED_HEADING.match(text, start, end):
            labels.append(Label(line, name_of(label), label.end()))
    return labels
