"""Parquet. The input's columns are copied as Arrow arrays, so their types stay as they were."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from submax.batch.rows import Columns, Outcome, Row, ends_as_output
from submax.batch.tables import Survey
from submax.errors import InputError, needs_extra

with needs_extra("parquet"):
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

_SPAN = pa.struct([(name, pa.int64()) for name in ("document", "start", "end")])
_TYPES = (pa.string(), pa.int64(), pa.int64(), pa.list_(_SPAN), pa.list_(pa.string()), pa.string())
_BATCH_BYTES = 8 * 2**20
_BATCH_ROWS = 2048


@dataclass(frozen=True)
class Parquet:
    path: Path
    columns: Columns

    @staticmethod
    def is_output(path: Path) -> bool:
        try:
            return ends_as_output(pq.read_schema(path).names)
        except pa.ArrowException:
            return False

    def survey(self) -> Survey:
        with self._open() as file:
            return Survey(file.metadata.num_rows, file.schema_arrow.names)

    def rows(self) -> Iterator[Row]:
        context, query, _ = self.columns
        numbers = count(1)
        for batch in self._batches(list(dict.fromkeys(self.columns.read))):
            for record in batch.to_pylist():
                yield Row(next(numbers), record[context], record.get(query))

    def write(self, outcomes: Iterator[Outcome], target: Path) -> None:
        added = pa.schema(zip(self.columns.added, _TYPES, strict=True))
        with self._open() as file:
            schema = pa.schema([*file.schema_arrow, *added], file.schema_arrow.metadata)
        with pq.ParquetWriter(target, schema) as writer:
            for batch in self._batches(None):
                cells = [json.loads(outcome.cells) for outcome in islice(outcomes, len(batch))]
                arrays = [*batch.columns, *pa.RecordBatch.from_pylist(cells, added).columns]
                writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))

    def _batches(self, names: list[str] | None) -> Iterator[pa.RecordBatch]:
        """A row group may be larger than memory, so it is read a few megabytes at a time."""
        with self._open() as file:
            for index in range(file.num_row_groups):
                group = file.metadata.row_group(index)
                rows = min(_BATCH_BYTES * group.num_rows // (group.total_byte_size + 1) + 1, _BATCH_ROWS)
                yield from file.iter_batches(rows, [index], names, use_threads=False)

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(self.path, buffer_size=2**20, pre_buffer=False) as file:
                yield file
        except pa.ArrowException as error:
            raise InputError(f"{self.path} is not a whole Parquet file: check how it was saved") from error
