"""What one line of writing looks like, as flags: how it starts and ends, its number, and its cells."""

from submax.core.jit import Chars, step
from submax.core.text.alphabet import CLOSER, DIGIT, LETTER, LOWER, PAUSE, SPACE, STOP, UNSPACED, UPPER
from submax.core.text.lexicon import CALLOUT, DIVISION
from submax.core.text.reader import has, seek, skip, skip_back, word_traits
from submax.core.units.prose import COLONS, LONGEST_TITLE
from submax.core.units.sentences import is_roman
from submax.core.units.ties import QUESTION_MARKS, last_mark

APART = 1 << 0  # a blank line is above it
WRAPPED = 1 << 1  # its words go on from the line above
RUNS_ON = 1 << 2  # the line above is full, so it probably does
LOWERCASE = 1 << 3  # it starts so
SHOUTED = 1 << 4  # it is all in capitals
FIELD = 1 << 5  # "Fare: 34.50"
BOLD = 1 << 6  # it starts so
ASIDE = 1 << 7  # it is a word such as "Note", or starts with one in bold
STOPPED = 1 << 8  # it ends a sentence ...
ASKS = 1 << 9  # ... that is a question
INTRODUCES = 1 << 10  # it ends in a colon
PAUSED = 1 << 11  # it ends in a comma or the like
FIGURE = 1 << 12  # it ends in a figure
FIGURES = 1 << 13  # it is a row of them
YEARS = 1 << 14  # its figures are dates
SPACED = 1 << 15  # it has a gap that may part columns ...
ALIGNED = 1 << 16  # ... and surely does: a bar, a tab, or spaces that line up with a neighbour's
STUBLESS = 1 << 17  # its first cell is empty
LISTED = 1 << 18  # it is the next item of a numbered list
FULL = 1 << 19  # it is about as wide as the wrapped lines before it
ENDING = STOPPED | ASKS | INTRODUCES | PAUSED

LONGEST_ROW = 250
NUMBERED, LETTERED, ROMAN, DIVIDED = 1000, 2000, 3000, 4000
"""A line's ordinal is one of these plus its number. "2.3" has `DIVIDED` + 1000 for its dot, plus 3."""
STYLE = 1000

_STAR, _DOT, _PAREN, _BAR, _TAB, _SPACE, _COLON, _I, _V, _ZERO = b"*.(|\t :iv0"
_BOX_BAR, _DAI = map(ord, "│第")
_DASHES = tuple(map(ord, "-–—"))
_LONGEST_KEY = 32


@step
def edges_of(text: Chars, start: int, end: int) -> int:
    mark = last_mark(text, start, end)
    traits = LOWERCASE * has(text, start, LOWER) | ASKS * (mark in QUESTION_MARKS)
    if has(text, skip_back(text, start + 1, end, CLOSER) - 1, STOP):
        traits |= STOPPED
    elif mark in COLONS:
        traits |= INTRODUCES
    elif has(text, end - 1, PAUSE):
        traits |= PAUSED
    if end - start > 4 and text[start] == text[start + 1] == _STAR:
        traits, start = traits | BOLD, start + 2
    if traits & BOLD or end - start < 12:
        word = skip(text, start, end, LETTER)
        traits |= ASIDE * bool(
            word_traits(text, start, word) & CALLOUT and (traits & BOLD or word + 1 >= end)
        )
    if 3 < end - start <= LONGEST_TITLE and seek(text, start, end, LOWER | UNSPACED) == end:
        traits |= SHOUTED * (seek(text, start, end, UPPER) < end)
    return traits


@step
def is_field(text: Chars, start: int, end: int) -> bool:
    colon = seek(text, start, min(end, start + _LONGEST_KEY), PAUSE)
    return colon + 1 < end and text[colon] in COLONS and has(text, colon + 1, SPACE | UNSPACED)


@step
def bold_end(text: Chars, start: int, end: int) -> int:
    """Where the bold words that open a line end, with any colon, or `start` if they do not."""
    for at in range(start + 3, end - 1):
        if text[at] == text[at + 1] == _STAR:
            return at + 2 + (at + 2 < end and text[at + 2] in COLONS)
    return start


@step
def _value(text: Chars, start: int, end: int) -> int:
    value = 0
    for at in range(start, min(end, start + 5)):
        value = 10 * value + (text[at] & 15)
    return value


@step
def item_ordinal(text: Chars, start: int, end: int, previous: int) -> int:
    """The ordinal of a list item, or 0 for a bullet. "(i)" is a letter only if `previous` was "(h)"."""
    start += text[start] == _PAREN
    stop = skip(text, start, end, LETTER)
    if stop == start or has(text, start, DIGIT):
        return NUMBERED + _value(text, start, stop) if stop > start else 0
    letter = LETTERED + (int(text[start]) & 31)
    if not is_roman(text, start, stop) or (stop - start == 1 and letter == previous + 1):
        return letter
    value = 0
    for at in range(start, stop):
        digit = 1 if text[at] | 32 == _I else 5 if text[at] | 32 == _V else 10
        value += digit - 2 * (digit > 1 and text[max(at - 1, start)] | 32 == _I)
    return ROMAN + value


@step
def section_ordinal(text: Chars, start: int, end: int) -> int:
    """The ordinal of a line that opens with "2.3", "Article IV" or "第2章", or else 0."""
    at = skip(text, start, min(end, start + 10), LOWER | UPPER)
    named = 3 < at - start < 10 and at + 1 < end and has(text, start, UPPER) and has(text, at, SPACE)
    if named and has(text, at + 1, DIGIT | UPPER) and word_traits(text, start, at) & DIVISION:
        at += 1
        if not has(text, at, DIGIT):
            stop = skip(text, at, end, LETTER)
            return DIVIDED if stop - at == 1 or is_roman(text, at, stop) else 0
    elif text[start] == _DAI and start + 1 < end and has(text, start + 1, DIGIT):
        return DIVIDED
    else:
        at, named = start, False
    dots, value = -1, 0
    while at < end and has(text, at, DIGIT):
        stop = skip(text, at, end, DIGIT)
        if stop - at > 3:
            return 0
        if dots < 0 or text[at] != _ZERO:  # "2.0" is a chapter
            dots, value = dots + 1, _value(text, at, stop)
        named |= at > start
        at = stop + (stop < end and text[stop] == _DOT)
    words = skip(text, at, end, SPACE | PAUSE)
    titled = named and (words == end or (words > at and not has(text, words, LOWER | DIGIT)))
    return (DIVIDED + STYLE * min(dots, 3) + value) * (titled and dots >= 0)


@step
def has_words(text: Chars, start: int, end: int) -> bool:
    while start < end and (has(text, start, DIGIT) or not has(text, start, LETTER)):
        start += 1
    return start < end


@step
def first_gap(text: Chars, start: int, end: int) -> int:
    """Where the second column starts, after two spaces or more, or `end` if there is none."""
    for at in range(start + 2, end - 1, 2):
        if text[at] == _SPACE and (text[at - 1] == _SPACE or text[at + 1] == _SPACE):
            before = skip_back(text, start + 1, at, SPACE) - 1
            if before > start and not has(text, before, STOP | PAUSE):
                return skip(text, at, end, SPACE)
    return end


@step
def is_bar(char: int) -> bool:
    return char in (_BAR, _BOX_BAR, _TAB)


@step
def cells_of(text: Chars, start: int, end: int) -> int:
    """The flags of a row. A figure is a word with digits and at most two letters, as "$(1.5)" or "12k"."""
    words = years = others = trailing = longest = 0
    at, traits = start, 0
    while at < end:
        stop, digits, letters = at, 0, 0
        while stop < end and not has(text, stop, SPACE) and not is_bar(text[stop]):
            digits, letters = digits + has(text, stop, DIGIT), letters + has(text, stop, LETTER)
            stop += 1
        following = skip(text, stop, end, SPACE)
        if stop == at and is_bar(text[at]):
            traits |= STUBLESS * (at > start and not words + years + others)
        elif digits and letters <= digits + 2 and has(text, seek(text, at, stop, LETTER), DIGIT):
            year = digits == 4 and 1900 < _value(text, at, skip(text, at, stop, DIGIT)) < 2100
            short = digits == stop - at - has(text, stop - 1, PAUSE) <= 2 and stop + 1 == following < end
            day = short and has(text, following, UPPER | DIGIT * (words > 0))  # "31 March", "March 31, 2024"
            years, others = years + year, others + (not year and not (day and trailing == 0))
            trailing = 0 if has(text, stop - 1, PAUSE) else trailing + 1
        elif letters:
            words, trailing = words + 1, 0
        elif stop == at + 1 and text[at] in _DASHES and at > start:
            others, trailing = others + bool(trailing), trailing + 1
        at, longest = max(stop, at + 1), max(longest, trailing)
    figures = years + others
    if figures and (trailing > 1 or longest > 2 or (figures > 1 and figures >= words)):
        traits |= FIGURES
    dated = years > others and (years > 1 or not others)
    return (
        traits | FIGURE * bool(figures and trailing) | YEARS * dated | STUBLESS * (figures > 0 and not words)
    )
