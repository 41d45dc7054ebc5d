"""JSON Lines. A line is copied as it was written, so that no number is rounded and no key is moved."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from submax import InputError
from submax.batch.rows import Columns, Outcome, Record, Row, ends_as_output
from submax.batch.tables import Survey


class _Line(NamedTuple):
    """A row that its worker parses, so that the one process which reads the file has little to do."""

    number: int
    text: str

    def characters(self) -> int:
        return len(self.text)

    def read(self, columns: Columns) -> Row:
        if isinstance(record := _parse(self.text), str):
            legible = self.text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
            return Row(self.number, legible, None, record)
        query = None if columns.query is None else record.get(columns.query)
        return Row(self.number, record.get(columns.context), query)


@dataclass(frozen=True)
class JsonLines:
    path: Path
    columns: Columns

    @staticmethod
    def is_output(path: Path) -> bool:
        try:
            records = (_parse(line) for _, line in _lines(path))
            return all(isinstance(record, dict) and ends_as_output(list(record)) for record in records)
        except InputError:
            return False

    def survey(self) -> Survey:
        """Once the columns to read are found, only a line that may have an added column is parsed."""
        rows, names, fault = 0, dict[str, None](), ""
        needed = set(self.columns.read)
        clashes = {json.dumps(self.columns.output, ensure_ascii=escaped)[:-1] for escaped in (True, False)}
        for number, line in _lines(self.path):
            rows += 1
            if needed <= names.keys() and not any(clash in line for clash in clashes):
                continue
            if isinstance(record := _parse(line), str):
                fault = fault or f"line {number} is {record}"
            else:
                names |= dict.fromkeys(record)
            if rows == 1 and line in ("[", "{"):  # an indented file, some of whose lines may yet parse
                break
        if fault and not names:
            raise InputError(f"{self.path} is not JSON Lines, as {fault}")
        return Survey(rows, list(names))

    def rows(self) -> Iterator[Record]:
        return _lines(self.path)

    def write(self, outcomes: Iterator[Outcome], target: Path) -> None:
        # A lone surrogate can only be inside a string, where its backslash form is its JSON escape.
        with target.open("w", 2**20, "utf-8", errors="backslashreplace", newline="\n") as file:
            for (_, line), outcome in zip(_lines(self.path), outcomes, strict=True):
                if outcome.error and (isinstance(record := _parse(line), str) or not record):
                    file.write(f"{outcome.cells}\n")
                else:
                    file.write(f"{line[:-1]}, {outcome.cells[1:]}\n")


def _lines(path: Path) -> Iterator[_Line]:
    """Each line that is not blank, with its number. Files that were joined have a BOM at each join."""
    with path.open("rb") as start:
        encoding = json.detect_encoding(start.read(4))
    try:
        with path.open(buffering=2**20, encoding=encoding, errors="surrogateescape") as file:
            for number, line in enumerate(file, 1):
                if line := line.strip("\ufeff \t\n"):
                    yield _Line(number, line)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not text: save it as JSON Lines in UTF-8") from error


def _parse(line: str) -> dict[str, Any] | str:
    """A line's object, or what is wrong with the line."""
    try:
        record = json.loads(line.encode())
    except UnicodeError:
        return "not UTF-8: save the file as UTF-8"
    except (ValueError, RecursionError) as error:
        reason = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        return f"not valid JSON ({reason}): write one object on each line"
    return record if isinstance(record, dict) else "not a JSON object: write one object on each line"
