"""What a table's rows of data look like, and how unlike them another row is."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from tagger.tables.layout.shapes import BLANK, DATE, FIGURES, PLACEHOLDER, Row

# Log odds that a cell names its column, where the cells below it have the same shape.
_ALIKE = {"number": -2.0, "date": -2.5, "link": -4.0, "code": -2.0, "long": -1.5, "numbered": -1.3}
_REPEATED = -2.5
_GAP = -0.6
# Another case, or another length, says less than a word over a column of numbers does.
_WORD_SHAPES = ("upper", "lower", "words")
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d(?:\.0| ?\*+)?")
_PLAIN_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")


class Body:
    def __init__(self, rows: Sequence[Row]) -> None:
        lower = rows[len(rows) // 2 : -2]
        # In a table of figures, a row with none is a heading of some kind.
        figured = [row for row in rows if not set(row.shapes).isdisjoint(FIGURES)]
        rows = figured if len(figured) > 0.6 * len(rows) else rows
        fills = sorted(row.filled for row in rows)
        full = fills[(len(fills) - 1) * 3 // 4]
        self.rows = [row for row in rows if row.filled >= max(min(2, full), full / 2)]
        self.filled = sorted(row.filled for row in self.rows)[len(self.rows) // 2]
        self.sparsest = min(row.filled for row in (*self.rows, *lower))
        self.shapes = list(zip(*(row.shapes for row in self.rows), strict=True))
        # The columns that a row of data seldom leaves empty.
        self.usual = [place for place, shapes in enumerate(self.shapes) if shapes.count(BLANK) <= 0.25 * len(shapes)]

    def heading_odds(self, row: Row) -> list[float]:
        """For each cell, the log odds that it names the cells below rather than being one of them."""
        below = [other for other in self.rows if other.number > row.number]
        # A paged report repeats its header, but not often.
        unlike = [other for other in below if other.cells != row.cells]
        below = unlike if len(row.cells) > 1 and len(unlike) >= 0.75 * len(below) else below
        if not below:
            return [_ALIKE.get(shape, 0) / 2 for shape in row.shapes]
        shapes = list(zip(*(other.shapes for other in below), strict=True))
        cells = list(zip(*(other.cells for other in below), strict=True))
        odds = list(map(_cell_odds, row.cells, row.shapes, cells, shapes))
        for place in _series(row, below):
            odds[place] = 1.5
        return odds

    def is_empty_below(self, row: Row, place: int) -> bool:
        return not any(other.cells[place] for other in self.rows if other.number > row.number)

    def holds(self, place: int, kinds: Sequence[str] = FIGURES) -> bool:
        shapes = self.shapes[place]
        return sum(map(shapes.count, kinds)) > (len(shapes) - shapes.count(BLANK) - shapes.count(PLACEHOLDER)) / 2


def _cell_odds(cell: str, shape: str, cells: tuple[str, ...], shapes: tuple[str, ...]) -> float:
    blank = shapes.count(BLANK)
    if shape == BLANK:
        return _GAP if blank < len(shapes) else 0
    if cell in cells:
        return _REPEATED
    count = len(shapes) - blank - shapes.count(PLACEHOLDER)
    if shape == PLACEHOLDER or not count:
        return -0.5 if shape == PLACEHOLDER or shape in FIGURES else 0.2
    if _YEAR.fullmatch(cell) and count > 3 and not any(len(other) == len(cell) for other in cells):
        return 0
    alike = shapes.count(shape)
    if alike > max(1, count / 8) or alike == count:
        return _ALIKE.get(shape, 0) or _length_odds(cell, cells)
    # How sure it is that the column never has this shape grows with the cells seen.
    surprise = min(3, math.log(2 + 2 * count)) / (1 + alike)
    if shape in FIGURES or shape == "link":
        return -0.5
    if sum(map(shapes.count, (*FIGURES, "link"))) > 0.7 * count:
        return surprise if shape != "code" else surprise / 2
    if shape not in _WORD_SHAPES:
        return 0
    return surprise / (3 if sum(map(shapes.count, _WORD_SHAPES)) > count / 2 else 1.5)


def _length_odds(cell: str, cells: tuple[str, ...]) -> float:
    lengths = set(map(len, cells)) - {0}
    if len(lengths) == 1 and len(set(cells)) > 3:
        return -2 if len(cell) in lengths else 1.5
    return 0


def _series(row: Row, below: Sequence[Row]) -> list[int]:
    """The places of years, dates or rising numbers that run across the row, as they do not in those below."""
    places = [place for place, shape in enumerate(row.shapes) if shape in FIGURES]
    if len({row.cells[place] for place in places}) < 2 or not (kind := _kind_of_series(row, places)):
        return []
    # A few numbers often rise by chance, but seldom evenly or from an empty corner.
    even = kind == "rising" and len(places) > 3 and len(_steps([row.cells[place] for place in places])) == 1
    if kind == "rising" and len(places) < 8 and row.cells[0] and not even:
        return []
    alike = [_kind_of_series(other, [place for place in places if other.cells[place]]) == kind for other in below]
    return places if 2 * sum(alike) < len(below) else []


def _kind_of_series(row: Row, places: list[int]) -> str | None:
    cells = [row.cells[place] for place in places]
    if not cells:
        return None
    if all(map(_YEAR.fullmatch, cells)):
        return "years"
    if all(row.shapes[place] == DATE for place in places):
        return "dates"
    if len(cells) < 3 or not all(map(_PLAIN_NUMBER.fullmatch, cells)):
        return None
    return "rising" if min(_steps(cells)) > 0 else None


def _steps(cells: list[str]) -> set[float]:
    return {float(later) - float(earlier) for earlier, later in pairwise(cells)}
