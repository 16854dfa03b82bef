"""Rows of a series that are laid out for a time but hold no figures, and so cover nothing."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.evidence.observation import ColumnObservation
from tagger.primitives.arrays import to_arrow, to_numpy
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.placeholders import are_placeholders
from tagger.primitives.texts import flags
from tagger.tables.table import Table

# What a formula gives for empty cells.
_ZERO = r"^\D{0,3}0(?:[.,]0+)?\D{0,3}$"


def figures_of_series(
    table: Table, observed: Sequence[ColumnObservation], times: Sequence[int], figures: Sequence[int]
) -> list[int]:
    """The positions of the columns that a row must have a figure in. Empty if the sample shows no rows to leave out."""
    gappy = [at for at in figures if at not in times and observed[at].filled < len(table.sample[at])]
    if not times or not gappy:
        return []
    filled = has_figures([table.sample[at] for at in gappy])
    if filled.all() or not any(_has_empty_times(table.sample[at], observed[at], filled) for at in times):
        return []
    others = (cells for at, cells in enumerate(table.sample) if at not in times and at not in gappy)
    return gappy if all(_says_nothing_new(cells, filled) for cells in others) else []


def has_figures(columns: Sequence[pa.StringArray]) -> np.ndarray:
    filled = np.zeros(len(columns[0]), bool)
    for cells in columns:
        filled |= ~are_placeholders(cells)
        if filled.all():
            break
    return filled


def _has_empty_times(cells: pa.StringArray, column: ColumnObservation, filled: np.ndarray) -> bool:
    """Whether some times have no figure at all, and are in a run at the start or the end."""
    held = np.bincount(to_numpy(cells.dictionary_encode().indices), filled) > 0
    if column.primitive not in ("date", "datetime"):
        return not held.all()
    # A list of events may lack an amount here and there.
    inner = np.trim_zeros(held)
    return len(held) - len(inner) > 1 + (~inner).sum()


def _says_nothing_new(cells: pa.StringArray, filled: np.ndarray) -> bool:
    """Whether the rows without figures hold only labels that other rows have too, or zeros."""
    rest = cells.filter(to_arrow(~filled))
    known = flags(pc.is_in(rest, cells.filter(to_arrow(filled)))) | flags(pc.match_substring_regex(rest, _ZERO))
    if (known | are_placeholders(rest)).all():
        return True
    # Months and week numbers of a first year that is not yet full.
    return all(_is_calendar_label(text) for text in rest.unique().to_pylist())


def _is_calendar_label(text: str) -> bool:
    return (text.isdecimal() and len(text) <= 2) or text.lower().rstrip(".") in CONVENTIONS.months
