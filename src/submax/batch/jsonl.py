"""JSON Lines. A line is copied as it was written, so that no number is rounded and no key is moved."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from submax import InputError
from submax.batch.rows import Columns, Outcome, Row
from submax.batch.tables import Survey


@dataclass(frozen=True)
class JsonLines:
    path: Path
    columns: Columns

    def survey(self) -> Survey:
        rows, names, fault = 0, dict[str, None](), ""
        for number, line in self._lines():
            rows += 1
            if isinstance(record := _parse(line), str):
                fault = fault or f"line {number} is {record}"
            else:
                names |= dict.fromkeys(record)
            if rows == 1 and line in ("[", "{"):  # an indented file, some of whose lines may yet parse
                break
        if fault and not names:
            raise InputError(f"{self.path} is not JSON Lines, as {fault}")
        return Survey(rows, list(names))

    def rows(self) -> Iterator[Row]:
        context, query, _ = self.columns
        for number, line in self._lines():
            if isinstance(record := _parse(line), str):
                legible = line.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
                yield Row(number, legible, None, record)
            else:
                yield Row(number, record.get(context), None if query is None else record.get(query))

    def write(self, outcomes: Iterator[Outcome], target: Path) -> None:
        # A lone surrogate can only be inside a string, where its backslash form is its JSON escape.
        with target.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            for (_, line), outcome in zip(self._lines(), outcomes, strict=True):
                if outcome.error and (isinstance(record := _parse(line), str) or not record):
                    file.write(f"{outcome.cells}\n")
                else:
                    file.write(f"{line[:-1]}, {outcome.cells[1:]}\n")

    def _lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number. Files that were joined have a BOM at each join."""
        with self.path.open("rb") as start:
            encoding = json.detect_encoding(start.read(4))
        try:
            with self.path.open(encoding=encoding, errors="surrogateescape") as file:
                for number, line in enumerate(file, 1):
                    if line := line.strip("\ufeff \t\n"):
                        yield number, line
        except UnicodeDecodeError as error:
            raise InputError(f"{self.path} is not text: save it as JSON Lines in UTF-8") from error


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
