"""What kind of data or code a text is, from a bounded sample. In doubt it is none, and so is prose."""

import re
from itertools import islice

from submax.formats.csv import find_table, may_be_table
from submax.formats.diff import looks_like_diff
from submax.formats.json import opens_record
from submax.formats.languages import recognise_code, starts_as_code
from submax.formats.log import has_file_headings
from submax.formats.samples import LINES, SAMPLE, WIDTH, first_lines, is_sentence, last_lines
from submax.options import Kind

_OPENING = 400
_LOG = re.compile(
    r"""
      .{0,48}?\d\d:\d\d:\d\d                                               # a time,
      (?![\d.,]*+(?:\ [AP]M)?[])]?[ -]*+(?:[A-Z][a-z]++\ ?\d*){1,3}:\ )    # but not of a speaker's turn
      (?![\d.,]*\ -->)                                                     # or of a subtitle
    | .{0,48}?\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|ERR!|FATAL|CRITICAL|SEVERE|PASSED|FAILED)\b
    | \[\ *\d+\.\d+\] | \[?(?:debug|info|warn|warning|error)[]:] | (?:ts|time|level)= | ={5,}\ .*\ =
    | [^\s:]*[./]\w+[:-]\d+[:-] | \S*/\S+\.\w+:                            # the matches of a search
    | Traceback\ \( | Caused\ by: | Exception\ in | During\ handling | The\ above\ exception
    | [\w.$]+(?:Error|Exception)(?::|$)
    | \s+(?:at\ \S+.*[\d)]$|File\ ".*",\ line\ \d)
    """,
    re.VERBOSE,
)
_AFTER_BLANK = re.compile(rf"\n\r?\n(\S.{{0,{WIDTH}}})")
_LISTING = re.compile(r"[-dl][-rwxsStT]{9}|[\w.~-]*+/[\w.@+/-]+$|[│ ]*[├└]──")
_COLUMN_NAMES = re.compile(r"(?=.*\S  +\S)\s*+(?:%?[A-Z][A-Z_()/%-]*+ *+){3,}+\r?\n(?=.*\S)")
_ALIGNED = re.compile(r".*\S  +\S")
_LINE_KINDS: tuple[tuple[Kind, re.Pattern[str]], ...] = (("log", _LOG), ("lines", _LISTING))
# What one of the first lines of a log or a listing has. Most prose is turned away for the lack of it.
_CLUE = re.compile(r"(?:\s*+.*+\n){0,2}?\s*+[^:/\[=─\n]{0,64}+[:/\[=─]|.{0,48}?[A-Z]{4}|[-dt]")


def recognise(text: str, start: int, end: int) -> Kind | None:
    """Any kind but JSON, which only parsing can tell."""
    if text.find("\n", start, min(end - 1, start + SAMPLE)) < 0:
        return None
    if opens_record(text, start, end):  # JSON that is malformed or cut off, but laid out in lines
        return None if _ends_in_prose(text, start, end) else "lines"
    if looks_like_diff(text, start, end):
        return "diff"
    opening = text[start : min(end, start + _OPENING)]
    if may_be_table(opening) and _is_table(text, start, end):
        return "csv"
    if _COLUMN_NAMES.match(opening) and _is_aligned(text, start, end):
        return "csv"
    if starts_as_code(text, start, end) and (language := recognise_code(text, start, end)):
        return None if _ends_in_prose(text, start, end) else language
    return _recognise_lines(text, start, end) if _CLUE.match(text, start, min(end, start + SAMPLE)) else None


def _is_table(text: str, start: int, end: int) -> bool:
    sample = text[start : min(end, start + 8 * SAMPLE)]
    table = find_table(sample)
    if not table or _LOG.match(first_lines(sample)[table.header]) or "```" in sample[:_OPENING]:
        return False
    header = first_lines(sample)[table.header]
    for at, line in _after_blank_lines(text, start + sample.find(header), end):
        stray = line.count(table.delimiter) < header.count(table.delimiter) or line[0] in "{[`"
        footer = end - at < WIDTH and not is_sentence(line)
        if stray and not footer and text.count('"', start, at) % 2 == 0:
            return False
    return True


def _is_aligned(text: str, start: int, end: int) -> bool:
    """Whether all is columns padded with spaces, as `ps` and `kubectl` print them."""
    lines = first_lines(text[start : min(end, start + SAMPLE)]) + last_lines(text, start, end)
    return all(map(_ALIGNED.match, lines)) and not _interrupted(text, start, end)


def _recognise_lines(text: str, start: int, end: int) -> Kind | None:
    head = text[start : min(end, start + SAMPLE)]
    if has_file_headings(head):
        return "log"
    top = first_lines(head, 3)
    for kind, pattern in _LINE_KINDS:
        if any(map(pattern.match, top)) and _mostly(pattern, first_lines(head), 2):
            mixed = _is_paragraph(head.lstrip().split("\n", 2)[:2]) or _interrupted(text, start, end)
            return kind if not mixed and _mostly(pattern, last_lines(text, start, end), 0) else None
    return None


def _interrupted(text: str, start: int, end: int) -> bool:
    following = (line for _, line in _after_blank_lines(text, start, end) if not _LOG.match(line))
    return _ends_in_prose(text, start, end) or any(is_sentence(line) or line[0] in "{`" for line in following)


def _mostly(pattern: re.Pattern[str], lines: list[str], least: int) -> bool:
    """An indented line may go on from the one above, so it counts only if it matches."""
    matches = [bool(pattern.match(line)) for line in lines]
    others = sum(not match and not line[0].isspace() for match, line in zip(matches, lines, strict=True))
    return sum(matches) >= max(least, others)


def _after_blank_lines(text: str, start: int, end: int) -> list[tuple[int, str]]:
    """The first few lines that follow a blank one, where a prompt would go on to something else."""
    return [(line.start(1), line[1]) for line in islice(_AFTER_BLANK.finditer(text, start, end), LINES)]


def _ends_in_prose(text: str, start: int, end: int) -> bool:
    return _is_paragraph(text[max(start, end - SAMPLE) : end].rstrip().rsplit("\n", 2)[:-3:-1])


def _is_paragraph(edge: list[str]) -> bool:
    """Whether a first or last line is a sentence that a blank line sets apart. Then the text is mixed."""
    line, *beside = edge
    return bool(beside) and not beside[0].strip() and is_sentence(line) and not _LOG.match(line[:WIDTH])
