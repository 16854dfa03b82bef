"""Most files are a header and rows of data and nothing else. Seeing that costs far less than finding a layout."""

import pyarrow as pa

from tagger.primitives.placeholders import is_placeholder
from tagger.tables.layout.row_filter import suspects
from tagger.tables.layout.shapes import FIGURES, WORDS, shape_of


def plain_header(grid: pa.RecordBatch) -> list[str] | None:
    """The first row, if it is beyond doubt the header and every other row is data."""
    if len(grid) < 4 or grid.num_columns < 3:
        return None
    top = [cell.strip() for cell in pa.concat_arrays(grid.slice(0, 3).columns).to_pylist()]
    header, first, second = (top[row::3] for row in range(3))
    last = [cell.strip() for cell in pa.concat_arrays(grid.slice(len(grid) - 1).columns).to_pylist()]
    if not all(header) or len(set(header)) < len(header) or not set(header).isdisjoint(first + second + last):
        return None
    if not all(shape_of(name) in WORDS for name in header):
        return None
    if max(first.count(""), last.count("")) >= len(header) / 2:
        return None
    figures = (
        name
        for name, *column in zip(header, first, second, last, strict=True)
        if all(shape_of(cell) in FIGURES for cell in column)
    )
    # One word over a column of figures could be "unknown" in a file with no header.
    if not (name := next(figures, None)) or (not next(figures, None) and is_placeholder(name)):
        return None
    return None if suspects(grid.column(0).slice(1), header[:1]).any() else header
