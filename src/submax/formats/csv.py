"""CSV and TSV: whole rows under their header."""

import re
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from submax.core.units.outline import Sketch, new_blocks
from submax.core.units.pieces import Gap, Role
from submax.formats.samples import LOGGED, SAMPLE, WIDTH, Sample, first_lines, is_sentence

_DELIMITERS = "\t,;|"
_TITLE_ROWS, _SAMPLE_ROWS, _SAMPLE = 5, 16, 100_000
_LONGEST_TITLE, _OPENING = 200, 400
_COLUMN_NAMES = re.compile(r"(?=.*\S  +\S)\s*+(?:%?[A-Z][A-Z_()/%-]*+ *+){3,}+\r?\n(?=.*\S)")
_ALIGNED = re.compile(r".*\S  +\S")
_DELIMITED = re.compile(r"""[\t,;|](?:(?<=\t)|[^\s”’"]|"\S|(?<=".)"| \w+, \w+(?:, \w+)*+\r?\n)""")
_BULLET = re.compile(r"\(?(?:\d[\d.]*|[a-z]|[ivx]+)[.)]|\d+\.\d+|[-*•]")
_THOUSANDS = re.compile(r"[^\W\d] \D?\d+,\d{3}\b")
_NAME = re.compile(r'(?:[^(){}="。，]|\([^()]*\)){1,80}')


class Dialect(NamedTuple):
    delimiter: str
    header: int  # the number of rows above it, such as a title


@cache
def _quoted(delimiter: str) -> re.Pattern[str]:
    """A quote opens a field only at its start, so the inch mark in `5" disk` is text."""
    opening = rf"(?:(?<![^{delimiter}\n\ufeff])|(?<=[{delimiter}] ))"
    return re.compile(rf'{opening}"[^"]*+(?:""[^"]*+)*+"(?= *+(?:[{delimiter}\r\n]|\Z))')


@cache
def _row(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf'(?m)^(?=[^\S\n]*+\S)(?:[^"\r\n]++|{_quoted(delimiter).pattern}|"|\r(?!\n))++')


def is_table(sample: Sample) -> bool:
    opening = sample.head(_OPENING) if sample.has_lines else ""
    if _DELIMITED.search(opening) and "```" not in opening and _is_delimited(sample):
        return True
    return bool(_COLUMN_NAMES.match(opening)) and _is_aligned(sample)


def _is_delimited(sample: Sample) -> bool:
    head = sample.head(8 * SAMPLE)
    dialect = find_dialect(head)
    if not dialect or LOGGED.match(header := first_lines(head)[dialect.header]):
        return False
    for at, line in sample.after_blank_lines(sample.start + head.find(header)):
        stray = line.count(dialect.delimiter) < header.count(dialect.delimiter) or line[0] in "{[`"
        footer = sample.end - at < WIDTH and not is_sentence(line)
        if stray and not footer and sample.text.count('"', sample.start, at) % 2 == 0:
            return False
    return True


def _is_aligned(sample: Sample) -> bool:
    """Whether all is columns padded with spaces, as `ps` and `kubectl` print them."""
    return all(map(_ALIGNED.match, sample.first_lines + sample.last_lines)) and not sample.is_interrupted


def find_dialect(text: str) -> Dialect | None:
    """The delimiter that gives a header and its first rows one width, if any does."""
    for delimiter in _DELIMITERS:
        if text.count(delimiter, 0, 4 * _TITLE_ROWS * _LONGEST_TITLE) < 2:
            continue
        found = islice(_row(delimiter).finditer(text, 0, _SAMPLE), _SAMPLE_ROWS)
        rows = [_fields(row[0], delimiter) for row in found]
        for header, names in enumerate(rows[:_TITLE_ROWS]):
            if _heads(names, rows[header + 1 :]):
                return Dialect(delimiter, header)
            if sum(map(len, names)) > _LONGEST_TITLE:
                break
    return None


def _fields(row: str, delimiter: str) -> list[str]:
    return (_quoted(delimiter).sub("quoted", row) if '"' in row else row).split(delimiter)


def _heads(names: list[str], rows: list[list[str]]) -> bool:
    named = [name for name in names if name.strip()]
    if len(named) < 2 or 2 * len(named) <= len(names) or not all(map(_NAME.fullmatch, named)):
        return False
    if not names[0].strip() and not names[-1].strip():  # a Markdown table
        return False
    if _BULLET.fullmatch(names[0].strip()):  # a list with a tab after each number
        return False
    spaced = any(name[0] == " " for name in named) and any(len(name.split()) > 3 for name in named)
    if spaced or _THOUSANDS.search(",".join(named)):  # a sentence
        return False
    alike = sum(len(row) == len(names) for row in rows)
    return alike >= max(0.8 * len(rows), 2 if len(names) > 2 else 3)


def sketch_csv(text: str, dialect: Dialect | None) -> Sketch:
    """With no `dialect`, the first row is the header."""
    delimiter, header = dialect or Dialect(max(_DELIMITERS, key=text[: text.find("\n")].count), 0)
    spans = np.array([row.span() for row in _row(delimiter).finditer(text)])
    spans[header, 0] = spans[0, 0]
    blocks = new_blocks(spans[header:, 0], spans[header:, 1], Gap.ROWS)
    if len(blocks) > 1:
        blocks["role"][0], blocks["parent"][1:] = Role.LABEL.value, 0
    return Sketch(blocks)
