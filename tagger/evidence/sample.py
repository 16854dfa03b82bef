"""The values that stand for each of many columns, side by side in one array."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.evidence.words import span_hashes
from tagger.primitives.arrays import to_arrow, to_numpy
from tagger.primitives.placeholders import are_placeholders
from tagger.primitives.texts import Texts, in_western_figures

# Distinct values examined in a column, and characters examined in a value.
MOST_VALUES = 40
MOST_CHARACTERS = 160
_TALLIED_AT_ONCE = 100


@dataclass(frozen=True)
class Sample:
    """Each column's commonest values, with ties settled by hash so that the order of rows makes no difference."""

    values: Texts
    # For each value: its column, its full length, and the share of the column's cells that it stands for.
    column: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray
    # For each column: its rows, the cells that hold a value, and how many different values they hold.
    rows: np.ndarray
    filled: np.ndarray
    distinct: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def mean(self, of_values: np.ndarray) -> np.ndarray:
        """For each column. The mean of a flag is a share."""
        return np.bincount(self.column, self.weights * of_values, len(self)).round(6)

    def shares(self, values: np.ndarray, kinds: np.ndarray, kind_count: int) -> np.ndarray:
        """A row for each column and a column for each kind, given which values are of which kinds."""
        totals = np.bincount(self.column[values] * kind_count + kinds, self.weights[values], len(self) * kind_count)
        return totals.reshape(len(self), kind_count).round(6)

    def shares_flagged(self, flags: Sequence[np.ndarray]) -> np.ndarray:
        """The same, given a flag for each value for each kind."""
        kinds, values = np.divmod(np.flatnonzero(np.concatenate(flags)), max(len(self.values), 1))
        return self.shares(values, kinds, len(flags))

    def greatest(self, of_values: np.ndarray) -> np.ndarray:
        """For each column, passing over NaN."""
        greatest = np.full(len(self), np.nan)
        held = np.flatnonzero(self.filled)
        greatest[held] = np.fmax.reduceat(of_values, np.searchsorted(self.column, held))
        return greatest

    def least(self, of_values: np.ndarray) -> np.ndarray:
        return -self.greatest(-of_values)


def take_sample(columns: Sequence[pa.StringArray]) -> Sample:
    values, counts, sizes = _tallies(columns)
    texts = Texts(values)
    column = np.repeat(np.arange(len(columns)), sizes)

    hashes = span_hashes(texts.bytes, texts.offsets[:-1], texts.lengths) >> np.uint64(40)
    order = np.argsort((column << 44) - (counts << 24) + hashes.astype(int), kind="stable")
    chosen = order[places_in_groups(column) < MOST_VALUES]
    values = in_western_figures(values.take(to_arrow(chosen)))
    empty = are_placeholders(values)
    blanks = chosen[empty]
    chosen = chosen[~empty]

    rows = np.array([len(cells) for cells in columns])
    examined = np.bincount(column[chosen], counts[chosen], len(columns))
    held = examined > 0
    filled = held * (rows - np.bincount(column[blanks], counts[blanks], len(columns)).astype(int))
    distinct = held * (sizes - np.bincount(column[blanks], minlength=len(columns)))
    return Sample(
        values=Texts(pc.utf8_slice_codeunits(values.filter(to_arrow(~empty)), 0, MOST_CHARACTERS)),
        column=column[chosen],
        lengths=Texts(values).lengths[~empty],
        weights=_weights(column[chosen], counts[chosen], filled - examined),
        rows=rows,
        filled=filled,
        distinct=distinct,
    )


def _tallies(columns: Sequence[pa.StringArray]) -> tuple[pa.StringArray, np.ndarray, np.ndarray]:
    """The different values of one column after another, their counts, and how many each column has."""
    parts = []
    sizes: list[int] = []
    # A tally holds several times the memory that it needs until it is copied.
    for start in range(0, len(columns), _TALLIED_AT_ONCE):
        trimmed = (pc.call_function("utf8_trim_whitespace", [c]) for c in columns[start : start + _TALLIED_AT_ONCE])
        tallies = [cells.value_counts() for cells in trimmed]
        sizes += map(len, tallies)
        parts.append(pa.concat_arrays(tallies))
    values, counts = pa.concat_arrays(parts).flatten()
    return values, to_numpy(counts), np.array(sizes)


def _weights(column: np.ndarray, counts: np.ndarray, unexamined: np.ndarray) -> np.ndarray:
    """Cells left unexamined are like the examined values, taken equally, rather than like the commonest of them."""
    cells = counts + unexamined[column] / np.bincount(column)[column]
    return cells / np.bincount(column, cells)[column]


def places_in_groups(groups: np.ndarray) -> np.ndarray:
    """0, 1, 2... within each run of a sorted array of group numbers."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
