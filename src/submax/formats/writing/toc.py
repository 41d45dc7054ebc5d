"""Tables of contents. They match any query about the text, and say nothing that its headings do not."""

import re
from collections.abc import Iterator

from submax.formats.writing.shapes import Survey

_LEADERS = re.compile(rb"k(?:[ pdcC.P-]{0,3}k){2,}+")
_LINKS = re.compile(r"(?:^[ \t]*+(?:[-*+]|\d+\.) \[.+\]\(#.*+\n){3,}+", re.MULTILINE)
_TITLES = ("ontents", "ONTENTS", " in this ", "Inhalt", "Sommaire", "目次", "目录")
_TITLED = re.compile(
    r""".{0,16}+\n\s*+(?P<entries>                # the rest of a title, and then
        (?:.{3,90}\ \d{1,4}\r?\n){3,}+            # lines with page numbers,
      | (?:[-*+•]\ .{3,90}+\n){3,}+               # bullets,
      | 1\.\ .{3,90}+\n(?:(?!1\.)\d+\.\ .{3,90}+\n){2,}+ )  # or numbers, until they start again
    """,
    re.VERBOSE,
)
_ENTRY = re.compile(r"[-*+•\d.) ]*+\[?(?P<words>.{3,90}?)(?:\]\(#[^)]*+\)|[ .]{2,}+\d++| \d++)?")
_OPENING, _LONGEST_TITLE = 2000, 30
_MOST_MISSES = 4  # each costs a pass over the text


def find_contents(text: str, lines: Survey) -> Iterator[range]:
    """Runs of lines that look like one, and whose words come again as headings."""
    misses = 0
    for block in _candidates(text, lines):
        samples = (block[0], block[len(block) // 2], block[-1])
        if sum(_recurs(text, lines, line, lines.ends[block[-1]]) for line in samples) > 1:
            above = max(block.start - 1, 0)
            title = text[lines.starts[above] : lines.ends[above]]
            titled = len(title) < _LONGEST_TITLE and any(cue in title for cue in _TITLES)
            yield range(above if titled else block.start, block.stop)
        elif (misses := misses + 1) == _MOST_MISSES:
            return


def _candidates(text: str, lines: Survey) -> Iterator[range]:
    start, end = lines.starts[0], lines.ends[-1]
    opening = text[start : min(end, start + _OPENING)]
    listed = b"---" in lines.shapes
    spans = [
        run.span("entries")
        for title in (_TITLES if listed else _TITLES[:2])
        if title in opening and (run := _TITLED.match(text, start + opening.find(title) + len(title), end))
    ]
    if listed and "](#" in opening and (links := _LINKS.search(text, start, end)):
        spans.append(links.span())
    for first, last in spans:
        line = text.count("\n", start, first)
        yield range(line, line + text.count("\n", first, last))
    if b"k" in lines.shapes:
        yield from [range(*run.span()) for run in _LEADERS.finditer(lines.shapes)]


def _recurs(text: str, lines: Survey, line: int, at: int) -> bool:
    entry = _ENTRY.fullmatch(text, lines.starts[line], lines.ends[line])
    if not entry or entry["words"].endswith((".", ",", ";")):
        return False
    words, end = entry["words"], lines.ends[-1]
    for _ in range(8):
        if (at := text.find(words, at + 1, end)) < 0:
            break
        before = text[max(at - 16, 0) : at].rpartition("\n")[2]
        is_heading = not before.strip("#*0123456789. \t") and before.strip() != "*"
        if is_heading and text[at + len(words) : at + len(words) + 3].lstrip("* ")[:1] in "\r\n":
            return True
    return False
