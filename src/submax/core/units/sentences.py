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

_DOT, _BANG, _COLON, _TICK, _OPEN_BRACKET, _CLOSE_BRACKET, _OPEN_PAREN, _CLOSE_PAREN = map(ord, ".!:`[]()")
_BULLETS = tuple(map(ord, "-*+•◦▪‣–"))


@step
def starts_list_item(text: Chars, at: int, end: int) -> bool:
    name = at + (at < end and text[at] == _OPEN_PAREN)
    if name + 2 < end and text[name + 1] == _CLOSE_PAREN and has(text, name, LOWER | DIGIT):
        return has(text, name + 2, SPACE)  # "(a) " or "a) "
    after = skip(text, at, end, DIGIT)
    if after + 1 >= end or not has(text, after + 1, SPACE):
        return False
    if after == at:
        return text[at] in _BULLETS
    return after - at < 3 and (text[after] == _DOT or text[after] == _CLOSE_PAREN)


@step
def _wraps(text: Chars, line_end: int, following: int, end: int) -> bool:
    """Whether the line break between `line_end` and `following` only wraps a sentence."""
    if newlines(text, line_end, following) > 1 or starts_list_item(text, following, end):
        return False
    width = line_end - line_start(text, max(line_end - WIDEST - 1, 0), line_end)
    if not NARROWEST <= width <= WIDEST or text[line_end - 1] == _COLON:
        return False
    if has(text, following, LOWER) or has(text, line_end - 1, PAUSE):
        return True
    if word_traits(text, skip_back(text, line_end - width, line_end, LETTER), line_end) & FUNCTION and has(
        text, line_end - 1, LOWER
    ):
        return True  # a line that stops at "the" or "of"
    # Otherwise the line must be full: the next word would have made it longer than the next line is.
    limit = min(end, following + WIDEST + 1)
    next_word, next_line = seek(text, following, limit, SPACE), seek(text, following, limit, NEWLINE)
    return width >= 3 * NARROWEST - 10 and width + next_word + 6 >= next_line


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
def _stops(text: Chars, start: int, stop: int, following: int, end: int) -> bool:
    """Whether the mark at `stop` ends the sentence that began at `start`, given the word at `following`."""
    if has(text, following, LOWER) and seek(text, start, stop, UPPER) < stop:
        return False  # only in lower-cased text does a sentence start in lower case
    if has(text, following, STOP | PAUSE):
        return False
    if has(text, following, LOWER | DIGIT) and stop > start and has(text, stop - 1, SPACE):  # "et al . found"
        word = skip_back(text, start, stop - 1, LETTER)
        return not word_traits(text, word, stop - 1) & ABBREVIATION or _opens(text, following, end)
    word = skip_back(text, start, stop, LETTER)
    if text[stop] != _DOT or word == stop:
        return True
    if stop - word < 4 and skip(text, word, stop, DIGIT) == stop:  # the number of a list item, or an ordinal
        before = skip_back(text, start, word, SPACE)
        return (
            word > start
            and not word_traits(text, skip_back(text, start, before, LETTER), before) & ORDINAL_CUE
        )
    initial = stop - word == 1 and has(text, word, UPPER | LOWER)
    if initial or word_traits(text, word, stop) & ABBREVIATION:
        return has(text, following, UPPER) and _opens(text, following, end)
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
            if not _wraps(text, line_end, at, end):
                return line_end
        else:
            stop, at = at, _after_stop(text, at, min(end, limit + LONGEST))
            if at == end or (has(text, stop, WIDE_STOP) and not has(text, at, CLINGS)):
                return at
            if has(text, at, SPACE) and _stops(text, start, stop, skip(text, at, end, SPACE), end):
                return at
