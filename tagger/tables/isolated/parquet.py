"""Writes a Parquet file as batches of text."""

import errno
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from tagger.tables.budget import Budget
from tagger.tables.cells import column_as_text
from tagger.tables.kinds import damaged
from tagger.tables.sampling import batch_of
from tagger.tables.spool import append_batch
from tagger.tables.startup import skip_pandas

BATCH_CELLS = 500_000


def convert(path: Path, output: Path, budget: Budget) -> tuple[list[str], int]:
    """The headers and the number of rows."""
    skip_pandas()
    try:
        file = pyarrow.parquet.ParquetFile(path, buffer_size=2**16, pre_buffer=False)
        headers = _flat(file.schema_arrow.empty_table()).column_names
        budget.check_columns(len(headers))
        # Even an empty cell takes four bytes, and a few bytes of Parquet can stand for billions of them.
        if 4 * file.metadata.num_rows * len(headers) > budget.limits.unpacked_bytes:
            raise budget.too_big()
        rows = 0
        for typed in file.iter_batches(max(1, min(65_536, BATCH_CELLS // max(len(headers), 1))), use_threads=False):
            batch = batch_of([column_as_text(column) for column in _flat(pa.table(typed)).columns])
            budget.unpack(batch.nbytes)
            append_batch(output, batch)
            rows += len(batch)
    except (pa.ArrowException, OSError, ValueError) as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise damaged("Parquet file") from error
    return headers, rows


def _flat(table: pa.Table) -> pa.Table:
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table
