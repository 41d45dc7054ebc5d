"""The stretches of a text that are surely running prose: paragraphs of sentences, and no list in disguise."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from submax.core.jit import Bools, Chars, IntRows, kernel, step
from submax.core.text.alphabet import CLOSER, DIGIT, LETTER, LOWER, SPACE, STOP, UPPER, WIDE_STOP, code_points
from submax.core.text.reader import has

Span = tuple[int, int]

LEAST = 400
"""The fewest characters of prose that count, in one stretch or in sections under headings.

Less may be one field of a record.
"""
_SHORT, _LIST = 200, 4
"""Paragraphs shorter than the first may be a list's entries, if as many as the second are in a row."""
_LONGEST_SENTENCE = 400
_MOST_DIGITS, _MOST_SYMBOLS, _MOST_COMMAS = 0.2, 0.08, 0.06
"""As shares of a paragraph's characters."""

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

_SYMBOLS, _ID_MARKS = tuple(b"#$%&*+/;:@[]^_`~"), tuple(b"#-")
_COMMA, _BLANK, _LINE_FEED = b", \n"


def running_prose(text: str) -> Iterator[Span]:
    found = [span for paragraph in _PARAGRAPH.finditer(text) if (span := paragraph.span())[0] < span[1]]
    verdicts = _judge(code_points(text), np.array(found, np.int32).reshape(-1, 2)).tolist()
    paragraphs = [
        (start, end)
        for (start, end), is_prose in zip(found, verdicts, strict=True)
        if is_prose and (end - start >= _SHORT or _ENDS_SENTENCE.match(text, end))
    ]
    unlisted = [span for run in _adjoining(text, paragraphs) for span in _without_lists(text, run)]
    sections = [(run[0][0], run[-1][1]) for run in _adjoining(text, unlisted)]
    for chapter in _adjoining(text, [span for span in sections if span[1] - span[0] >= _SHORT], _HEADING):
        if sum(end - start for start, end in chapter) >= LEAST:
            yield from chapter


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


@step
def _is_mostly_words(text: Chars, start: int, end: int) -> bool:
    """Whether digits, symbols and commas are as rare as in prose."""
    digits = symbols = commas = 0
    for at in range(start, end):
        if not has(text, at, LOWER | SPACE):
            digits += has(text, at, DIGIT)
            symbols += text[at] in _SYMBOLS
            commas += text[at] == _COMMA
    size = end - start
    return digits <= _MOST_DIGITS * size and symbols <= _MOST_SYMBOLS * size and commas <= _MOST_COMMAS * size


@step
def _is_sentences(text: Chars, start: int, end: int) -> bool:
    """Whether sentences end often enough, and are no names, entries on lines, columns or a row of ids."""
    stops, words, names, lines, entries, ids = int(has(text, end - 1, STOP | CLOSER)), 0, 0, 0, 0, 0
    for at in range(start + 1, end - 2):
        if has(text, at, SPACE):
            words += 1
            stops += has(text, at - 1, STOP)
            names += has(text, at + 1, UPPER) and has(text, at + 2, LOWER)
            lines += text[at] == _LINE_FEED
            entries += text[at] == _LINE_FEED and has(text, at + 1, UPPER | DIGIT)
            if text[at] == text[at + 1] == text[at + 2] == _BLANK and has(text, at - 1, LETTER):
                return False
        elif has(text, at, DIGIT | WIDE_STOP):
            stops += has(text, at, WIDE_STOP)
            ids += has(text, at + 1, DIGIT) and (has(text, at - 1, UPPER) or text[at - 1] in _ID_MARKS)
    listed = 2 * names > words + 4 or 2 * entries > lines + 2 or (stops > _LIST and ids > 0.7 * stops)
    return stops * _LONGEST_SENTENCE >= end - start and (end - start < _SHORT or not listed)


@kernel
def _judge(text: Chars, spans: IntRows) -> Bools:
    """Which paragraphs read as prose. Shares mean little in a short one, which its neighbours decide."""
    verdicts = np.empty(len(spans), np.bool_)
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        wordy = end - start < _SHORT or _is_mostly_words(text, start, end)
        verdicts[row] = wordy and _is_sentences(text, start, end)
    return verdicts
