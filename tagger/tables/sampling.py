"""Which rows stand for a table."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from tagger.tables.table import Table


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
    return batch if len(batch) <= size else batch.take(spread(len(batch), size))


def batch_of(columns: Sequence[pa.Array]) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(list(columns), names=[str(place) for place in range(len(columns))])


def blanks(count: int) -> pa.StringArray:
    return pa.repeat("", count)


def table_of_batches(
    name: str, headers: Sequence[str | None], rows: int, batches: Callable[[], Iterator[pa.RecordBatch]]
) -> Table:
    """For formats that name their columns and hold nothing but rows."""
    chosen = spread(rows, sample_size(len(headers)))
    parts = [batch_of([blanks(0)] * len(headers))]
    for batch in batches():
        parts.append(batch.take(chosen[(chosen >= 0) & (chosen < len(batch))]))
        chosen = chosen - len(batch)
    return Table(
        name,
        tuple((header and header.strip()) or None for header in headers),
        tuple(range(len(headers))),
        tuple(pa.concat_batches(parts).columns),
        lambda positions: (batch.select(list(positions)) for batch in batches()),
    )
