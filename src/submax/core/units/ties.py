"""What a piece needs besides its parent: its page, its answer, or the sentence with its subject."""

from submax.core.jit import Chars, IntRows, Ints, step
from submax.core.text.alphabet import DIGIT, UPPER
from submax.core.text.reader import newlines, seek, skip
from submax.core.units.pieces import Gap, Pieces, Role

SHORT_ANSWER = 60
"""Characters. An answer as short as "Yes." goes on in its next sentence, and needs its question."""
QUESTION_MARKS = tuple(map(ord, "?？؟"))
_SAME_OPENING, _NEAR = 20, 6  # in characters, and in pieces
_PAGE, _EMPHASIS = tuple(b"[Page "), tuple(b"*_")
_SENTENCE, _WHOLE, _SYNTAX = Role.SENTENCE.value, Role.WHOLE.value, Role.SYNTAX.value
_PROSE = Gap.PROSE.value


@step
def is_page(text: Chars, start: int, end: int) -> bool:
    """Whether `start:end` is a mark such as "[Page 3]"."""
    at = start
    for char in _PAGE:
        at += at < end and text[at] == char
    return at - start == len(_PAGE) and skip(text, at, end, DIGIT) == end - 1


@step
def last_mark(text: Chars, start: int, end: int) -> int:
    """The last character of `start:end`, but for the marks that close bold or italic text."""
    while end - 1 > start and text[end - 1] in _EMPHASIS:
        end -= 1
    return int(text[end - 1])


@step
def _asks(text: Chars, pieces: Pieces, piece: int) -> bool:
    mark = last_mark(text, pieces[piece].start, pieces[piece].end)
    return mark in QUESTION_MARKS and pieces[piece].gap == _PROSE


@step
def _tie(ties: IntRows, count: int, piece: int, needed: int) -> int:
    ties[count, 0], ties[count, 1] = piece, needed
    return count + 1


@step
def _tie_answer(text: Chars, pieces: Pieces, question: int, last: int, ties: IntRows, count: int) -> int:
    """Tie a question that ends its line to the start of what follows, past any speaker or page."""
    answer = question + 1
    while answer < min(last, question + 3) and pieces[answer].role > _WHOLE:
        answer += 1
    if answer == last or pieces[answer].role > _WHOLE or _asks(text, pieces, answer):
        return count
    count = _tie(ties, count, question, answer)
    if pieces[answer].end - pieces[answer].start < SHORT_ANSWER:
        count = _tie(ties, count, answer, question)
    if pieces[answer].end - pieces[answer].start < SHORT_ANSWER // 2 and answer + 1 < last:
        goes_on = not pieces[answer + 1].opens and not _asks(text, pieces, answer + 1)
        count = _tie(ties, count, answer, answer + 1) if goes_on else count
    return count


@step
def _open_alike(text: Chars, pieces: Pieces, a: int, b: int) -> bool:
    same, size = 0, min(pieces[a].end - pieces[a].start, pieces[b].end - pieces[b].start, _SAME_OPENING)
    while same < size and text[pieces[a].start + same] == text[pieces[b].start + same]:
        same += 1
    return same == _SAME_OPENING


@step
def _lacks_subject(text: Chars, pieces: Pieces, at: int, first: int, last: int) -> bool:
    """Whether only the sentence before tells one such as "The most you may take is 2 mg" from its twin."""
    piece, twin = pieces[at], False
    if at == first or piece.opens or piece.role != _SENTENCE or piece.gap != _PROSE:
        return False
    for other in range(max(at - _NEAR, first), min(at + _NEAR + 1, last)):
        twin |= other != at and _open_alike(text, pieces, at, other)
    if not twin or _open_alike(text, pieces, at, at - 1):
        return False
    return bool(seek(text, piece.start + 1, piece.end, UPPER) == piece.end)


@step
def imply_ties(text: Chars, pieces: Pieces, documents: Ints, ties: IntRows, count: int) -> int:
    """Add to the `count` rows of `ties`, which has room for five more a piece. Returns their new number."""
    for document in range(len(documents) - 1):
        page, first, last = -1, documents[document], documents[document + 1]
        for at in range(first, last):
            piece = pieces[at]
            if piece.role == _SYNTAX and is_page(text, piece.start, piece.end):
                page = at
            elif piece.parent < page:
                count = _tie(ties, count, at, page)
            if _lacks_subject(text, pieces, at, first, last):
                count = _tie(ties, count, at, at - 1)
            if at + 1 < last and _asks(text, pieces, at) and newlines(text, piece.end, pieces[at + 1].start):
                count = _tie_answer(text, pieces, at, last, ties, count)
    return count
