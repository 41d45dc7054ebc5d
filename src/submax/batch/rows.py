"""The row function, which is the same on one core, on many and on a cluster."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from submax import Compressor, InputError, ModelError, Result
from submax.options import Kind, Rule

SUFFIXES = ("", "_tokens", "_original_tokens", "_spans", "_warnings", "_error")


class Columns(NamedTuple):
    context: str
    query: str | None
    output: str

    @property
    def read(self) -> list[str]:
        return [name for name in (self.context, self.query) if name is not None]

    @property
    def added(self) -> list[str]:
        return [self.output + suffix for suffix in SUFFIXES]


def ends_as_output(names: list[str]) -> bool:
    """Whether these columns end in those that a run adds, under any --output-column."""
    last = names[-len(SUFFIXES) :]
    return bool(last) and last == Columns("", None, last[0]).added


class Record(Protocol):
    """A row as it travels to a worker, which may be before it is parsed."""

    def characters(self) -> int:
        """Roughly how much work it is."""

    def read(self, columns: Columns) -> "Row": ...


class Row(NamedTuple):
    number: int
    """From 1. In JSON Lines, the number of the line."""
    context: Any
    query: object
    fault: str = ""
    """Why the row could not be read. `context` is then its raw text."""

    def characters(self) -> int:
        items = self.context if isinstance(self.context, list) else [self.context]
        texts = (item.get("text") if isinstance(item, dict) else item for item in items)
        return sum(len(text) for text in texts if isinstance(text, str))

    def read(self, columns: Columns) -> "Row":
        return self


class Outcome(NamedTuple):
    number: int
    error: str
    """One line, or nothing for a good row."""
    cells: str
    """The added columns, as a JSON object."""


@dataclass(frozen=True)
class Job:
    """All that a row's outcome depends on, besides the row."""

    compressor: Compressor
    columns: Columns
    ratio: float | None
    budget: int | None
    keep: list[Rule]
    kind: Kind | None

    def __call__(self, record: Record) -> Outcome:
        row = record.read(self.columns)
        try:
            result = self._compress(row)
        except (ModelError, MemoryError):  # not the row's fault, so the run stops and can resume
            raise
        except Exception as problem:
            error = " ".join((str(problem) if isinstance(problem, InputError) else repr(problem)).split())
            return self._outcome(row, self._original(row.context), None, None, None, [], error=error)
        spans = [span._asdict() for span in result.spans]
        return self._outcome(row, result.text, result.tokens, result.original_tokens, spans, result.warnings)

    def _compress(self, row: Row) -> Result:
        if row.fault:
            raise InputError(row.fault)
        if row.context is None:
            raise InputError(f"the column {self.columns.context!r} has no value: give it a text")
        if not isinstance(row.query, str | list | None):
            raise InputError(f"the column {self.columns.query!r} holds {row.query!r:.40}: give texts or null")
        return self.compressor.compress(
            row.context,
            row.query,
            ratio=self.ratio,
            budget=self.budget,
            keep=self.keep,
            kind=self.kind,
        )

    def _outcome(self, row: Row, *values: object, error: str = "") -> Outcome:
        cells = dict(zip(self.columns.added, (*values, error or None), strict=True))
        return Outcome(row.number, error, json.dumps(cells, ensure_ascii=False))

    def _original(self, context: Any) -> str | None:
        """The uncompressed text of a bad row, if it has one."""
        with suppress(InputError):
            return context if isinstance(context, str) else self.compressor.compress(context, ratio=1).text
        return None
