"""Threads of mail: text stands under the sender and date of its own message, however deeply quoted."""

import re
from collections.abc import Iterator

from submax.core.units.outline import Outline
from submax.core.units.pieces import Role
from submax.formats.writing.shapes import Survey

_FROM = "from|von|de|da|van|från|от|发件人|差出人"
_DATE = "date|sent|gesendet|datum|envoyé|enviado|fecha|data|inviato|verzonden|дата|отправлено"
_DATE += "|发送时间|日期|送信日時"
_SUBJECT = "subject|betreff|objet|asunto|oggetto|onderwerp|тема|主题|件名"
_FIELD = re.compile(
    rf"""[>\ ]*+\**+
    (?: (?P<sender>{_FROM}) | (?P<date>{_DATE})(?:\ el)? | (?P<subject>{_SUBJECT}) | [^\W\d][\w-]{{0,40}}+ )
    \ ?[:：]\**+[ \t]*+ (?P<reply>(?:re|fwd?|aw|wg):)?""",
    re.VERBOSE | re.IGNORECASE,
)
_CUE = re.compile(rf"\**+(?:{_FROM}) ?[:：]", re.IGNORECASE)
_WROTE = re.compile(r"(?:wrote|writes|a écrit|escribió|ha scritto|写道|schr(?:ieb|eef) .{1,90}) ?[:：]\Z")
_DATED, _QUOTED = re.compile(r".*[@\d]"), re.compile(r"\s*+>")
_ATTRIBUTION_START = re.compile(r"[> ]*+(?:On|Am|Le|El|Il|Op) .*\d")
_CANDIDATE, _QUOTES = re.compile(rb"[cC]"), re.compile(r"[> ]*+")
_WRITTEN = b"pdcC.k"
_LONGEST_ATTRIBUTION, _TALLEST_HEADER = 250, 200  # in characters, and in lines


def names_sender(text: str, start: int, end: int) -> bool:
    """Whether a label is the one that says who wrote a message."""
    marks = _QUOTES.match(text, start, end)
    return bool(_CUE.match(text, marks.end() if marks else start)) or _is_attribution(text, start, end)


def _is_attribution(text: str, start: int, end: int) -> bool:
    """Such as "On 3 May, Anna wrote:". With no date or address, a quotation must follow."""
    if (
        text[end - 1] not in ":："
        or end - start > _LONGEST_ATTRIBUTION
        or not _WROTE.search(text, start, end)
    ):
        return False
    return bool(_DATED.match(text, start, end) or _QUOTED.match(text, end))


def find_headers(text: str, lines: Survey) -> Iterator[range]:
    """The lines of each header and each attribution that is not quoted."""
    shapes, starts, ends, after = lines.shapes, lines.starts, lines.ends, 0
    for candidate in _CANDIDATE.finditer(shapes):
        if (line := candidate.start()) < after:
            continue
        if _CUE.match(text, starts[line]):
            first = line
            while first > after and shapes[first - 1] in _WRITTEN and _in_header(text, lines, first - 1):
                first -= 1
            after = max(_header_end(text, lines, first, len(shapes)), line)
            yield from [range(first, after)] * (after > line)
        elif _is_attribution(text, starts[line], ends[line]):
            wrapped = line > after and _ATTRIBUTION_START.match(text, starts[line - 1], ends[line - 1])
            yield range(line - bool(wrapped), after := line + 1)


def _in_header(text: str, lines: Survey, line: int) -> bool:
    return bool(lines.indents[line] or _FIELD.match(text, lines.starts[line], lines.ends[line]))


def _header_end(text: str, lines: Survey, first: int, last: int) -> int:
    """The line after the header that starts at `first`, or `first` if that lacks a sender, or all else."""
    fields: set[str] = set()
    end = first
    while end < min(last, first + _TALLEST_HEADER):
        start, stop = lines.starts[end], lines.ends[end]
        if field := _FIELD.match(text, start, stop):
            fields.update(name for name in ("sender", "date", "subject") if field[name])
        elif end == first or not (lines.indents[end] or "@" in text[start:stop]):  # or else it was folded
            break
        end += 1
    return end if "sender" in fields and len(fields) > 1 else first


def _quote_end(text: str, lines: Survey, line: int) -> int:
    marks = _QUOTES.match(text, lines.starts[line], lines.ends[line])
    return marks.end() if marks else lines.starts[line]


class Thread:
    """Adds headers and quotations to an outline, and remembers who writes at each depth of quoting."""

    def __init__(self, outline: Outline, lines: Survey) -> None:
        self._outline, self._lines = outline, lines
        self._senders: dict[int, int] = {}

    def __bool__(self) -> bool:
        return bool(self._senders)

    def add_header(self, block: range, parent: int) -> int | None:
        """Returns the label that the text below stands under, unless that is for a quotation."""
        text, lines = self._outline.text, self._lines
        fields = [
            (line, field)
            for line in block
            if (field := _FIELD.match(text, lines.starts[line], lines.ends[line]))
        ]
        if len(fields) < 2:
            label = self._outline.add(*lines.span(block.start, block.stop), Role.LABEL, parent)
            below = (line for line in range(block.stop, len(lines.shapes)) if self._has_words(line))
            depth = min(self._depth(next(below, block.start)), self._depth(block.start) + 1)
        else:
            label, depth = parent, self._depth(block.start)
            edges = [block.start, *(line for line, _ in fields[1:]), block.stop]
            for (_, field), first, last in zip(fields, edges, edges[1:], strict=False):
                needed = field["sender"] or field["date"] or (field["subject"] and not field["reply"])
                added = self._outline.add(
                    *lines.span(first, last), Role.LABEL if needed else Role.WHOLE, label, opens=False
                )
                label = added if needed else label
        self._senders = {level: sender for level, sender in self._senders.items() if level < depth} | {
            depth: label
        }
        return None if depth else label

    def add_quotation(self, block: range, parent: int) -> None:
        """Each paragraph brings its marks of quotation, and the sender that they stand for."""
        text, lines, line = self._outline.text, self._lines, block.start
        while line < block.stop:
            depth = self._depth(line)
            if (end := self._quoted_header_end(line, block.stop)) > line:
                self.add_header(range(line, end), parent)
            elif not self._has_words(line):
                end = line + 1
                self._outline.add(*lines.span(line, end), Role.SYNTAX, parent, opens=False)
            else:
                words = _quote_end(text, lines, line)
                end = next((at for at in range(line + 1, block.stop) if self._breaks(at, depth)), block.stop)
                marks_end = lines.starts[line] + len(text[lines.starts[line] : words].rstrip())
                marks = self._outline.add(
                    lines.starts[line], marks_end, Role.SYNTAX, self._senders.get(depth, parent)
                )
                self._outline.add(words, lines.ends[end - 1], Role.SENTENCE, marks)
            line = end

    def _quoted_header_end(self, line: int, last: int) -> int:
        text, lines = self._outline.text, self._lines
        if _is_attribution(text, lines.starts[line], lines.ends[line]):
            return line + 1
        wrapped = line + 1 < last and _ATTRIBUTION_START.match(text, lines.starts[line], lines.ends[line])
        if wrapped and _WROTE.search(text, lines.starts[line + 1], lines.ends[line + 1]):
            return line + 2
        return _header_end(text, lines, line, last)

    def _breaks(self, line: int, depth: int) -> bool:
        """Whether a line is no part of the quoted paragraph above it."""
        words = _quote_end(self._outline.text, self._lines, line)
        return (
            words == self._lines.ends[line]
            or self._depth(line) != depth
            or bool(_CUE.match(self._outline.text, words))
        )

    def _depth(self, line: int) -> int:
        text = self._outline.text
        return text.count(">", self._lines.starts[line], _quote_end(text, self._lines, line))

    def _has_words(self, line: int) -> bool:
        return _quote_end(self._outline.text, self._lines, line) < self._lines.ends[line]
