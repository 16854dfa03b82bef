"""From a file to its tables."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from tagger.errors import FileError
from tagger.tables.limits import DEFAULT_LIMITS, Limits
from tagger.tables.table import Table, table_in_memory


@contextmanager
def open_tables(
    path: Path | str, name: str | None = None, limits: Limits = DEFAULT_LIMITS, truncated: bool = False
) -> Iterator[list[Table]]:
    path = Path(path)
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = [row for row in csv.reader(file) if any(row)]
    if not rows:
        raise FileError("empty", "This file is empty.")
    width = len(rows[0])
    columns = [pa.array([row[i] if i < len(row) else "" for row in rows[1:]], pa.string()) for i in range(width)]
    yield [table_in_memory(Path(name or path.name).stem, [cell or None for cell in rows[0]], columns)]
