"""Accumulators for the first and last day of a column of dates, or of years and other periods."""

import re
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.coverage.extent import Extent
from tagger.coverage.periods import period_span
from tagger.coverage.spread import Scale, Spread
from tagger.primitives.dates import DateFormat, date_format

_EPOCH = date(1970, 1, 1).toordinal()


def _scale(*placeholders: str) -> Scale:
    first, last, *days = (date.fromisoformat(day).toordinal() for day in ("1500-01-01", "2199-12-31", *placeholders))
    return Scale(first, last, step=1, wide_gap=8 * 365, placeholders=frozenset(days), near=366)


# The zeros and limits of spreadsheets, databases and clocks, and the usual ways to write "never".
_DAYS = _scale(
    *("1582-10-15", "1600-01-01", "1601-01-01", "1753-01-01", "1800-01-01", "1858-11-17", "1899-12-29", "1899-12-30"),
    *("1899-12-31", "1900-01-01", "1900-01-02", "1901-01-01", "1904-01-01", "1911-11-11", "1960-01-01", "1969-12-31"),
    *("1970-01-01", "2049-12-31", "2050-01-01", "2050-12-31", "2079-06-06", "2099-01-01", "2099-12-31", "2100-01-01"),
    "2100-12-31",
)
_PERIOD_STARTS = _scale("1899-01-01", "1900-01-01", "2099-01-01")

# Arrow reads these layouts twenty times faster than the general parser, which is left with whatever they miss.
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_IN_FIGURES = re.compile(r"\d\d?([-/.])\d\d?\1(\d{4}|\d\d)(?: |$)")
_MONTH_NAMED = re.compile(r"\d\d?-[A-Za-z]{3}-(\d{4}|\d\d)(?: |$)")


class DateAccumulator:
    def __init__(self, example: str, sample: pa.StringArray) -> None:
        self._sample = sample
        self._spread = Spread(_DAYS)
        self._iso = bool(_ISO.match(example))
        self._has_more = ":" in example or " " in example
        self._layout = "%Y-%m-%d" if self._iso else self._common_layout(example)

    def add(self, cells: pa.StringArray) -> None:
        texts, counts = _tally(self._day_parts(cells) if self._layout else cells)
        days = _strptime(texts, self._layout) if self._layout else np.full(len(texts), np.nan)
        # A year in two digits, read as one in four, is missed too.
        missed = np.flatnonzero(~(days >= _DAYS.lowest))
        if len(missed) > 50 or any(map(_may_be_date, texts.take(missed).to_pylist() if len(missed) else ())):
            parsed = self._format.parse(texts.take(missed))
            days[missed] = np.where(np.isnat(parsed), np.nan, parsed.astype(np.int64) + float(_EPOCH))
        self._spread.add(days, counts)

    def result(self) -> Extent | None:
        bounds = self._spread.bounds()
        return bounds and _extent(*bounds)

    @cached_property
    def _format(self) -> DateFormat:
        return date_format(self._sample)

    def _common_layout(self, example: str) -> str | None:
        if found := _MONTH_NAMED.match(example):
            return f"%d-%b-{_year_code(found[1])}"
        if not (found := _IN_FIGURES.match(example)):
            return None
        layouts = [found[1].join((*order, _year_code(found[2]))) for order in (("%d", "%m"), ("%m", "%d"))]
        texts = self._day_parts(self._sample)
        day_first, month_first = (pc.strptime(texts, layout, "s", error_is_null=True).null_count for layout in layouts)
        return layouts[day_first > month_first if day_first != month_first else not self._format.day_first]

    def _day_parts(self, cells: pa.StringArray) -> pa.StringArray:
        if not self._has_more:
            return cells
        cells = pc.ascii_ltrim_whitespace(cells)
        if self._iso:
            return pc.utf8_slice_codeunits(cells, 0, 10)
        parts = pc.split_pattern(cells, " ", max_splits=1)
        return parts.values.take(parts.offsets[:-1])


class PeriodAccumulator:
    def __init__(self) -> None:
        self._spread = Spread(_PERIOD_STARTS)
        self._ends: dict[float, int] = {}

    def add(self, cells: pa.StringArray) -> None:
        texts, counts = _tally(cells)
        starts = np.full(len(texts), np.nan)
        for place, text in enumerate(texts.to_pylist()):
            if span := period_span(text):
                start, end = (day.toordinal() for day in span)
                starts[place] = start
                self._ends[start] = max(end, self._ends.get(start, end))
        self._spread.add(starts, counts)

    def result(self) -> Extent | None:
        if not (bounds := self._spread.bounds()):
            return None
        return _extent(bounds[0], max(end for start, end in self._ends.items() if bounds[0] <= start <= bounds[1]))


def _tally(cells: pa.StringArray) -> tuple[pa.StringArray, np.ndarray]:
    tally = cells.value_counts()
    return tally.field(0), tally.field(1).to_numpy()


def _strptime(texts: pa.StringArray, layout: str) -> np.ndarray:
    seconds = pc.strptime(texts, layout, "s", error_is_null=True).view(pa.int64())
    return seconds.to_numpy(zero_copy_only=False) / 86400 + _EPOCH


def _may_be_date(text: str) -> bool:
    return sum(map(str.isdigit, text)) > 2


def _year_code(year: str) -> str:
    return "%Y" if len(year) == 4 else "%y"


def _extent(first: float, last: float) -> Extent:
    return Extent(days=(date.fromordinal(int(first)).isoformat(), date.fromordinal(int(last)).isoformat()))
