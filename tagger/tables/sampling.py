"""Which rows stand for a table."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tagger.primitives.arrays import literal, to_arrow
from tagger.tables.table import Table

SCAN_ROWS, SCAN_CELLS = 100_000, 4_000_000


def sample_size(columns: int) -> int:
    return max(250, min(1000, 100_000 // max(columns, 1)))


def spread(count: int, size: int) -> np.ndarray:
    """One row from each of `size` equal stretches, at uneven steps so that a cycle in the data is not followed."""
    if count <= size:
        return np.arange(count)
    starts = np.arange(size + 1) * count // size
    return starts[:-1] + (np.arange(size) * 0.6180339887 % 1 * np.diff(starts)).astype(int)


def sample_of(batch: pa.RecordBatch) -> pa.RecordBatch:
    size = sample_size(batch.num_columns)
    return batch if len(batch) <= size else batch.take(to_arrow(spread(len(batch), size)))


def batch_of(columns: Sequence[pa.Array]) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(list(columns), names=[str(place) for place in range(len(columns))])


def blanks(count: int) -> pa.StringArray:
    return pa.repeat(literal(""), count)


class Stretch(NamedTuple):
    """Consecutive rows, whose cells are made only when they are asked for."""

    rows: int
    # The cells of the column at a position, in the rows with these rising numbers.
    cells: Callable[[int, np.ndarray], pa.StringArray]

    def select(self, positions: Sequence[int]) -> "Stretch":
        return Stretch(self.rows, lambda position, rows: self.cells(positions[position], rows))


def cells_at(column: pa.StringArray, rows: np.ndarray) -> pa.StringArray:
    return column if len(rows) == len(column) else column.take(to_arrow(rows))


def table_of_stretches(
    name: str, headers: Sequence[str | None], rows: int, stretches: Callable[[], Iterator[Stretch]]
) -> Table:
    """For formats that name their columns and hold nothing but rows."""
    chosen = spread(rows, sample_size(len(headers)))
    parts = [batch_of([blanks(0)] * len(headers))]
    for stretch in stretches():
        if len(here := chosen[(chosen >= 0) & (chosen < stretch.rows)]):
            parts.append(batch_of([stretch.cells(position, here) for position in range(len(headers))]))
        chosen = chosen - stretch.rows

    def scan(positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
        size = max(1, min(SCAN_ROWS, SCAN_CELLS // max(len(positions), 1)))
        for stretch in stretches():
            for start in range(0, stretch.rows, size):
                some = np.arange(start, min(start + size, stretch.rows))
                columns = [stretch.cells(position, some) for position in positions]
                yield batch_of(columns) if columns else batch_of([pa.nulls(len(some))]).select([])

    names = tuple((header and header.strip()) or None for header in headers)
    return Table(name, names, tuple(range(len(headers))), tuple(pa.concat_batches(parts).columns), scan)
