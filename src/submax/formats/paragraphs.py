"""The stretches of a text that are surely running prose: paragraphs of sentences, and no list in disguise."""

import re
import string
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

Span = tuple[int, int]

LEAST = 400
"""The fewest characters of prose that count, in one stretch or in sections under headings.

Less may be one field of a record.
"""
_SHORT, _LIST = 200, 4
"""Paragraphs shorter than the first may be a list's entries, if as many as the second are in a row."""
_LONGEST_SENTENCE = 400
_MOST = {b"0": 0.2, b"#": 0.08, b",": 0.06}
"""The highest shares of a paragraph's characters that are digits, symbols and commas."""

_LINE = r"""
    (?! \ {4} | \ *+(?: [-*+•·▪‣]\  | [\#>\[] | \(?(?:\d{1,4}|[a-z])[.)]\  | \d++、  # an item, a heading
                      | (?:[^\s:：,.，。]{1,30}+\ ?){1,3}+(?::[\s*]|：) ) )          # a field
    \ *+[^\s|{}\\<=] (?: [^\r\n\t|{}\\<=]++ | [<=](?=[\ \d.]) )*+ (?=\r?\n|\Z)
"""
_STOP = "[.!?。！？।؟…]"
_AFTER_STOP = rf"""(?:(?<={_STOP})|(?<={_STOP}["”’»」)*_\]\ ]))"""
_PARAGRAPH = re.compile(rf"^(?:(?=.{{40}}){_LINE}(?!{_AFTER_STOP})\r?\n)*+(?:{_LINE})?", re.M | re.X)
"""Full lines whose sentence goes on, and the line that ends them."""
_ENDS_SENTENCE = re.compile(_AFTER_STOP)
_SPACE, _HEADING = re.compile(r"\s*+"), re.compile(r"\s*+(?:[^\n\d:]{1,80}+\s++){1,2}")
_NUMBERED = re.compile(r"\s*+(?:\S++ )?\S*\d")
_WORD = re.compile(r"\w*0|\w{4,}")
_DIGITS = re.compile(r"\d+")

_SYMBOLS = "#$%&*+/;:@[]^_`~"
_CLASSES = bytes.maketrans(
    f"{string.ascii_uppercase}{string.ascii_lowercase}{string.digits}{_SYMBOLS}!\r".encode(),
    b"A" * 26 + b"a" * 26 + b"0" * 10 + b"#" * len(_SYMBOLS) + b". ",
)


def running_prose(text: str) -> Iterator[Span]:
    classes = text.encode("ascii", "replace").translate(_CLASSES)
    found = (
        paragraph.span() for paragraph in _PARAGRAPH.finditer(text) if paragraph.end() > paragraph.start()
    )
    paragraphs = [span for span in found if _reads_as_prose(text, classes, *span)]
    unlisted = [span for run in _adjoining(text, paragraphs) for span in _without_lists(text, run)]
    sections = [(run[0][0], run[-1][1]) for run in _adjoining(text, unlisted)]
    for chapter in _adjoining(text, [span for span in sections if span[1] - span[0] >= _SHORT], _HEADING):
        if sum(end - start for start, end in chapter) >= LEAST:
            yield from chapter


def _reads_as_prose(text: str, classes: bytes, start: int, end: int) -> bool:
    """`classes` has "A", "a", "0" and "#" for the capitals, small letters, digits and symbols of `text`."""
    size, paragraph = end - start, classes[start:end]
    stops = paragraph.count(b". ") + paragraph.count(b".\n") + bool(_ENDS_SENTENCE.match(text, end))
    if stops * _LONGEST_SENTENCE < size:
        stops += sum(text.count(stop, start, end) for stop in ("。", "।", "? "))
    if stops * _LONGEST_SENTENCE < size or b"a   " in paragraph or b"0   " in paragraph:
        return False
    if size < _SHORT:
        return bool(_ENDS_SENTENCE.match(text, end))
    names = 2 * paragraph.count(b" Aa") > paragraph.count(b" ") + 4
    entries = 2 * (paragraph.count(b"\nA") + paragraph.count(b"\n0")) > paragraph.count(b"\n") + 2
    ids = (
        stops > _LIST
        and paragraph.count(b"A00") + paragraph.count(b"-000") + paragraph.count(b"#00") > 0.7 * stops
    )
    return not (names or entries or ids or any(paragraph.count(c) > most * size for c, most in _MOST.items()))


def _adjoining(text: str, paragraphs: list[Span], between: re.Pattern[str] = _SPACE) -> Iterator[list[Span]]:
    """Runs of paragraphs with only what `between` matches between them."""
    run: list[Span] = []
    for paragraph in paragraphs:
        if run and not between.fullmatch(text, run[-1][1], paragraph[0]):
            yield run
            run = []
        run.append(paragraph)
    if run:
        yield run


def _without_lists(text: str, paragraphs: list[Span]) -> Iterator[Span]:
    def may_be_entry(span: Span) -> bool:
        short = span[1] - span[0] < _SHORT and len(text[span[0] : span[1]].encode(errors="replace")) < _SHORT
        return short or bool(_NUMBERED.match(text, span[0], span[0] + 40))

    for doubtful, group in groupby(paragraphs, may_be_entry):
        run = list(group)
        if not (doubtful and len(run) >= _LIST and _is_list(text, run)):
            yield from run


def _is_list(text: str, entries: list[Span]) -> bool:
    """Entries stand line below line, or else most share a word or have a number."""
    tight = sum(text.count("\n", above[1], below[0]) < 2 for above, below in pairwise(entries))
    if 2 * tight >= len(entries):
        return True
    words = Counter(word for a, b in entries for word in set(_WORD.findall(_DIGITS.sub("0", text[a:b]))))
    return max(words.values(), default=0) > 0.7 * len(entries)
