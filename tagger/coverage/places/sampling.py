"""Takes clues from the columns that say where rows are, or that a curator may yet say do."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa

from tagger.coverage.places.clues import ADDRESS_TAGS, TEXT_TAGS, X_TAGS, Y_TAGS, Clue, Column, tag_of
from tagger.coverage.places.codes import POSTCODE_FORMS
from tagger.coverage.space import GeometryAccumulator
from tagger.primitives.arrays import strings, to_arrow
from tagger.primitives.degrees import plain_numbers, read_degrees
from tagger.primitives.numbers import number_format
from tagger.tables.sampling import spread
from tagger.tables.table import Table

_ROWS = 96
_MOST_VALUES, _LONGEST_VALUE = 40, 60
_MOST_TEXT_COLUMNS = 8
_LEAST_FILLED = 0.1
_FAINTEST_GUESS = 0.05
_SHAPE_TEXT = 100_000
_VERTEX = re.compile(r"[(\[,]\s*(-?\d+(?:\.\d+)?)[ ,]\s*(-?\d+(?:\.\d+)?)")
_OUTLINE = re.compile(r"(?i)line|polygon|multi")
# What follows the street: from a comma, a line's end, or a postcode.
_AFTER_STREET = re.compile(
    rf"[,\n]\s*(?=\D|\d{{4}})|(?<=\s)(?=\d{{4,5}} +[^\W\d]{{2}}"
    rf"|{POSTCODE_FORMS['GB'].pattern}|{POSTCODE_FORMS['CA'].pattern})"
)
_DIRECTIONS = np.array([[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]])


def take_clues(table: Table, columns: Sequence[Column]) -> tuple[Clue, ...]:
    """`columns` are in the table's order. A table that was cut short gives none: it may be sorted by place."""
    if table.truncated or not table.sample or not len(table.sample[0]):
        return ()
    texts = [_texts(table, at, columns[at]) for at in _likely(columns, TEXT_TAGS)[:_MOST_TEXT_COLUMNS]]
    return tuple(clue for clue in (*_points(table, columns), *texts) if clue.values or clue.x)


def _likely(columns: Sequence[Column], tags: Set[str]) -> list[int]:
    """The positions of the columns that have one of the tags, then of untagged ones that might."""
    guessed = [
        at
        for at, column in enumerate(columns)
        if not column.tags and any(each.id in tags and each.probability >= _FAINTEST_GUESS for each in column.guesses)
    ]
    return [at for at, column in enumerate(columns) if tag_of(column) in tags] + guessed


@cache
def _rows(count: int) -> pa.Array:
    return to_arrow(spread(count, _ROWS))


def _sampled(table: Table, position: int) -> pa.StringArray:
    return table.sample[position].take(_rows(len(table.sample[position])))


def _texts(table: Table, position: int, column: Column) -> Clue:
    cells = [cell for cell in map(str.strip, _sampled(table, position).to_pylist()) if cell]
    if len(cells) < _LEAST_FILLED * min(len(table.sample[position]), _ROWS):
        return Clue((column.index,))
    if tag_of(column) in ADDRESS_TAGS:
        ends = [cell[found.end() :] for cell in cells[::2] if (found := _AFTER_STREET.search(cell))]
        cells = [end.partition("(")[0].strip()[-_LONGEST_VALUE:] for end in ends] if 4 * len(ends) > len(cells) else []
    counts = Counter(cell[:_LONGEST_VALUE] for cell in cells)
    if len(counts) > _MOST_VALUES:
        counts = Counter(cells[at][:_LONGEST_VALUE] for at in spread(len(cells), _MOST_VALUES))
    return Clue((column.index,), tuple(sorted(counts.items())))


def _points(table: Table, columns: Sequence[Column]) -> Iterator[Clue]:
    for x_tag, y_tag in (("longitude", "latitude"), ("easting", "northing")):
        across, up = _likely(columns, {x_tag}), _likely(columns, {y_tag})
        if pair := next(([x, y] for x in across for y in up if x != y), None):
            yield _coordinates(table, pair, columns)
    if not any(tag_of(column) in X_TAGS | Y_TAGS for column in columns):
        for position in _likely(columns, {"geometry"})[:1]:
            yield _coordinates(table, [position], columns)


def _coordinates(table: Table, positions: list[int], columns: Sequence[Column]) -> Clue:
    indexes = tuple(columns[at].index for at in positions)
    points = _read([_sampled(table, at) for at in positions], [table.sample[at] for at in positions])
    x, y = points.round(4).tolist()
    clue = Clue(indexes, x=tuple(x), y=tuple(y))
    return replace(clue, outermost=_outermost(table, positions, points)) if clue.projected else clue


def _read(cells: Sequence[pa.StringArray], samples: Sequence[pa.StringArray]) -> np.ndarray:
    """A row of x and one of y, without the points that are missing or zero."""
    points = np.array(list(map(_numbers, cells, samples))) if len(cells) == 2 else _positions(cells[0])
    return points[:, np.isfinite(points).all(axis=0) & (points != 0).all(axis=0)]


def _numbers(cells: pa.StringArray, sample: pa.StringArray) -> np.ndarray:
    numbers = plain_numbers(cells)
    if numbers is None:
        numbers = read_degrees(cells)
        if np.isnan(numbers).mean() > 0.5 and np.isfinite(written := number_format(sample).parse(cells)).mean() > 0.5:
            return written
    return numbers


def _positions(cells: pa.StringArray) -> np.ndarray:
    """A shape counts as four points well inside its box, so that one country's outline is not taken for a village."""
    texts = [text for text in cells.to_pylist() if text]
    if not any(_OUTLINE.search(text[:40]) for text in texts):
        return GeometryAccumulator(texts[:8]).read(strings(texts)) if texts else np.zeros((2, 0))
    step = max(3 if len(texts) > _ROWS // 2 else 1, sum(map(len, texts)) // _SHAPE_TEXT)
    shapes = [np.array(found, float) for text in texts[::step] if (found := _VERTEX.findall(text))]
    boxes = np.array([[shape.min(axis=0), shape.max(axis=0)] for shape in shapes]).reshape(-1, 2, 2)
    inside = boxes[:, :1] + (boxes[:, 1:] - boxes[:, :1]) * np.array(
        [[0.35, 0.5], [0.65, 0.5], [0.5, 0.35], [0.5, 0.65]]
    )
    return inside.reshape(-1, 2).T


def _outermost(table: Table, positions: list[int], sampled: np.ndarray) -> tuple[tuple[float, float], ...]:
    """The farthest point of all the rows in each of eight directions, leaving out those far beyond the sample."""
    low, high = np.sort(sampled).T[[round(share * (sampled.shape[1] - 1)) for share in (0.05, 0.95)]]
    margin = 2 * (high - low).max() + 10_000
    samples = [table.sample[at] for at in positions]
    farthest = np.zeros((2, 0))
    for batch in table.scan(sorted(positions)):
        cells = [batch.column(sorted(positions).index(at)) for at in positions]
        points = _read(cells, samples) if len(cells) == 2 else _vertices(cells[0])
        near = ((low - margin <= points.T) & (high + margin >= points.T)).all(axis=1)
        points = np.hstack([farthest, points[:, near]])
        farthest = points[:, (_DIRECTIONS @ points).argmax(axis=1)] if points.size else points
    return tuple(sorted({(x, y) for x, y in farthest.T.tolist()}))


def _vertices(cells: pa.StringArray) -> np.ndarray:
    examples = [text for text in cells[:_ROWS].to_pylist() if text][:8]
    return GeometryAccumulator(examples).read(cells) if examples else np.zeros((2, 0))
