"""CSV and its relatives. A small file is read once and kept; a large one is sampled, and streamed for each scan."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import compress, islice

import numpy as np
import pyarrow as pa

from tagger.primitives.arrays import to_arrow
from tagger.tables.delimited.blocks import batch_of_rows, blocks, every_row, parse, parse_even, rows_of, tidied
from tagger.tables.delimited.dialect import Dialect, find_dialect
from tagger.tables.delimited.quoting import whole_rows
from tagger.tables.layout.grid import Layout, find_layout, tables_in_grid
from tagger.tables.layout.row_filter import SPACE, blank_rows
from tagger.tables.limits import MEGABYTE
from tagger.tables.outcomes import CsvDialect
from tagger.tables.sampling import batch_of, blanks, sample_of, sample_size, spread
from tagger.tables.source import Source
from tagger.tables.table import Table

BLOCK_BYTES = 2 * MEGABYTE
HEAD_BYTES, HEAD_ROWS = MEGABYTE // 4, 50
SAMPLE_BYTES = 32 * MEGABYTE
# The most cells that a file may come to, with its short rows padded, and still be kept in memory.
HELD_CELLS = 8_000_000
# A large file is sampled at this many places.
WINDOWS = 250
THREADS = 2

_NAMES_NUMBERS = re.compile(r"\W*|.*(id|no|nr|num|number|index|row|rank)\W*", re.IGNORECASE)


def read_delimited(source: Source, dialect: Dialect | None = None) -> list[Table]:
    dialect = dialect or find_dialect(lambda size: _first_lines(source, size))
    held = source.size <= 4 * BLOCK_BYTES and source.budget.may_hold(source.size)
    # Long rows, or many blank ones, call for more of the file before its layout can be told.
    for size in (4 * BLOCK_BYTES,) if held else (HEAD_BYTES, BLOCK_BYTES, 4 * BLOCK_BYTES):
        block, whole = next(blocks(source, dialect, size), (b"", True))
        grid, complete = _grid(block, dialect, source)
        if whole and complete and (held or size == HEAD_BYTES):
            found = tables_in_grid(grid, source)
            if len(found) == 1:
                [(table, layout)] = found
                return [_as_published(table, source, dialect, block, grid, layout)]
            return [replace(table, truncated=source.truncated) for table, _ in found]
        if (filled := int((~blank_rows(grid)).sum())) >= HEAD_ROWS:
            break
    layout = find_layout(grid, source.headed)
    if not layout:
        return []
    above = int((~blank_rows(grid.slice(0, layout.start))).sum())
    clean = not layout.row_filter.suspects(grid.column(layout.row_filter.anchor).slice(layout.start + 1)).any()
    table = _Stream(source, dialect, layout, grid.num_columns, above, clean).table(grid, len(block) // filled + 1)
    return [_as_published(table, source, dialect, block, grid, layout)]


def _as_published(
    table: Table, source: Source, dialect: Dialect, block: bytes, grid: pa.RecordBatch, layout: Layout | None
) -> Table:
    """Adds how to read the file, given its first block and the cells of that."""
    if not source.encoding or dialect.delimiter == " ":
        return replace(table, truncated=source.truncated)
    found = CsvDialect(source.encoding, dialect.delimiter, dialect.quote, repaired=block != source.read(len(block)))
    if not layout:
        return replace(table, truncated=source.truncated, dialect=lambda: found)
    # The grid has each run of empty rows as one, so the rows above the data are counted again.
    filled = np.flatnonzero(~blank_rows(grid.slice(0, layout.start + 1)))
    above, heading = filled.searchsorted([layout.top, layout.start]).tolist()
    rows = ((number, row) for number, row in enumerate(every_row(block, dialect)) if "".join(row).strip(SPACE))
    numbers, cells = zip(*islice(rows, heading + 1), strict=True)
    top = numbers[min(above, len(numbers) - 1)]
    end = numbers[min(heading, len(numbers)) - 1] + 1 if heading > above else top
    found = replace(found, multiline=any("\n" in cell or "\r" in cell for row in cells[:heading] for cell in row))
    short = heading > above and len(cells[-1]) > len(cells[max(0, len(cells) - 2)])
    found = replace(found, skip_rows=top, header_rows=end - top, repaired=found.repaired or short)
    row_filter = layout.row_filter
    return replace(table, truncated=source.truncated, dialect=lambda: replace(found, filtered=row_filter.filtered))


def _first_lines(source: Source, size: int) -> str:
    head = source.read(size)
    if size < source.size:
        head = b"".join(head.splitlines(keepends=True)[:-1]) or head
    return head.decode(errors="replace")


def _grid(block: bytes, dialect: Dialect, source: Source) -> tuple[pa.RecordBatch, bool]:
    """The cells of a block, and whether all its rows are there."""
    widest = source.budget.limits.columns
    width = len(next(rows_of(block, dialect), ()))
    if 0 < width <= widest and (grid := parse_even(block, dialect, width)) is not None:
        return grid, True
    rows: list[list[str]] = []
    width = 1
    for row in rows_of(block, dialect):
        # Spreadsheets save thousands of empty cells at the end of each row.
        if len(row) > width:
            del row[next(compress(range(len(row), 0, -1), reversed(row)), 0) :]
            source.budget.check_columns(len(row))
        width = max(width, len(row))
        rows.append(row)
        if len(rows) * width > HELD_CELLS:
            return batch_of_rows(_with_row_names(rows), width), False
    return batch_of_rows(_with_row_names(rows), width), True


def _with_row_names(rows: list[list[str]]) -> list[list[str]]:
    """R numbers each row in a first column, for which it leaves no place in the header."""
    numbered = (len(row) == len(rows[0]) + 1 and row[0] == str(n) for n, row in enumerate(rows[1:HEAD_ROWS], 1))
    # A header that starts with a name for those numbers lacks its last name instead.
    if len(rows) > 2 and rows[0] and all(numbered) and not _NAMES_NUMBERS.fullmatch(rows[0][0]):
        return [["", *rows[0]], *rows[1:]]
    return rows


@dataclass(frozen=True)
class _Stream:
    source: Source
    dialect: Dialect
    layout: Layout
    width: int
    # The rows above the data, not counting blank ones.
    above: int
    # Nothing near the top needs sifting, so it is worth reading only the columns that are asked for.
    clean: bool

    def table(self, head: pa.RecordBatch, row_bytes: int) -> Table:
        row_filter = self.layout.row_filter
        body = row_filter.sift(head.slice(self.layout.start))
        rows = self._rows_by_seeking(row_bytes)
        if len(rows) >= sample_size(self.width) * 0.7:
            sample = row_filter.sift(batch_of_rows(rows, self.width))
        else:
            sample = self._rows_by_scanning(row_bytes)
        places = self.layout.places(pa.concat_batches([sample, body]))
        return Table(
            self.source.name,
            tuple(self.layout.headers[place] for place in places),
            tuple(places),
            tuple(sample_of(sample.select(places)).columns),
            lambda positions: self._scan([places[position] for position in positions]),
            self.source.truncated,
        )

    def _rows_by_scanning(self, row_bytes: int) -> pa.RecordBatch:
        """For rows that are too long or too ragged to be picked out of the middle of the file."""
        share = min(sample_size(self.width) * row_bytes, SAMPLE_BYTES) / self.source.size
        parts, owed = [batch_of([blanks(0)] * self.width)], 1.0
        for batch in self._scan(list(range(self.width))):
            count, owed = divmod(owed + share * len(batch), 1)
            parts.append(batch.take(to_arrow(spread(len(batch), int(count)))) if count else parts[0])
        return pa.concat_batches(parts)

    def _rows_by_seeking(self, row_bytes: int) -> list[list[str]]:
        each = -(-sample_size(self.width) // WINDOWS)
        window = row_bytes * (2 * each + 3)
        if window * WINDOWS > min(self.source.size, SAMPLE_BYTES):
            return []
        windows = []
        for offset in spread(self.source.size - 2 * window, WINDOWS).tolist():
            lines = self.source.read(window, window + offset).splitlines(keepends=True)[1:]
            block = tidied(whole_rows(b"".join(lines), self.dialect, last=False)[0], self.dialect)
            windows.append(list(rows_of(block, self.dialect))[1:][-2 * each :])
        # A window may open inside a quoted cell, and then its first rows have some odd width.
        widths = Counter(len(row) for rows in windows for row in rows)
        usual = {
            width
            for width, count in widths.items()
            if width > self.layout.row_filter.last_usual and count > WINDOWS / 5
        }
        return [row for rows in windows for row in [row for row in rows if len(row) in usual][-each:]]

    def _scan(self, places: list[int]) -> Iterator[pa.RecordBatch]:
        # Each column of each block has a fixed cost, so a block of a wide table must still hold hundreds of rows.
        size = BLOCK_BYTES * min(6, 1 + self.width // 500)
        # pyarrow lets go of the interpreter, so blocks are parsed while the caller works on earlier ones.
        with ThreadPoolExecutor(THREADS) as pool:
            ahead: deque[Future[Iterator[pa.RecordBatch]]] = deque()
            for number, (block, last) in enumerate(blocks(self.source, self.dialect, size)):
                ahead.append(pool.submit(self._batches, block, places, number == 0, last))
                while len(ahead) > (0 if last else THREADS):
                    yield from ahead.popleft().result()

    def _batches(self, block: bytes, places: list[int], first: bool, last: bool) -> Iterator[pa.RecordBatch]:
        row_filter = self.layout.row_filter
        if not first and not last:
            if self.clean:
                wanted = list(dict.fromkeys([row_filter.anchor, *places]))
                batch = parse_even(block, self.dialect, self.width, wanted)
                if batch is not None and not row_filter.suspects(batch.column(0)).any():
                    return iter([batch.select([wanted.index(place) for place in places])])
            if (batch := parse_even(block, self.dialect, self.width)) is not None:
                return iter([row_filter.sift(batch).select(places)])
        return (batch.select(places) for batch in self._sifted(block, self.above if first else 0, last))

    def _sifted(self, block: bytes, skip: int, last: bool) -> Iterator[pa.RecordBatch]:
        row_filter = self.layout.row_filter
        batches = parse(block, self.dialect, self.width)
        batch = next(batches, None)
        while batch is not None:
            self.source.budget.seconds_left()
            body, batch = batch, next(batches, None)
            if skip:
                heading = np.flatnonzero(~blank_rows(body))[:skip]
                body, skip = body.slice(heading.max(initial=-1) + 1), skip - len(heading)
            yield row_filter.sift(row_filter.without_footer(body) if last and batch is None else body)
