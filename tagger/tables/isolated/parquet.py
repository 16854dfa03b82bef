"""Writes a Parquet file as batches of text."""

import errno
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from tagger.tables.budget import Budget
from tagger.tables.cells import column_as_text
from tagger.tables.geometry import wkb_cells
from tagger.tables.kinds import damaged
from tagger.tables.spool import append_rows

BATCH_CELLS = 500_000


def convert(path: Path, output: Path, budget: Budget) -> tuple[list[str], int]:
    """The headers and the number of rows."""
    try:
        file = pyarrow.parquet.ParquetFile(path, buffer_size=2**16, pre_buffer=False)
        headers = _flat(file.schema_arrow.empty_table()).column_names
        budget.check_columns(len(headers))
        budget.check_cells(file.metadata.num_rows * len(headers))
        rows, systems = 0, _systems(file.schema_arrow)
        for typed in file.iter_batches(max(1, min(65_536, BATCH_CELLS // max(len(headers), 1))), use_threads=False):
            columns = [
                wkb_cells(column.combine_chunks(), systems[name]) if name in systems else column_as_text(column)
                for name, column in zip(headers, _flat(pa.table(typed)).columns, strict=True)
            ]
            append_rows(output, len(typed), dict(enumerate(columns)), budget)
            rows += len(typed)
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise damaged("Parquet") from error
    return headers, rows


def _flat(table: pa.Table) -> pa.Table:
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _systems(schema: pa.Schema) -> dict[str, str | None]:
    """GeoParquet's columns of shapes, each with its coordinate system."""
    columns = json.loads((schema.metadata or {}).get(b"geo", "{}")).get("columns", {})
    return {
        name: json.dumps(about["crs"]) if about.get("crs") else None
        for name, about in columns.items()
        if about.get("encoding") == "WKB"
    }
