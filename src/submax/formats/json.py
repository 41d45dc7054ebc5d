"""JSON and JSON Lines. Each value carries its comma, so that any choice of values parses."""

import json
import re
from typing import NamedTuple

import numpy as np

from submax.core.jit import Bools, Chars, kernel, step
from submax.core.text.alphabet import BINDS, CLINGS, LETTER, PAUSE, SPACE, STOP, code_points
from submax.core.text.reader import has
from submax.core.units.outline import Sketch
from submax.core.units.pieces import PIECE, Gap, Pieces, Role
from submax.errors import InputError

DEEPEST = 256
"""The most levels of nesting."""
LONGEST_SKELETON, MOST_FIELDS = 2_000, 64
"""A record that is opened for a long value still keeps its other fields, if they are as few as this."""


class Grain(NamedTuple):
    """The most characters that stay one unit."""

    record: int  # a top-level value, or an item of an array
    member: int
    string: int  # a longer one is prose
    run: int  # of an array's numbers and other short scalars, which would each cost less than a marker


COARSE, FINE = Grain(8_000, 1_000, 400, 60), Grain(0, 0, 40, 0)
_SHORT = 40
_STRETCH = 300
"""Escapes hide the places where a string can be cut, so a stretch of them this long is cut beforehand."""

_OPENING = re.compile(
    r'\ufeff?[ \t\r\n]*(?:\{\s*["}]|\[\s*[-\d"\[\]{tfnNI]|"[^\n]{400,}+\s*+\Z)'
)  # or one long string
_RECORD = re.compile(r'[\ufeff\s\[]{0,40}\{\s*"[^"\n]*" ?:')
_NEXT_LINE = re.compile(r"[ \t\r]*(?:\n[ \t\r\n]*|\Z)")
_CHECKER = json.JSONDecoder(object_pairs_hook=len, parse_int=len)  # builds as little as it can

_SENTENCE, _WHOLE, _LABEL, _SYNTAX = (role.value for role in list(Role)[:4])
_RECORDS, _ITEMS, _MEMBERS, _STRING = (g.value for g in (Gap.RECORDS, Gap.ITEMS, Gap.MEMBERS, Gap.STRING))
_QUOTE, _BACKSLASH, _COMMA, _SPACE, _BOM, _U = map(ord, '"\\, \ufeffu')
_OPEN_ARRAY, _CLOSE_ARRAY, _OPEN_OBJECT, _CLOSE_OBJECT = map(ord, "[]{}")
_LINE_FEED, _N = map(ord, "\nn")
_MUTE_LETTER, _JOINER = 0xFE0F, 0x200C  # both cling to the character before them


def looks_like_json(text: str, start: int, end: int) -> bool:
    return bool(_OPENING.match(text, start, end))


def opens_record(text: str, start: int, end: int) -> bool:
    return bool(_RECORD.match(text, start, end))


def sketch_json(text: str, chars: Chars) -> Sketch | None:
    """The values of `text`, unless it is malformed. Escapes are undone in `chars`, where words are read."""
    if not parses(text):
        return None
    most = max(len(text) // 2, _SHORT)
    grain = COARSE._replace(record=min(COARSE.record, most), member=min(COARSE.member, most))
    return _sketch(text, chars, grain, _RECORDS)


def open_record(text: str, chars: Chars, gap: int) -> Sketch:
    """One unit of `sketch_json`, taken apart into its smallest values."""
    return _sketch(text, chars, FINE, gap)


def is_value(pieces: Pieces) -> Bools:
    """Which pieces are, or open, a JSON value."""
    values: Bools = (pieces["gap"] >= _RECORDS) & (pieces["gap"] <= _MEMBERS) & (pieces["role"] != _SYNTAX)
    return values


def parses(text: str) -> bool:
    """Whether `text` is JSON values, each starting on a new line."""
    at = len(text) - len(text.removeprefix("\ufeff").lstrip(" \t\r\n"))
    try:
        while separator := _NEXT_LINE.match(text, _CHECKER.raw_decode(text, at)[1]):
            if (at := separator.end()) == len(text):
                return True
    except RecursionError:
        if text.count("[") + text.count("{") <= text.count("]") + text.count("}"):
            raise _too_deep() from None
    except ValueError:
        pass
    return False


def _too_deep() -> InputError:
    return InputError(
        f"JSON is nested past the limit of {DEEPEST} levels: flatten it, or set the kind to prose"
    )


def _sketch(text: str, chars: Chars, grain: Grain, gap: int) -> Sketch:
    blocks = np.zeros(len(text) + 1, PIECE)  # untouched memory costs nothing
    count = _scan(code_points(text), chars, grain, gap, blocks)
    if count < 0:
        raise _too_deep()
    blocks = blocks[:count]
    needed = blocks["role"] == _SYNTAX
    if grain is not FINE:
        needed |= _skeletons(blocks)
    tied = needed.nonzero()[0].astype(np.int32)
    return Sketch(blocks, np.stack((blocks["parent"][tied], tied), axis=1))


def _skeletons(blocks: Pieces) -> Bools:
    """The fields that are shown with any part of their record, as an id is with a sentence of its text."""
    parents = np.maximum(blocks["parent"], 0)
    fields = (blocks["gap"] == _MEMBERS) & (blocks["role"] != _SYNTAX)
    sizes = np.bincount(parents, fields * (blocks["end"] - blocks["start"]), len(blocks))
    listed = (blocks["gap"] == _ITEMS) | (blocks["gap"] == _RECORDS) & (np.sum(blocks["parent"] < 0) > 1)
    compact = (sizes <= LONGEST_SKELETON) & (np.bincount(parents, fields, len(blocks)) <= MOST_FIELDS)
    skeletons: Bools = fields & (listed & compact)[parents]
    return skeletons


@step
def _put(blocks: Pieces, count: int, start: int, end: int, parent: int, role: int, gap: int) -> int:
    block = blocks[count]
    block.start, block.end, block.parent, block.role, block.gap = start, end, parent, role, gap
    block.opens, block.extra_items = role != _SYNTAX, 0
    return count + 1


@step
def _skip_blank(source: Chars, at: int) -> int:
    while at < len(source) and source[at] <= _SPACE:
        at += 1
    return at


@step
def _with_comma(source: Chars, end: int) -> int:
    following = _skip_blank(source, end)
    return following + 1 if following < len(source) and source[following] == _COMMA else end


@step
def _unescape(source: Chars, chars: Chars, at: int) -> int:
    """Write an escape as its character, padded with what neither words nor cuts see. Returns its end."""
    char, end = source[at + 1], at + 2
    if char == _U:
        char, end = 0, at + 6
        for digit in source[at + 2 : end]:
            char = 16 * char + (digit & 15) + 9 * (digit > 64)
    elif char > _BACKSLASH:  # b, f, n, r or t
        char = _LINE_FEED if char == _N else _SPACE
    chars[at] = _JOINER if 0xDC00 <= char < 0xE000 else char  # the second half of a pair
    padding = _SPACE if has(chars, at, SPACE) else _MUTE_LETTER if has(chars, at, LETTER) else _JOINER
    for cell in range(at + 1, end):
        chars[cell] = padding
    return end


@step
def _string_end(source: Chars, chars: Chars, at: int) -> int:
    at += 1
    while source[at] != _QUOTE:
        at = _unescape(source, chars, at) if source[at] == _BACKSLASH else at + 1
    return at + 1


@step
def _put_prose(source: Chars, chars: Chars, blocks: Pieces, count: int, end: int) -> int:
    """Add the inside of the string that the last block opens, up to its closing quote at `end`."""
    opener = count - 1
    start = stretch = previous = blocks[opener].end
    for at in range(start, end):
        if has(chars, at, SPACE):
            stretch = at + 1
        elif source[at] == _BACKSLASH and not has(chars, at, CLINGS) and not has(chars, previous, BINDS):
            longest = _STRETCH if has(chars, previous, STOP | PAUSE) else 3 * _STRETCH
            if at - stretch > longest:
                count = _put(blocks, count, start, at, opener, _SENTENCE, _STRING)
                start = stretch = at
        if chars[at] != _MUTE_LETTER and chars[at] != _JOINER:
            previous = at
    return _put(blocks, count, start, end, opener, _SENTENCE, _STRING)


@step
def _put_scalar(source: Chars, chars: Chars, longest: int, blocks: Pieces, count: int, at: int) -> int:
    """Finish the last block, whose value at `at` is no container."""
    block, end = blocks[count - 1], at
    if source[at] == _QUOTE:
        end = _string_end(source, chars, at)
        if end - at > longest and _skip_blank(chars, at + 1) < end - 1:
            opener = count - 1
            count = _put_prose(source, chars, blocks, count, end - 1)
            return _put(blocks, count, end - 1, _with_comma(source, end), opener, _SYNTAX, _STRING)
    else:
        while (
            end < len(source) and source[end] > _SPACE and source[end] != _COMMA and not _closes(source, end)
        ):
            end += 1
    block.role, block.end = _WHOLE, _with_comma(source, end)
    return count


@step
def _joins_run(blocks: Pieces, scalar: int, longest: int) -> bool:
    """Put a short item of an array into the unit of the one before it, if that has room."""
    item, run = blocks[scalar], blocks[max(scalar - 1, 0)]
    if (
        item.gap != _ITEMS
        or item.parent != run.parent
        or run.role != _WHOLE
        or item.end - run.start > longest
    ):
        return False
    if item.end - item.start > longest // 4:
        return False
    run.end, run.extra_items = item.end, run.extra_items + 1
    return True


@step
def _closes(source: Chars, at: int) -> bool:
    return bool(source[at] == _CLOSE_ARRAY or source[at] == _CLOSE_OBJECT)


@kernel
def _scan(source: Chars, chars: Chars, grain: Grain, outer: int, blocks: Pieces) -> int:
    """List every value of valid JSON, and fold a container that proves small back into one unit.

    Returns the number of blocks, or -1 if the nesting is too deep.
    """
    count, opener, depth, prose = 0, -1, 0, -1
    at = _skip_blank(source, 0)
    while at < len(source):
        gap = outer if opener < 0 else _MEMBERS if source[blocks[opener].end - 1] == _OPEN_OBJECT else _ITEMS
        if _closes(source, at):
            block, end = blocks[opener], _with_comma(source, at + 1)
            longest = grain.member if block.gap == _MEMBERS else grain.record
            if prose < opener and (at - block.start <= longest or count == opener + 1):
                block.role, block.end, count = _WHOLE, end, opener + 1
            else:
                count = _put(blocks, count, at, end, opener, _SYNTAX, gap)
            opener, depth = block.parent, depth - 1
        else:
            value = _skip_blank(source, at + 1) if source[at] == _BOM else at
            if gap == _MEMBERS:
                value = _skip_blank(source, _skip_blank(source, _string_end(source, chars, at)) + 1)
            count = _put(blocks, count, at, value + 1, opener, _LABEL, gap)
            if source[value] == _OPEN_OBJECT or source[value] == _OPEN_ARRAY:
                opener, depth = count - 1, depth + 1
            else:
                count = _put_scalar(source, chars, grain.string, blocks, count, value)
                prose = count - 1 if blocks[count - 1].role == _SYNTAX else prose
                count -= _joins_run(blocks, count - 1, grain.run)
        if depth > DEEPEST:
            return -1
        at = _skip_blank(source, blocks[count - 1].end)
    return count
