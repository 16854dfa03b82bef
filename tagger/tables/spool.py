"""Rows with named columns, kept in a temporary file until they are scanned."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import to_arrow, to_numpy
from tagger.tables.budget import Budget
from tagger.tables.sampling import Stretch, blanks, cells_at, table_of_stretches
from tagger.tables.table import Table


class Sparse(NamedTuple):
    """The few cells of a column that are filled, and the rising numbers of their rows."""

    rows: np.ndarray
    cells: pa.StringArray


Column: TypeAlias = pa.StringArray | Sparse
_NO_ROWS = np.zeros(0, np.int32)


def append_rows(path: Path, count: int, columns: Mapping[int, Column], budget: Budget) -> None:
    """Writes these rows of the columns at these places. Each column is one record, so a missing one costs nothing."""
    sparse = [column if isinstance(column, Sparse) else Sparse(_NO_ROWS, column) for column in columns.values()]
    rows, cells = [column.rows for column in sparse], [column.cells for column in sparse]
    batch = pa.record_batch(
        {
            "place": to_arrow(np.array(list(columns), np.int32)),
            "rows": _lists(rows, to_arrow(np.concatenate([_NO_ROWS, *rows]).astype(np.int32))),
            "cells": _lists(cells, _without_nul(pa.concat_arrays([blanks(0), *cells]))),
        },
        metadata={"count": str(count)},
    )
    budget.unpack(batch.nbytes)
    with path.open("ab") as file, pa.ipc.new_stream(file, batch.schema) as stream:
        stream.write_batch(batch)


def _lists(parts: Sequence[np.ndarray | pa.Array], joined: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(to_arrow(np.cumsum([0, *map(len, parts)], dtype=np.int32)), joined)


def _without_nul(cells: pa.StringArray) -> pa.StringArray:
    """PostgreSQL cannot store it."""
    return pc.replace_substring(cells, "\0", "") if b"\0" in bytes(cells.buffers()[2] or b"") else cells


def spooled(path: Path, budget: Budget, start: int = 0, end: int | None = None) -> Iterator[Stretch]:
    with pa.OSFile(str(path)) as file:
        file.seek(start)
        while file.tell() < (file.size() if end is None else end):
            for batch in pa.ipc.open_stream(file):
                count = int(batch.schema.metadata[b"count"])
                records = {place: record for record, place in enumerate(batch.column("place").to_pylist())}
                yield Stretch(count, partial(_cells, batch.column("rows"), batch.column("cells"), records, count))
            budget.seconds_left()


def _cells(
    numbers: pa.ListArray, texts: pa.ListArray, records: dict[int, int], count: int, place: int, rows: np.ndarray
) -> pa.StringArray:
    cells = texts[records[place]].values if place in records else ()
    if len(cells) == count:
        return cells_at(cells, rows)
    if not len(cells):
        return blanks(len(rows))
    filled = to_numpy(numbers[records[place]].values)
    found = filled.searchsorted(rows).clip(max=len(filled) - 1)
    return pa.concat_arrays([cells, blanks(1)]).take(to_arrow(np.where(filled[found] == rows, found, len(cells))))


class Spool:
    def __init__(self, budget: Budget) -> None:
        self.rows = 0
        self.places: dict[str | None, int] = {}
        self._budget = budget
        self._path = budget.scratch_file()

    def add(self, count: int, columns: Mapping[str | None, Column]) -> None:
        placed = {self.places.setdefault(header, len(self.places)): column for header, column in columns.items()}
        self._budget.check_columns(len(self.places))
        self.rows += count
        append_rows(self._path, count, placed, self._budget)

    def stretches(self) -> Iterator[Stretch]:
        return spooled(self._path, self._budget)

    def table(self, name: str) -> Table:
        """A column with no name, which holds shapes, comes last."""
        headers = sorted(self.places, key=lambda header: header is None)
        places = [self.places[header] for header in headers]
        return table_of_stretches(name, headers, self.rows, lambda: (each.select(places) for each in self.stretches()))
