"""Logs and search output: whole lines, with stack traces kept together and repeats told from rarities."""

import re
from collections.abc import Iterator

import numpy as np

from submax.core.jit import Bools, Chars, Ints, kernel, step
from submax.core.text.alphabet import DIGIT, LETTER, LOWER, SPACE, UPPER
from submax.core.text.hashing import SEED, Hash, HashTable, empty_table, mix, number
from submax.core.text.reader import has
from submax.core.units.outline import Sketch, new_blocks
from submax.core.units.pieces import Gap, Pieces, Role
from submax.formats.lines import LONGEST_LINE, Lines, loosen, read_lines
from submax.formats.nesting import keyword, keywords
from submax.formats.samples import LOGGED, SAMPLE, Sample, first_lines
from submax.formats.statuses import MESSAGE

LONGEST_TRACE = 20_000
"""A longer entry falls apart into its lines."""
FEW = 3
"""A template with no more entries than this is not a repeat."""
RARE, TROUBLE, SEVERE = 2.0, 2.0, 1.0
"""Boosts: for a template that occurs once, for a word such as "failed", and for one such as "FATAL"."""

_TROUBLE = re.compile(
    r"err(?:no|\b)|fail|warn|denied|refus|time[d ]*out|abort|crash|killed|\boom|unable|cannot|could not"
    r'|invalid|unexpected|no space|(?:" |status\W{1,3}| /\S*+ )5\d\d\b'
)
_SEVERE = re.compile(r"error|exception|fatal|panic|crit|severe|emerg|traceback|segfault|corrupt|of memory")
_TRACE = re.compile(
    r"""\n(?: Caused\ by\b | stack\ backtrace: | note:\ run\ with | created\ by\ .*\n\t | \S+\(.*\)\r?\n\t/
            | (?:During\ handling|The\ above\ exception).*\s+Traceback | goroutine\ \d+\ \[ )""",
    re.VERBOSE,
)
_TRACEBACK = re.compile(r"Traceback \(most recent call last\):\r?\n(?:[ \t].*+\n)++")
_HEADLINE = re.compile(r"Traceback \(|[\w.$]*(?:Error|Exception|Throwable)\b")
_FILE_HEADING = re.compile(r"\s*+\S*[./]\w+\r?\n\d+[:-](?!\d)")
# What one of the first lines of a log has. Most prose is turned away for the lack of it.
_CLUE = re.compile(r"(?:\s*+.*+\n){0,2}?\s*+[^:/\[=─\n]{0,64}+[:/\[=─]|.{0,48}?[A-Z]{4}|[-dt]")
_MESSAGES = re.compile(
    rf"""^(?: (?![^\s:.]*+\.[^\s:]*+(?<=[a-z]):\S|\d++:\d{{4}}-)   # no match of a search
        (?:{MESSAGE}) .*+ (?:\n|\Z)
        (?: (?: \s++(?:at\ \S|\.\.\.\ \d) | [ ]++File\ ".*+(?:\n\ {{4}}.*+)*+ | Traceback\ \( | Caused\ by:
              | [\w.$]+(?:Error|Exception)\b ) .*+ (?:\n|\Z) )*+ )++""",
    re.VERBOSE | re.MULTILINE,
)
_TABLE_RULE = re.compile(r"-[+|]-|─[┼┬]─")
_NUMBERED = re.compile(r"\d+[:-]")
_IN_TOKEN = tuple(map(ord, "._-/@"))
_QUOTE, _SLASH = map(ord, '"/')
_STATUS = keywords("status")
_DATE_WIDTH, _LEAST_MESSAGES = 32, 6


def is_log(sample: Sample) -> bool:
    if not (
        sample.has_lines and _CLUE.match(sample.text, sample.start, min(sample.end, sample.start + SAMPLE))
    ):
        return False
    if not any(map(LOGGED.match, first_lines(sample.head(), 3))):
        return False
    return (
        _mostly_logged(sample.first_lines, 2) and not sample.is_mixed and _mostly_logged(sample.last_lines, 0)
    )


def _mostly_logged(lines: list[str], least: int) -> bool:
    """An indented line may go on from the one above, so it counts only if it matches."""
    matches = [bool(LOGGED.match(line)) for line in lines]
    others = sum(not match and not line[0].isspace() for match, line in zip(matches, lines, strict=True))
    return sum(matches) >= max(least, others)


def message_spans(text: str) -> Iterator[tuple[int, int]]:
    """The runs of messages, with their stack traces. A row or two with a time and ERROR make no run."""
    if _TABLE_RULE.search(text, 0, SAMPLE):
        return
    for run in _MESSAGES.finditer(text):
        if run[0].count("\n") >= _LEAST_MESSAGES:
            yield run.span()


def is_matches(sample: Sample) -> bool:
    return _has_file_headings(sample.text, sample.start, sample.end)


def sketch_log(text: str, chars: Chars) -> Sketch:
    if _has_file_headings(text, 0, len(text)):
        return _sketch_matches(text, chars)
    lines = read_lines(text, chars)
    firsts = (~_continuations(text, lines)).nonzero()[0]
    blocks = new_blocks(lines.starts[firsts], lines.ends[np.append(firsts[1:], 0) - 1], Gap.LINES)
    traces = np.diff(firsts, append=len(lines.starts)) > 1
    loosen(blocks, Gap.PROSE, np.where(traces, LONGEST_TRACE, LONGEST_LINE))
    return Sketch(tell_repeats(text, chars, blocks))


def _has_file_headings(text: str, start: int, end: int) -> bool:
    return bool(_FILE_HEADING.match(text, start, min(end, start + LONGEST_LINE)))


def _sketch_matches(text: str, chars: Chars) -> Sketch:
    """Search output in which a file's name stands above its numbered lines."""
    lines = read_lines(text, chars)
    blocks = new_blocks(lines.starts, lines.ends, Gap.LINES)
    under = np.array(
        [bool(_NUMBERED.match(text, at)) or text.startswith("--", at) for at in lines.starts.tolist()]
    )
    names = ~under & np.append(under[1:], False)
    blocks["role"][names] = Role.LABEL.value
    blocks["parent"] = np.where(under, np.maximum.accumulate(np.where(names, np.arange(len(names)), -1)), -1)
    return Sketch(loosen(blocks, Gap.PROSE))


def _continuations(text: str, lines: Lines) -> Bools:
    """Which lines belong to the entry above them."""
    indented = lines.indents > lines.indents.min()
    joins = np.append(indented, False)
    for found in _TRACE.finditer(text):
        first, last = lines.starts.searchsorted(np.array(found.span(), np.int32))
        joins[first:last] = True
    joins[
        lines.starts.searchsorted(np.array([found.end() for found in _TRACEBACK.finditer(text)], np.int32))
    ] = True
    headlines = (~joins[:-3] & ~joins[1:-2] & indented[2:]).nonzero()[
        0
    ] + 1  # below the line that logged them
    joins[headlines] = [bool(_HEADLINE.match(text, at)) for at in lines.starts[headlines].tolist()]
    joins[0] = joins[-1] = False
    firsts = (~joins).nonzero()[0]
    sizes = lines.ends[firsts[1:] - 1] - lines.starts[firsts[:-1]]
    kept_together: Bools = joins[:-1] & np.repeat(sizes <= LONGEST_TRACE, np.diff(firsts))
    return kept_together


def tell_repeats(text: str, chars: Chars, blocks: Pieces) -> Pieces:
    """The first and last entries of a template speak for the rest, and the first is boosted if it is rare."""
    templates, (firsts, lasts) = np.empty(len(blocks), np.int32), np.empty((2, len(blocks)), np.int32)
    _number_templates(chars, blocks, empty_table(len(blocks)), templates, firsts, lasts)
    counts, whole = np.bincount(templates), blocks["role"] == Role.WHOLE.value
    firsts, lasts = firsts[: len(counts)], lasts[: len(counts)]
    blocks["template"], blocks["repeat"] = (templates + 1) * whole, (counts[templates] > FEW) & whole
    blocks["repeat"][firsts] = blocks["repeat"][lasts] = False
    spans = zip(blocks["start"][firsts].tolist(), blocks["end"][firsts].tolist(), strict=True)
    blocks["boost"][firsts] = RARE / np.sqrt(counts) + [_alarm(text[a:b].lower()) for a, b in spans]
    return blocks


def _alarm(entry: str) -> float:
    return SEVERE + TROUBLE if _SEVERE.search(entry) else TROUBLE if _TROUBLE.search(entry) else 0.0


@step
def _is_status(text: Chars, previous: int, at: int) -> bool:
    """An HTTP status follows a quoted request, a path or its own name."""
    named = keyword(text, previous) in _STATUS
    after_path = text[previous] == _SLASH and has(text, at - 1, SPACE)
    return bool(named or after_path or text[at - 2] == _QUOTE)


@step
def _template(text: Chars, start: int, end: int) -> Hash:
    """A hash of an entry's words, without those that have a digit and the names of days and months."""
    template, at, previous = SEED, start, start
    while at < end:
        first, word, varies = at, SEED, False
        while at < end and (has(text, at, LETTER) or text[at] in _IN_TOKEN):
            word, varies, at = mix(word, Hash(text[at])), varies | has(text, at, DIGIT), at + 1
        if at - first == 3 and first - start < _DATE_WIDTH and has(text, first, UPPER):
            varies |= has(text, first + 1, LOWER)
        elif at - first == 3 and first - start > 1 and _is_status(text, previous, first):
            varies = False
        if at > first:
            template, previous = template if varies else mix(template, word), first
        at += 1
    return template


@kernel
def _number_templates(
    text: Chars, blocks: Pieces, table: HashTable, templates: Ints, firsts: Ints, lasts: Ints
) -> None:
    for block in range(len(blocks)):
        known = table.size[0]
        template = number(table, _template(text, blocks[block].start, blocks[block].end))
        if template == known:
            firsts[template] = block
        templates[block], lasts[template] = template, block
