"""A table of text, whatever kind of file it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from tagger.tables.outcomes import CsvDialect, Skipped


@dataclass(frozen=True)
class Table:
    """Cells are strings as written, never null: an empty cell is "". Titles, totals and blank rows are gone."""

    name: str
    # For each column: its header (None where it has none), its place in the file, and rows spread through it.
    headers: tuple[str | None, ...]
    indexes: tuple[int, ...]
    sample: tuple[pa.StringArray, ...]
    # Every data row of the columns at these positions of `headers`, in bounded batches.
    # With no positions, the batches still count the rows.
    scan: Callable[[Sequence[int]], Iterator[pa.RecordBatch]]
    truncated: bool = False
    # To be asked after a scan, which may find rows to leave out. None unless the file itself is this one table.
    dialect: Callable[[], CsvDialect] | None = None


class Tables(list[Table]):
    """The tables of a file, and its parts that gave none."""

    skipped: tuple[Skipped, ...] = ()
