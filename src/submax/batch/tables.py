"""What a format of file must offer, and the checks that come before any work."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from submax import InputError
from submax.batch.rows import Columns, Outcome, Record

_FORMATS = {".jsonl": "JSON Lines", ".ndjson": "JSON Lines", ".json": "JSON Lines", ".parquet": "Parquet"}


class Survey(NamedTuple):
    rows: int
    names: list[str]
    """The rows' columns. Those that the run reads or adds are among them if any row has them."""


class Table(Protocol):
    """An input file. It pickles, and each method streams through it."""

    def __init__(self, path: Path, columns: Columns) -> None: ...

    @staticmethod
    def is_output(path: Path) -> bool:
        """Whether each row of a file ends in the columns that a run adds."""

    def survey(self) -> Survey: ...

    def rows(self) -> Iterator[Record]: ...

    def write(self, outcomes: Iterator[Outcome], target: Path) -> None:
        """Copy the file to `target`, with each row's outcome in the added columns."""


def open_table(source: Path, target: Path, columns: Columns) -> Table:
    _check_paths(source, target)
    return table_class(source)(source.resolve(), columns)


def table_class(path: Path) -> type[Table]:
    if _FORMATS[path.suffix.lower()] == "Parquet":
        from submax.batch.parquet import Parquet

        return Parquet
    from submax.batch.jsonl import JsonLines

    return JsonLines


def _check_paths(source: Path, target: Path) -> None:
    if not source.is_file():
        raise InputError(f"{source} is not a file: check the path")
    if (form := _FORMATS.get(source.suffix.lower())) is None:
        raise InputError(f"cannot tell the format of {source}: give a .jsonl or a .parquet file")
    if _FORMATS.get(target.suffix.lower()) != form:
        raise InputError(f"the output is {form}, as the input is: end its name with {source.suffix}")
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {target.parent}: create it first")
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not a file: give the output another name")
    if target.exists() and target.samefile(source):
        raise InputError(f"{target} is the input: give the output another name")


def check_columns(source: Path, survey: Survey, columns: Columns) -> None:
    if not survey.rows and not survey.names:
        return
    for name, advice in (
        (columns.context, "name the right one with --context-column"),
        (columns.query, "name the right one with --query-column, or pass --no-query"),
    ):
        if name is not None and name not in survey.names:
            names = ", ".join(map(repr, survey.names[:20])) or "none"
            raise InputError(f"{source} has no column {name!r} (it has {names}): {advice}")
    for name in columns.added:
        if name in survey.names:
            raise InputError(f"{source} already has a column {name!r}: pass another --output-column")
