"""Picks an accumulator for each column that could hold times or places, to be fed every row in one pass."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

import pyarrow as pa

from tagger.coverage.extent import Extent
from tagger.coverage.periods import period_span
from tagger.coverage.space import DegreeAccumulator, GeometryAccumulator, ends_in_pair
from tagger.coverage.time import DateAccumulator, PeriodAccumulator
from tagger.evidence.observation import ColumnObservation

_LOOKED_AT = 5
_FINE_DEGREES = re.compile(r"[-+]?(?:1[0-7]\d|\d?\d)?[.,]\d{4,}$")
_DEGREES_HEADER = re.compile(r"(?<![a-z])(?:lat|lon|lng|breedte|lengtegraad|[xy](?![a-z]))|itud|coord", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:\d{4,6}|\.0)?$")
# Dates count as text where most are "9999-12-31", or each is followed by a remark.
_STARTS_WITH_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ T]|$)")
_DATE_HEADER = re.compile(r"(?i:dat[eu]|fecha|time|creat|updat|modif|epoch|^ts$|_at$)|[a-z]At$")
# Days as a spreadsheet counts them, or seconds or milliseconds since 1970.
_COUNTED_DATE = re.compile(r"(?:[2-5]\d{4}|1\d{9}|1\d{12})(?:\.\d+)?$")
_YEAR_OR_MONTH = re.compile(r"(?:1,?[5-9]|2,?[01])\d\d(?:\.?[01]\d|\.0)?$")
_HOLDS_YEAR = re.compile(r"(?<!\d)(?:1[89]|2[01])\d\d(?!\d)|^[^\W\d]{2,9}[- '’]?\d\d(?!\d)")
# A period is parsed in Python, which suits only columns whose values repeat, or are few.
_MOST_PERIODS = 600


class Accumulator(Protocol):
    def add(self, cells: pa.StringArray) -> None: ...
    def result(self) -> Extent | None: ...


def extent_accumulator(column: ColumnObservation, sample: pa.StringArray) -> Accumulator | None:
    """None for a column that could not be a date, year, period, coordinate or geometry. No model is consulted."""
    examples = [example.strip() for example in column.examples[:_LOOKED_AT]]
    header = column.header or ""
    if not examples:
        return None
    if column.primitive in ("date", "datetime"):
        return DateAccumulator(max(examples, key=len), sample)
    if column.primitive in ("integer", "float"):
        if _mostly(_YEAR_OR_MONTH.match, examples) and column.distinct <= _MOST_PERIODS:
            return PeriodAccumulator()
        counted = _DATE_HEADER.search(header) and _mostly(_COUNTED_DATE.match, examples)
        if counted or _mostly(_COMPACT_DATE.match, examples):
            return DateAccumulator(examples[0], sample)
        if _mostly(_FINE_DEGREES.match, examples) or _DEGREES_HEADER.search(header):
            return DegreeAccumulator(sample)
    if column.primitive == "geometry" or (column.primitive == "string" and any(map(ends_in_pair, examples))):
        return GeometryAccumulator(column.examples)
    if column.primitive == "string" and _mostly(_STARTS_WITH_DATE.match, examples):
        return DateAccumulator(next(filter(_STARTS_WITH_DATE.match, examples)), sample)
    if column.primitive == "string" and column.distinct <= _MOST_PERIODS and _mostly(_is_period, examples):
        return PeriodAccumulator()
    return None


def _is_period(text: str) -> bool:
    return len(text) <= 32 and bool(_HOLDS_YEAR.search(text) and period_span(text))


def _mostly(test: Callable[[str], object], examples: Sequence[str]) -> bool:
    """Most columns are turned away by their first three values."""
    return any(map(test, examples[:3])) and 2 * sum(map(bool, map(test, examples))) >= len(examples)
