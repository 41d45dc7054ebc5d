"""Where a sentence ends, in any script, with no language flag."""

from submax.core.jit import Chars, step
from submax.core.text.alphabet import (
    CLINGS,
    CLOSER,
    DIGIT,
    LETTER,
    LOWER,
    NEWLINE,
    PAUSE,
    SPACE,
    SPAN,
    STOP,
    TECHNICAL,
    UNSPACED,
    UPPER,
    WIDE_STOP,
)
from submax.core.text.lexicon import ABBREVIATION, FUNCTION, OPENER, ORDINAL_CUE
from submax.core.text.reader import (
    can_cut,
    has,
    line_start,
    newlines,
    seek,
    skip,
    skip_back,
    word_traits,
)

LONGEST = 600
"""No sentence has more characters than this; one of an unspaced script counts as four."""
THAI_SENTENCE = 80
"""Thai marks both clauses and sentences with a space, so a space ends a unit of this length."""
NARROWEST, WIDEST = 20, 132
"""The widths that text is hard-wrapped at."""
BREAKS, MAY_WRAP, WRAPS = range(3)
"""A line break ends a sentence, or follows a line that is full, or is in mid-sentence by its words."""
_WIDEST_IN_PRINT = 180
_FRAGMENT = 30
"""The most characters in a word or two that a page sets on a line of their own, as it does bold ones."""

_DOT, _BANG, _COLON, _TICK, _OPEN_BRACKET, _CLOSE_BRACKET, _OPEN_PAREN, _CLOSE_PAREN = map(ord, ".!:`[]()")
_SPACE, _COMMA, _SEMICOLON, _QUOTE, _I, _V, _X = map(ord, " ,;>ivx")
_BULLETS = tuple(map(ord, "-*+•◦▪‣–●○■□·➢►✓\uf0a7\uf0b7"))
_FIRST_WIDE = 0x2E80


@step
def is_roman(text: Chars, start: int, end: int) -> bool:
    while start < end and text[start] | 32 in (_I, _V, _X):
        start += 1
    return start == end


@step
def starts_list_item(text: Chars, at: int, end: int) -> bool:
    """Whether a bullet stands at `at`, or a number such as "2.", "b.", "3)", "(c)" or "(iv)"."""
    name = at + (text[at] == _OPEN_PAREN)
    after = skip(text, name, min(end, name + 4), LETTER)
    if after + 2 >= end or not has(text, after + 1, SPACE):
        return False
    if after == name:
        return after == at and text[at] in _BULLETS
    closed, dotted = text[after] == _CLOSE_PAREN, text[after] == _DOT and name == at
    if has(text, name, DIGIT):
        return (closed or dotted) and after - name < 3 and has(text, after - 1, DIGIT)
    cites = text[name] == _V or has(text, after + 2, DIGIT)  # "v. Smith", "p. 12"
    named = (after - name == 1 and has(text, name, LOWER | UPPER)) or is_roman(text, name, after)
    return named and (closed or (dotted and has(text, name, LOWER) and not cites))


@step
def _resumes(text: Chars, at: int, end: int) -> bool:
    """Whether a line starts as no sentence does: in lower case, unless as "key:", or with punctuation."""
    if has(text, at, LOWER):
        word_end = skip(text, at, end, LETTER)
        return word_end == end or text[word_end] != _COLON
    spaced = at + 1 == end or has(text, at + 1, SPACE)
    return text[at] in (_COMMA, _SEMICOLON, _CLOSE_PAREN) or (spaced and has(text, at, STOP))


@step
def dangles(text: Chars, start: int, end: int) -> bool:
    """Whether `start:end` stops at a comma, or at a word such as "the" or "of"."""
    if not has(text, end - 1, LOWER):
        return has(text, end - 1, PAUSE) and text[end - 1] != _COLON
    return bool(word_traits(text, skip_back(text, start, end, LETTER), end) & FUNCTION)


@step
def _columns(text: Chars, start: int, end: int) -> int:
    columns = end - start
    for at in range(start, end):
        columns += text[at] >= _FIRST_WIDE
    return columns


@step
def _is_full(text: Chars, line_end: int, following: int, end: int) -> bool:
    """Whether the next word would have made a line longer than the next line is."""
    start = line_start(text, max(line_end - _WIDEST_IN_PRINT - 1, 0), line_end)
    below = seek(text, following, min(end, following + _WIDEST_IN_PRINT + 1), NEWLINE)
    width, word = _columns(text, start, line_end), seek(text, following, below, SPACE | UNSPACED) - following
    unspaced = has(text, line_end - 1, UNSPACED) or has(text, following, UNSPACED)
    narrowest = 2 * NARROWEST - 10 if unspaced else 3 * NARROWEST - 10
    return narrowest <= width <= _WIDEST_IN_PRINT and width + word + 6 >= _columns(text, following, below)


@step
def _is_fragment(text: Chars, start: int, end: int) -> bool:
    """Whether the line at `start` is a few words from the middle of a sentence."""
    line_break = seek(text, start, min(end, start + _FRAGMENT), NEWLINE)
    following = skip(text, line_break, end, SPACE)
    if following == end or newlines(text, line_break, following) != 1 or not has(text, line_break, NEWLINE):
        return False
    line_end = skip_back(text, start + 1, line_break, SPACE)
    if has(text, start, DIGIT) and seek(text, start, line_end, STOP) < line_end:  # a numbered heading
        return False
    return _resumes(text, following, end) and not (
        has(text, line_end - 1, STOP | PAUSE) or dangles(text, start, line_end)
    )


@step
def wrapping(text: Chars, start: int, line_end: int, following: int, end: int) -> int:
    """How surely the line break between `line_end` and `following` lies inside the sentence at `start`."""
    if starts_list_item(text, following, end) or text[line_end - 1] == _COLON:
        return BREAKS
    if _resumes(text, following, end):  # but not in a column of words in lower case
        listed = line_end - start < NARROWEST and has(text, following, LOWER) and not has(text, start, UPPER)
        opens_line = listed and (start == 0 or newlines(text, skip_back(text, 0, start, SPACE), start) > 0)
        return BREAKS if opens_line else WRAPS
    if line_end - start <= 4 and starts_list_item(text, start, end):  # a bullet on a line of its own
        return WRAPS
    if dangles(text, start, line_end) and (line_end - start >= NARROWEST or has(text, line_end - 1, LOWER)):
        return WRAPS
    if _is_full(text, line_end, following, end) and not _opens(text, following, end):
        return WRAPS if has(text, following, UNSPACED) or text[line_end - 1] >= _FIRST_WIDE else MAY_WRAP
    return WRAPS if _is_fragment(text, following, end) else BREAKS


@step
def _after_stop(text: Chars, stop: int, end: int) -> int:
    """The end of a full stop and all that hangs on it: quotes, brackets, footnotes such as [12]."""
    wide = has(text, stop, WIDE_STOP)
    at = stop
    while at < end and has(text, at, STOP | CLOSER | CLINGS):
        if wide and text[at] == 0x201C:  # a German closing quote, but a Chinese opening one
            break
        at += 1
    while at < end and text[at] == _OPEN_BRACKET:
        close = skip(text, at + 1, end, DIGIT)
        if close == end or text[close] != _CLOSE_BRACKET:
            break
        at = close + 1
    return at


@step
def _opens(text: Chars, word: int, end: int) -> bool:
    return bool(word_traits(text, word, skip(text, word, end, LETTER)) & OPENER)


@step
def _is_number(text: Chars, start: int, end: int) -> bool:
    while start < end and (text[start] == _DOT or has(text, start, DIGIT)):
        start += 1
    return start == end


@step
def _stops(text: Chars, start: int, stop: int, following: int, end: int) -> bool:
    """Whether the mark at `stop` ends the sentence that began at `start`, given the word at `following`."""
    if has(text, following, LOWER) and seek(text, start, stop, UPPER) < stop:
        return False  # only in lower-cased text does a sentence start in lower case
    if has(text, following, STOP | PAUSE):
        return False
    spaced_twice = following == stop + 3 and text[stop + 1] == text[stop + 2] == _SPACE
    if has(text, following, LOWER | DIGIT) and stop > start and has(text, stop - 1, SPACE):  # "et al . found"
        word = skip_back(text, start, stop - 1, LETTER)
        return not word_traits(text, word, stop - 1) & ABBREVIATION or _opens(text, following, end)
    word = skip_back(text, start, stop, LETTER)
    if text[stop] != _DOT or word == stop:
        return True
    if stop - start < 9 and (
        starts_list_item(text, start, end) if word == start else _is_number(text, start, stop)
    ):
        return False  # the number of an item or a section
    if stop - word < 4 and skip(text, word, stop, DIGIT) == stop:  # it may be an ordinal
        before = skip_back(text, start, word, SPACE)
        return (
            word > start
            and not word_traits(text, skip_back(text, start, before, LETTER), before) & ORDINAL_CUE
        )
    initial = stop - word == 1 and has(text, word, UPPER | LOWER)
    if initial or word_traits(text, word, stop) & ABBREVIATION:
        return has(text, following, UPPER) and (
            _opens(text, following, end) or (spaced_twice and not has(text, word, UPPER))
        )
    return True


@step
def _closed(text: Chars, start: int, end: int, closer: int) -> int:
    """The end of what opens at `start`, or `start` if it nests deeply or its paragraph ends first."""
    depth = 1
    for at in range(start + 1, end):
        if text[at] == closer:
            depth -= 1
        elif text[at] == text[start]:
            depth += 1
        if depth == 0:
            return at + 1
        if depth > 3 or (has(text, at, NEWLINE) and newlines(text, at, skip(text, at, end, SPACE)) > 1):
            break
    return start


@step
def _span_end(text: Chars, start: int, end: int) -> int:
    """The end of the Markdown link or inline code at `start`, or just the next character."""
    if text[start] == _TICK:
        return max(
            start + 1, _closed(text, start, seek(text, start, min(end, start + WIDEST), NEWLINE), _TICK)
        )
    target = _closed(text, start, min(end, start + LONGEST), _CLOSE_BRACKET)
    if target in (start, end) or text[target] not in (_OPEN_PAREN, _OPEN_BRACKET):
        return start + 1
    closer = _CLOSE_PAREN if text[target] == _OPEN_PAREN else _CLOSE_BRACKET
    stop = _closed(text, target, end, closer)
    return (
        stop if stop - seek(text, target, stop, SPACE) < WIDEST else target
    )  # an address, then a short title


@step
def _cut(text: Chars, start: int, limit: int, end: int) -> int:
    """Where to end a sentence that is too long: at a clause, else a word, else a grapheme."""
    word = -1
    for at in range(limit, (start + limit) // 2, -1):
        spaced = has(text, at, SPACE) and not has(text, at - 1, SPACE)
        if has(text, at - 1, PAUSE) and (spaced or (has(text, at, UNSPACED) and can_cut(text, at))):
            return at
        if spaced and word < 0:
            word = at
    if word >= 0:
        return word
    while limit < end and not has(text, limit, SPACE) and not can_cut(text, limit):
        limit += 1
    return skip_back(text, start, limit, SPACE)


@step
def sentence_end(text: Chars, start: int, end: int) -> int:
    """The end of the sentence that starts at `start`. Neither edge of `start:end` is white space."""
    at, limit, free = start, start + LONGEST, start  # from `free` on there is no link
    while True:
        at = seek(text, at, min(end, limit), STOP | NEWLINE | UNSPACED | SPAN)
        if at >= end:
            return end
        if at >= limit:
            return _cut(text, free, at, end)
        if has(text, at, SPAN):
            opening, at = at, _span_end(text, at, end)
            if at > start + 2 * LONGEST and opening > start + 1:  # a huge link is a unit of its own
                return skip_back(text, start, opening - (text[opening - 1] == _BANG), SPACE)
            if at > opening + 1:
                free, limit = at, max(limit, min(at + WIDEST, start + 2 * LONGEST))
        elif has(text, at, UNSPACED):
            thai = 0x0E00 <= text[at] < 0x0F00
            limit -= 1 if thai else 3
            at += 1
            if (
                thai
                and at - start >= THAI_SENTENCE
                and at + 1 < end
                and has(text, at, SPACE)
                and has(text, at + 1, UNSPACED)
            ):
                return at
        elif has(text, at, NEWLINE):
            line_end, at = skip_back(text, start, at, SPACE), skip(text, at, end, SPACE)
            while at + 1 < end and text[at] == _QUOTE and has(text, at + 1, SPACE | TECHNICAL):
                at = skip(text, at + 1, end, SPACE)  # a quotation has its mark on every line
            if at == end or newlines(text, line_end, at) > 1 or not wrapping(text, start, line_end, at, end):
                return line_end
        else:
            stop, at = at, _after_stop(text, at, min(end, limit + LONGEST))
            if at == end or (has(text, stop, WIDE_STOP) and not has(text, at, CLINGS)):
                return at
            if has(text, at, SPACE) and _stops(text, start, stop, skip(text, at, end, SPACE), end):
                return at
