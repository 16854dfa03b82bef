"""Rows as the layout rules see them: each cell with a rough shape."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import to_arrow
from tagger.primitives.placeholders import is_placeholder

BLANK, PLACEHOLDER, NUMBER, DATE = "blank", "placeholder", "number", "date"
FIGURES = (NUMBER, DATE)
WORDS = ("upper", "lower", "words", "numbered")

_LONGEST_NAME = 60
_FIGURE_OR_LINK = re.compile(r"[\d.:@]")
_SHAPE = re.compile(
    # Dates come first, since 31.12.2020 could pass for a number.
    r"(?P<date>(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?[-/. ][^\W\d]{3,9}[-/., ]+\d{2,4}|\d\d?:\d\d"
    r"|[A-Za-z]{3,9}\.? \d\d?, \d{4})(?:[-+:., \dTZ]|[APap][Mm]|UTC|GMT)*)"
    r"|(?P<number>[-+−(<>≤≥=~£$€¥ ]*[.,]?\d[\d.,' \xa0\u202f]*(?:[eE][-+]?\d+)?[ %)€£$*]*)"
    r"|(?P<link>\w+://.*|www\.\S+|[^\s@]+@[^\s@.]+\.\S+)"
    rf"|(?P<long>.{{{_LONGEST_NAME}}}.+)"
    r"|(?P<code>[-+(]?\d.*|[A-Z]{1,4}[-_ /]?\d\d.*|[A-Z]{1,2}\d[A-Z]? ?\d[A-Z\d]+|\S*?\d{5}.*|[A-Z]+ ?\(.*\d\))"
    r"|(?P<numbered>\D*\d.*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Row:
    # Its place in the grid.
    number: int
    cells: list[str]
    shapes: list[str]
    filled: int


def shape_of(cell: str) -> str:
    if cell.isdecimal():
        return NUMBER
    if (len(cell) > _LONGEST_NAME or _FIGURE_OR_LINK.search(cell)) and (match := _SHAPE.fullmatch(cell, 0, 80)):
        return str(match.lastgroup)
    return "upper" if cell.isupper() else "lower" if cell.islower() else "words"


def rows_at(grid: pa.RecordBatch, numbers: np.ndarray) -> list[Row]:
    cells = pc.utf8_trim_whitespace(pa.concat_arrays(grid.take(to_arrow(numbers)).columns))
    texts = cells.to_pylist()
    known = {text: PLACEHOLDER if is_placeholder(text) else shape_of(text) for text in set(texts)} | {"": BLANK}
    shapes = list(map(known.__getitem__, texts))
    count = len(numbers)
    return [
        Row(number, texts[place::count], shapes[place::count], grid.num_columns - texts[place::count].count(""))
        for place, number in enumerate(numbers.tolist())
    ]
