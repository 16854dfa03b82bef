"""From a grid of cells, as a file or sheet has them, to the tables in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import to_numpy
from tagger.tables.layout.body import Body
from tagger.tables.layout.heading import SURE, find_heading
from tagger.tables.layout.plain import plain_header
from tagger.tables.layout.row_filter import RowFilter, blank_rows
from tagger.tables.layout.shapes import Row, rows_at
from tagger.tables.sampling import sample_of, spread
from tagger.tables.source import Source
from tagger.tables.table import Table

# Rows looked at: from the top, a few at a time; spread through the rest; and at most above a header.
TOP_ROWS = 8
BODY_ROWS = 16
PREAMBLE_ROWS = 400
# Each row of a table wider than this says so much that fewer are needed.
WIDE = 200
# With more blank rows than this between its rows, a file is merely spaced out.
MOST_SECTIONS = 60


@dataclass(frozen=True)
class Layout:
    headers: tuple[str | None, ...]
    # The places of the first row of the header and of the data, and the log odds that the header is one.
    top: int
    start: int
    odds: float
    row_filter: RowFilter

    @property
    def is_sure(self) -> bool:
        named = sum(map(bool, self.headers))
        return named > 1 and self.odds >= min(SURE, named)

    def places(self, rows: pa.RecordBatch) -> list[int]:
        """The columns of the table: all but the empty, unnamed ones at either side."""
        places = range(len(self.headers))

        def used(place: int) -> bool:
            return bool(self.headers[place]) or not blank_rows(rows.select([place])).all()

        first = next(filter(used, places), 0)
        return list(places[first : next(filter(used, reversed(places)), first) + 1])


def find_layout(grid: pa.RecordBatch, headed: bool, filled: np.ndarray | None = None) -> Layout | None:
    """`filled` lists the rows that are not blank, if that is known already."""
    filled = np.flatnonzero(~blank_rows(grid)) if filled is None else filled
    if not len(filled):
        return None
    filled = filled[_comments(grid.column(0), filled) :]
    rest = filled[TOP_ROWS:]
    body_rows = BODY_ROWS if grid.num_columns <= WIDE else BODY_ROWS // 4
    rows = rows_at(grid, np.concatenate([filled[:TOP_ROWS], rest[spread(len(rest), body_rows)]]))

    def top() -> Iterator[Row]:
        yield from rows[:TOP_ROWS]
        for start in range(0, min(len(rest), PREAMBLE_ROWS), 2 * TOP_ROWS):
            yield from rows_at(grid, rest[start : start + 2 * TOP_ROWS])

    heading = find_heading(top(), Body(rows), headed)
    data = [row for row in rows if row.number >= heading.start]
    row_filter = RowFilter(Body(data or rows), heading.rows, headed)
    first = heading.rows[0].number if heading.rows else heading.start
    return Layout(heading.names, first, heading.start, heading.odds, row_filter)


def _comments(cells: pa.StringArray, filled: np.ndarray) -> int:
    """How many comment lines to pass over at the top. The last of them may be the header, so it is kept."""
    if not cells[int(filled[0])].as_py().startswith("#"):
        return 0
    return max(0, int(to_numpy(pc.match_substring_regex(cells, r"^#(?:\W|$)"))[filled].argmin()) - 1)


def tables_in_grid(grid: pa.RecordBatch, source: Source) -> list[tuple[Table, Layout | None]]:
    """Each table with its layout, which is None for a header with nothing but data below it."""
    if header := plain_header(grid):
        return [(_table(source.name, header, range(len(header)), grid.slice(1)), None)]
    filled = np.flatnonzero(~blank_rows(grid))
    tables = []
    for start, end in pairwise([0, *_later_tables(grid, filled), len(grid)]):
        part = grid.slice(start, end - start)
        if layout := find_layout(part, source.headed, filled[(filled >= start) & (filled < end)] - start):
            placed = replace(layout, top=start + layout.top, start=start + layout.start)
            tables.append((part.slice(layout.start), placed))
    # Details of an export, listed above the table, are not a table of their own.
    most = max((len(rows) for rows, _ in tables), default=0)
    tables = [(rows, layout) for rows, layout in tables if len(rows) == most or not _is_preamble(rows, layout)]
    return [
        (_sifted_table(f"{source.name} ({number})".strip() if number > 1 else source.name, rows, layout), layout)
        for number, (rows, layout) in enumerate(tables, 1)
    ]


def _later_tables(grid: pa.RecordBatch, filled: np.ndarray) -> list[int]:
    """Where a blank row is followed by a new header."""
    sections = np.split(filled, np.flatnonzero(np.diff(filled) > 1) + 1)
    if not 1 < len(sections) <= MOST_SECTIONS:
        return []
    starts: list[int] = []
    top = 0
    for section in sections[1:]:
        layout = find_layout(grid, False, section) if len(section) > 1 else None
        if not layout or layout.start > section[-1] or not layout.is_sure:
            continue
        above = find_layout(grid, False, filled[(filled >= top) & (filled < section[0])])
        # Sub-headings and units may come after a gap too, but they leave the first column unnamed.
        if (
            above
            and layout.headers != above.headers
            and (not above.is_sure or layout.headers[layout.row_filter.anchor])
        ):
            starts.append(top := int(section[0]))
    return starts


def _is_preamble(rows: pa.RecordBatch, layout: Layout) -> bool:
    count = int((~blank_rows(rows)).sum())
    return count < 2 or (count < 20 and not layout.is_sure)


def _sifted_table(name: str, rows: pa.RecordBatch, layout: Layout) -> Table:
    rows = layout.row_filter.sift(layout.row_filter.without_footer(rows))
    places = layout.places(rows)
    return _table(name, [layout.headers[place] for place in places], places, rows.select(places))


def _table(name: str, headers: Sequence[str | None], places: Sequence[int], rows: pa.RecordBatch) -> Table:
    sample = tuple(sample_of(rows).columns)
    return Table(name, tuple(headers), tuple(places), sample, lambda positions: iter([rows.select(list(positions))]))
