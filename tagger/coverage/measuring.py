"""Measures the times and positions of a table in one pass over every row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from tagger.coverage.candidates import DIGIT, Candidate, candidates
from tagger.coverage.empty_rows import figures_of_series, has_figures
from tagger.coverage.extent import FIGURES, NO_DATE, Extent
from tagger.coverage.position_columns import PositionColumns
from tagger.coverage.time_columns import TimeColumns
from tagger.evidence.observation import ColumnObservation
from tagger.primitives.arrays import to_arrow
from tagger.tables.table import Table

# A figure with a statistical office's flag, as "13.6 p" or "247 [r]".
_FLAGGED = re.compile(r"[-<>~(\[]? ?\d[\d.,\s]*[)\]%]?\s*(?:[\[(]?(?:[^\W\d]{1,4}|\d)[\]).]?|[^\w\s]{1,3})?$")


class Measurer:
    """Consults no model, so what it finds stays true under any. Columns are known by their position in the table."""

    def __init__(self, table: Table, observed: Sequence[ColumnObservation]) -> None:
        self._indexes = table.indexes
        columns = candidates(observed)
        self._times = TimeColumns(columns, table.sample)
        columns = [column for column in columns if column.position not in self._times.accumulators]
        self._places = PositionColumns(columns, observed)
        # Figures with four decimals may be read as degrees too, but named coordinates are no figures.
        figures = [column for column in columns if not column.header.axis and _are_figures(column)]
        self._flagged = [column.position for column in figures if column.primitive == "string"]
        self._figures = figures_of_series(table, observed, [*self._times.accumulators], [c.position for c in figures])
        self.positions = {*self._times.accumulators, *self._places.positions, *self._figures}

    def add(self, cells: Mapping[int, pa.StringArray]) -> None:
        """The next rows of the columns at `positions`."""
        filled = to_arrow(has_figures([cells[position] for position in self._figures])) if self._figures else None
        for position, accumulator in self._times.accumulators.items():
            accumulator.add(cells[position] if filled is None else cells[position].filter(filled))
        self._places.add(cells)

    def extents(self) -> dict[int, Extent]:
        """By column index."""
        found = {position: Extent(flagged=True) for position in self._flagged} | self._places.extents()
        found |= {at: extent for at, each in self._times.accumulators.items() if (extent := each.result())}
        for position, tag in (self._times.evident | self._places.evident).items():
            if position in found or tag == NO_DATE:
                found[position] = replace(found.get(position, Extent()), evident=tag)
        return {self._indexes[position]: extent for position, extent in found.items()}


def _are_figures(column: Candidate) -> bool:
    if column.primitive != "string":
        return column.primitive in FIGURES
    figures = [text for text in column.examples if DIGIT.search(text)]
    remarks = len(column.examples) - len(figures)
    return bool(figures) and remarks <= len(figures) + 2 and all(map(_FLAGGED.match, figures))
