"""Rows with named columns, kept in a temporary file until they are scanned."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tagger.tables.budget import Budget
from tagger.tables.sampling import batch_of, blanks, table_of_batches
from tagger.tables.table import Table


def append_batch(path: Path, batch: pa.RecordBatch) -> None:
    """Each batch is a stream of its own, because a later one may have more columns."""
    batch = pa.RecordBatch.from_arrays(list(map(_without_nul, batch.columns)), names=batch.schema.names)
    with path.open("ab") as file, pa.ipc.new_stream(file, batch.schema) as stream:
        stream.write_batch(batch)


def _without_nul(cells: pa.StringArray) -> pa.StringArray:
    """PostgreSQL cannot store it."""
    return pc.replace_substring(cells, "\0", "") if b"\0" in bytes(cells.buffers()[2] or b"") else cells


def spooled_table(name: str, headers: Sequence[str | None], rows: int, path: Path, budget: Budget) -> Table:
    def batches() -> Iterator[pa.RecordBatch]:
        with pa.OSFile(str(path)) as file:
            while file.tell() < file.size():
                budget.seconds_left()
                for batch in pa.ipc.open_stream(file):
                    found = dict(zip(batch.schema.names, batch.columns, strict=True))
                    blank = blanks(len(batch))
                    yield batch_of([found.get(str(place), blank) for place in range(len(headers))])

    return table_of_batches(name, headers, rows, batches)


class Spool:
    def __init__(self, budget: Budget) -> None:
        self.rows = 0
        self.places: dict[str | None, int] = {}
        self._budget = budget
        self._path = budget.scratch_file()

    def add(self, columns: Mapping[str | None, pa.StringArray]) -> None:
        names = [str(self.places.setdefault(header, len(self.places))) for header in columns]
        self._budget.check_columns(len(self.places))
        if columns:
            batch = pa.RecordBatch.from_arrays(list(columns.values()), names=names)
            append_batch(self._path, batch)
            self.rows += len(batch)

    def table(self, name: str) -> Table:
        return spooled_table(name, list(self.places), self.rows, self._path, self._budget)
