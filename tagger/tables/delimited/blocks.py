"""Delimited text in blocks of whole rows, and each block as columns of cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

import pyarrow as pa
import pyarrow.csv

from tagger.messages import Message
from tagger.primitives.arrays import strings
from tagger.tables.budget import past_limit
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.delimited.quoting import whole_rows
from tagger.tables.limits import MEGABYTE
from tagger.tables.sampling import batch_of, blanks
from tagger.tables.source import Source

# Ragged rows are padded this many cells at a time.
PADDED_CELLS = 1_000_000
# A block with more cells than this is all but empty: a few bytes would stand for gigabytes.
MOST_PADDED = 30_000_000


def blocks(source: Source, dialect: Dialect, size: int) -> Iterator[tuple[bytes, bool]]:
    """Each block, and whether it is the last. The last is never short, so that it holds the whole footer."""
    offset, wanted = 0, size
    while offset < source.size:
        source.budget.seconds_left()
        last = source.size - offset <= wanted + size // 2
        data = source.read(source.size if last else wanted, offset)
        block, taken = whole_rows(data, dialect, last and not source.truncated)
        _check_lines(data, source)
        if taken or last:
            yield tidied(block, dialect), last
            offset, wanted = source.size if last else offset + taken, size
        else:
            source.budget.check_line(len(data))
            wanted *= 2


def _check_lines(data: bytes, source: Source) -> None:
    if len(data) > source.budget.limits.line_bytes:
        source.budget.check_line(max(map(len, data.splitlines())))


def tidied(block: bytes, dialect: Dialect) -> bytes:
    # Fixed-width exports pad with NUL, which PostgreSQL cannot store, and DOS ended a file with SUB.
    block = block.replace(b"\0", b"").removesuffix(b"\x1a")
    if dialect.delimiter == " ":
        block = re.sub(rb"(?m)^ +| +(?= |\r|$)", b"", block)
    # Exports that are meant for Excel keep a code's leading zeros by writing it as the formula ="007".
    if b"=" in block and b'"=""' in block:
        block = re.sub(rb'(?<![^,;|\t\r\n])"=""([^"]*)"""(?!")', rb'"\1"', block)
    return block


def every_row(block: bytes, dialect: Dialect) -> Iterator[list[str]]:
    # The limit on a line's length has been applied already.
    csv.field_size_limit(2**31 - 1)
    lines = io.TextIOWrapper(io.BytesIO(block), "utf-8", "replace", newline="")
    return csv.reader(lines, delimiter=dialect.delimiter, quotechar=dialect.quote)


def rows_of(block: bytes, dialect: Dialect) -> Iterator[list[str]]:
    """A run of empty rows is given as one."""
    gap = False
    for row in every_row(block, dialect):
        after_gap, gap = gap, not any(row)
        if not (gap and after_gap):
            yield row


def _padded_cells(block: bytes, width: int) -> int:
    return (block.count(b"\n") + block.count(b"\r")) * width if len(block) * width > MOST_PADDED else 0


def parse_even(block: bytes, dialect: Dialect, width: int, places: Sequence[int] = ()) -> pa.RecordBatch | None:
    """The quick way, for all columns or those at `places`. None unless every row is this wide, and valid UTF-8."""
    # pyarrow gives an empty line a cell in every column.
    if width > 16 and not places and _padded_cells(block, width) > MOST_PADDED:
        return None
    names = [str(place) for place in range(width)]
    try:
        # Not `read_csv`, which on Python 3.10 walks every object in memory each time that it is called.
        reader = pyarrow.csv.open_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quote,
                newlines_in_values=True,
                ignore_empty_lines=bool(places),
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                include_columns=[names[place] for place in places],
                null_values=[],
            ),
            # The default pool suits a stream of large blocks, but holds many times the size of many small files.
            pa.system_memory_pool() if len(block) < MEGABYTE else None,
        )
        batches = list(reader)
    except pa.ArrowInvalid:
        return None
    return pa.concat_batches(batches) if len(batches) > 1 else next(iter(batches), None)


def parse(block: bytes, dialect: Dialect, width: int) -> Iterator[pa.RecordBatch]:
    """Every row, cut or padded to this width."""
    if (batch := parse_even(block, dialect, width)) is not None:
        yield batch
        return
    rows, cells = rows_of(block, dialect), 0
    while some := list(islice(rows, max(1, PADDED_CELLS // width))):
        if (cells := cells + len(some) * width) > MOST_PADDED + len(block):
            raise past_limit(
                Message("This table has {count:,} columns and a great many rows that are all but empty", count=width)
            )
        yield batch_of_rows(some, width)


def batch_of_rows(rows: Sequence[Sequence[str]], width: int) -> pa.RecordBatch:
    columns = list(map(strings, islice(zip_longest(*rows, fillvalue=""), width)))
    return batch_of(columns + [blanks(len(rows))] * (width - len(columns)))
