"""The output of a test, build or lint run: its verdict and its failures come before all that went well.

No tool's layout is parsed. Passes, progress and warnings are told line by line. They divide the rest into
stretches, and a stretch that has a failure is the account of that failure.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from submax.core.jit import Chars
from submax.core.text.alphabet import code_points
from submax.core.units.outline import Sketch, new_blocks
from submax.core.units.pieces import Gap, Pin, Role
from submax.formats.lines import loosen, nest_by_depth, read_lines
from submax.formats.log import FEW, tell_repeats
from submax.formats.samples import Sample, first_lines, is_sentence
from submax.formats.statuses import Status, read_line

OTHER, SOURCE, TITLE, PLACE, LOGGED, FAILURE, TALLY, WARNING, PASS, STEP, HEADING = Status

_VERDICT_RANK, _FAILURE_RANK, _DETAIL_RANK, _PLACE_RANK, _ROUTINE_RANK = 3.5, 2.0, 1.5, 0.1, -1.0
"""Boosts. They also set the order in which what is pinned is taken, if not all of it fits."""
_EXPLAINED, _REPEATED = 0.2, 0.4
"""What a failure's rank gains if it has details, and loses if it repeats others."""
_ROUTINE = (PASS, STEP)
_ALONE = (TITLE, WARNING, HEADING, *_ROUTINE)
_LONGEST_UNIT = 4
"""The most lines of a failure's details that are one unit."""
_LAST_TALLIES = 10
"""Earlier tallies with no failure are those of single suites, and are routine."""
_NEAR = 10
"""What was logged within this many lines of a failure belongs to it."""

_HAS_FAILED = re.compile(
    r"(?i)(?<![\d.])[1-9]\d*+ (?:tests? )?(?:fail|error)|(?:fail\w*|errors):? +[1-9]|FAIL(?:ED|URE)?$"
)
_NOTE = re.compile(r"(?:\S+: )?(?:= )?(?:note|help)\b|\.\.\.|--> ")
_PARTICULAR = re.compile(r"(?<!\S)\S*?[/.:]\w\S*+|\d++")
_LOCATION = re.compile(r"\w\.[a-zA-Z]\w{0,5}(?:[:(]|\"?,? line )\d")
_TOOLS_OWN = re.compile(r"::\S+ (?:PASS|FAIL)|^--- (?:PASS|FAIL)|\.\.\. ok$|^Compiling \S+ v\d|^\[ *\d+%\] B")
_DIAGNOSIS = re.compile(
    r"(?:\S+\.\w+[:(]\d[\d:,)]*+|\d+:\d+) +(?:- )?(?:fatal|error|warning|[A-Z]+\d{3})"
    r"|--> \S+:\d|\^\S*+ \w++ \("
)
_TALLY_ANYWHERE = re.compile(r"\n[\Wℹ]{0,8}+(?:\d++ (?:passing|passed|failing|failed)\b|pass \d)")
_END, _LEAST_LINES, _OPENING_LINES = 1_200, 4, 8
_SIGNS, _LEAST_SIGNS = b"0123456789:=()[]_/", 0.04
_CLUES = (b"\n ", b"PASS", b"FAIL", b" passed", b". ok\n", b"\nok ", b": error", b": warning")


@dataclass(slots=True)
class _Line:
    status: Status
    indent: int
    text: str
    start: int
    end: int
    apart: bool  # whether a blank line is above it
    goes_on: bool = False  # whether it belongs to the warning or the pass above it


class _Unit(NamedTuple):
    """The lines `first:last`. The first has the status of them all."""

    first: int
    last: int
    status: Status


def is_run(sample: Sample) -> bool:
    """Results with a verdict below them, or lines that only a test runner or a compiler prints."""
    if not (sample.has_lines and _ends_like_output(sample)):
        return False
    edges = (*sample.first_lines[:1], *sample.last_lines[-_LEAST_LINES:])
    if all(read_line(line)[0] is LOGGED for line in edges):  # a plain log
        return False
    tail = [read_line(line) for line in sample.last_lines]
    if not (any(status is TALLY for status, _, _ in tail) or _lacks_only_verdict(sample, tail)):
        return False
    head = sample.once(_read_head)
    reports = sum(status >= FAILURE and status is not TALLY for status, _, _ in head + tail)
    unknown = (text for status, indent, text in head if status is OTHER and not indent)
    sentences = sum(is_sentence(text) and text.count(" ") > 3 for text in unknown)
    is_markdown = any(text.startswith(("```", "## ")) for _, _, text in head + tail)
    return reports > 0 and sentences <= max(reports, 3) and not is_markdown


def _lacks_only_verdict(sample: Sample, tail: list[tuple[Status, int, str]]) -> bool:
    """Compilers print no verdict, a run may be cut off, and some runners list the failures after it."""
    opening = [read_line(line) for line in first_lines(sample.head(), _OPENING_LINES)]
    if not any(status >= FAILURE for status, _, _ in tail + opening):
        return False
    lines = sample.once(_read_head) + tail
    own = sum(
        bool(_DIAGNOSIS.match(text) or (status and _TOOLS_OWN.search(text))) for status, _, text in lines
    )
    if own >= max(3, len(lines) // 10):
        return True
    passes = sum(status is PASS for status, _, _ in lines)
    return passes >= 3 and bool(_TALLY_ANYWHERE.search(sample.text, sample.start, sample.end))


def _read_head(sample: Sample) -> list[tuple[Status, int, str]]:
    return [read_line(line) for line in sample.first_lines]


def _ends_like_output(sample: Sample) -> bool:
    """A quick look, which turns most prose away."""
    end = sample.text[max(sample.start, sample.end - _END) : sample.end].encode("ascii", "ignore")
    if end.count(b"\n") < _LEAST_LINES:
        return False
    signs = len(end) - len(end.translate(None, _SIGNS))
    return signs >= _LEAST_SIGNS * len(end) or any(clue in end for clue in _CLUES)


def sketch_run(text: str, chars: Chars) -> Sketch:
    lines = _read(text, chars)
    units = list(_units(lines))
    blocks = new_blocks(
        [lines[u.first].start for u in units], [lines[u.last - 1].end for u in units], Gap.LINES
    )
    statuses = np.array([unit.status for unit in units], np.uint8)
    blocks["parent"] = _parents(lines, units)
    blocks["role"][statuses == HEADING] = Role.LABEL.value
    ranks, routine = np.array(_ranks(lines, units)), np.isin(statuses, _ROUTINE)
    if (others := ~routine & (ranks == 0) & (statuses != HEADING)).any():
        blocks[others] = tell_repeats(text, chars, blocks[others])  # the rare comes first, as in a log
    blocks["repeat"][routine & (ranks == 0)], blocks["boost"][routine] = True, _ROUTINE_RANK
    blocks["pin"][ranks > 0], blocks["boost"][ranks > 0] = Pin.ALWAYS.value, ranks[ranks > 0]
    return Sketch(loosen(blocks, Gap.PROSE))


def routine_spans(text: str) -> Iterator[tuple[int, int]]:
    """The passes, the progress and the warnings, with their headings."""
    lines = _read(text, code_points(text))
    for is_routine, group in groupby(lines, lambda line: line.status >= WARNING):
        if is_routine:
            run = list(group)
            yield run[0].start, run[-1].end


def _read(text: str, chars: Chars) -> list[_Line]:
    """The lines that are not blank, each with the status that it has among its neighbours."""
    starts, ends, _ = read_lines(text, chars)
    breaks = starts[1:] - ends[:-1] - (chars[ends[:-1]] == ord("\r"))
    read = cache(read_line)  # many lines of a run are equal
    places = zip(starts.tolist(), ends.tolist(), [False, *(breaks > 1).tolist()], strict=True)
    lines = [_Line(*read(text[start:end]), start, end, apart) for start, end, apart in places]
    _settle_tallies(lines)
    _settle_messages(lines)
    _join_continuations(lines)
    _find_headings(lines)
    return lines


def _settle_tallies(lines: list[_Line]) -> None:
    for line in [line for line in lines if line.status is TALLY][:-_LAST_TALLIES]:
        line.status = FAILURE if _HAS_FAILED.search(line.text) else PASS


def _settle_messages(lines: list[_Line]) -> None:
    for at, line in enumerate(lines):
        if line.status is LOGGED:
            near = lines[max(at - _NEAR, 0) : at + _NEAR]
            line.status = OTHER if FAILURE in [n.status for n in near] else STEP


def _join_continuations(lines: list[_Line]) -> None:
    """A warning takes the code and the notes below it, and a pass takes what is indented below it."""
    opener = None
    for at, line in enumerate(lines):
        if opener and not line.apart and line.status <= PLACE and line.status is not TITLE:
            above_caret = at + 1 < len(lines) and lines[at + 1].text.startswith("^")
            quotes = line.status is SOURCE or above_caret or _NOTE.match(line.text)
            if line.indent > opener.indent or (opener.status is WARNING and quotes):
                line.status, line.goes_on = opener.status, True
                continue
        opener = line if line.status in (WARNING, PASS) else None
        if line.status is WARNING and line.text.startswith("^"):  # it is written below its code
            for above, below in pairwise(lines[max(at - 2, 0) : at + 1]):
                if above.status is OTHER and not below.apart:
                    above.status, below.goes_on = WARNING, True


def _find_headings(lines: list[_Line]) -> None:
    for below, line in pairwise(reversed(lines)):
        if below.status >= WARNING and line.status is OTHER and not below.apart:
            introduces = below.status is WARNING and line.text.endswith(":")
            if introduces or (below.indent > line.indent and below.status is not STEP):
                line.status = HEADING


def _units(lines: list[_Line]) -> Iterator[_Unit]:
    """A warning or a pass is one unit with what it took. Other lines go together, a few at a time."""
    first = 0
    for at, line in enumerate(lines[1:], 1):
        opener = lines[first]
        plain = line.status <= SOURCE and opener.status not in _ALONE
        if not (line.goes_on or (plain and not line.apart and at - first < _LONGEST_UNIT)):
            yield _Unit(first, at, opener.status)
            first = at
    yield _Unit(first, len(lines), lines[first].status)


def _parents(lines: list[_Line], units: list[_Unit]) -> list[int]:
    """A unit brings the one above it that is less indented, such as its file's name, or else its title."""
    firsts = [lines[unit.first] for unit in units]
    depths = [-1 if line.status is TITLE or line.text[:3] == "___" else line.indent for line in firsts]
    return nest_by_depth(depths, [line.status not in (WARNING, SOURCE) for line in firsts])


def _ranks(lines: list[_Line], units: list[_Unit]) -> list[float]:
    """How early each unit is pinned. 0 for those that are not."""
    ranks: list[float] = []
    for is_routine, group in groupby(units, lambda unit: unit.status >= WARNING):
        stretch = list(group)
        ranks += [0.0] * len(stretch) if is_routine else _ranks_in_stretch(lines, stretch)
    seen: Counter[str] = Counter()
    for at, unit in enumerate(units):
        if unit.status is FAILURE:  # one that says more, or something new, comes first
            seen[wording := _PARTICULAR.sub("", lines[unit.first].text)] += 1
            ranks[at] += _EXPLAINED * (unit.last - unit.first > 1) - _REPEATED * (seen[wording] > FEW)
    if units[-1].status is not FAILURE:  # with no tally, the last word is the verdict
        has_tally = any(unit.status is TALLY for unit in units)
        ranks[-1] = max(ranks[-1], _DETAIL_RANK if has_tally else _VERDICT_RANK)
    return ranks


def _ranks_in_stretch(lines: list[_Line], units: list[_Unit]) -> list[float]:
    """Details rank by how near they are to a failure. The first location after one counts as next to it."""
    failures = [at for at, unit in enumerate(units) if unit.status is FAILURE]
    ranks, seeks_location = [], False
    for at, unit in enumerate(units):
        following = bisect_left(failures, at)
        distance = min(
            (abs(at - near) for near in failures[max(following - 1, 0) : following + 1]), default=-1
        )
        seeks_location |= distance == 0
        if seeks_location and any(_LOCATION.search(line.text) for line in lines[unit.first : unit.last]):
            distance, seeks_location = min(distance, 1), False
        if unit.status is TALLY or distance == 0:
            ranks.append(_FAILURE_RANK if distance == 0 else _VERDICT_RANK)
        else:
            ranks.append(_DETAIL_RANK / distance if distance > 0 else _PLACE_RANK * (unit.status is PLACE))
    return ranks
