"""Accumulators for the first and last day of a column of dates, or of years and other periods."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.coverage.extent import Extent, join_spans
from tagger.coverage.hints import Hints
from tagger.coverage.periods import read_periods
from tagger.coverage.spread import Scale, Spread
from tagger.primitives.arrays import median, to_arrow, to_numpy
from tagger.primitives.dates import DateFormat
from tagger.primitives.degrees import plain_numbers
from tagger.primitives.numbers import number_format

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
_SHORT_YEAR = re.compile(r"(?!.*\d{4})", re.ASCII)
# Among two-digit years, these are what people type for "none".
_TYPED_FOR_NONE = np.array([date(*day).toordinal() for day in ((1999, 9, 9), (1999, 12, 30), (2011, 11, 11))])
# A column of periods has few different values, and each is parsed in Python.
_MOST_PERIODS = 20_000
_SERIAL_ZERO = date(1899, 12, 30).toordinal()


class DateAccumulator:
    def __init__(self, example: str, written: DateFormat) -> None:
        self._format = written
        self._spread = Spread(_DAYS)
        self._iso = bool(_ISO.match(example))
        # Until a cell is found that Arrow cannot cast, which is quicker still.
        self._only_iso = self._iso
        self._short_years = bool(_SHORT_YEAR.match(example))
        self._has_more = ":" in example or " " in example
        self._layout = "%Y-%m-%d" if self._iso else self._common_layout(example)
        self._cut = bool(self._layout or _IN_FIGURES.match(example) or _MONTH_NAMED.match(example))

    def add(self, cells: pa.StringArray) -> None:
        cells = self._day_parts(cells) if self._cut else cells
        if self._only_iso and len(cells):
            try:
                numbers = to_numpy(cells.cast(pa.date32()).view(pa.int32()))
            except pa.ArrowInvalid:
                self._only_iso = False
            else:
                counts = np.bincount(numbers - numbers.min())
                self._spread.add(np.flatnonzero(counts) + float(numbers.min() + _EPOCH), counts[counts > 0])
                return
        texts, counts = _tally(cells)
        days = _strptime(texts, self._layout) if self._layout else np.full(len(texts), np.nan)
        # A year in two digits, read as one in four, is missed too.
        missed = np.flatnonzero(~(days >= _DAYS.lowest))
        if len(missed) > 50 or any(map(_may_be_date, texts.take(to_arrow(missed)).to_pylist() if len(missed) else ())):
            parsed = self._format.parse(texts.take(to_arrow(missed)))
            days[missed] = np.where(np.isnat(parsed), np.nan, parsed.astype(np.int64) + float(_EPOCH))
        self._spread.add(days, counts)

    def result(self) -> Extent | None:
        extent = _extent_of_days(self._spread, self._short_years)
        if extent and extent.days and not self._format.certain:
            return replace(extent, days=(extent.days[0][:4], extent.days[1][:4]))
        return extent

    def _common_layout(self, example: str) -> str | None:
        if self._short_years:
            return None
        if _MONTH_NAMED.match(example):
            return "%d-%b-%Y"
        found = _IN_FIGURES.match(example)
        return found and found[1].join(("%d", "%m", "%Y") if self._format.day_first else ("%m", "%d", "%Y"))

    def _day_parts(self, cells: pa.StringArray) -> pa.StringArray:
        if not self._has_more:
            return cells
        cells = pc.ascii_ltrim_whitespace(cells)
        if self._iso:
            return pc.utf8_slice_codeunits(cells, 0, 10)
        parts = pc.split_pattern(cells, " ", max_splits=1)
        return parts.values.take(parts.offsets[:-1])


class CountedDateAccumulator:
    """Days as a spreadsheet counts them, or time since 1970 in units of which a day has `per_day`."""

    def __init__(self, per_day: int) -> None:
        self._per_day = per_day
        self._spread = Spread(_DAYS)

    def add(self, cells: pa.StringArray) -> None:
        numbers = plain_numbers(cells)
        if numbers is None:
            numbers = number_format(cells[:100]).parse(cells)
        days = numbers[np.abs(numbers) > 1] // self._per_day
        self._spread.add(days + (_SERIAL_ZERO if self._per_day == 1 else _EPOCH))

    def result(self) -> Extent | None:
        return _extent_of_days(self._spread)


class PeriodAccumulator:
    def __init__(self, header: Hints) -> None:
        self._header = header
        self._counts: Counter[str] = Counter()

    def add(self, cells: pa.StringArray) -> None:
        if len(self._counts) <= _MOST_PERIODS:
            texts, counts = _tally(cells)
            self._counts.update(dict(zip(texts.to_pylist(), counts.tolist(), strict=True)))

    def result(self) -> Extent | None:
        if len(self._counts) > _MOST_PERIODS:
            return None
        read = zip(read_periods(list(self._counts), self._header), self._counts.values(), strict=True)
        counted = [(period, count) for period, count in read if period]
        spread = Spread(_PERIOD_STARTS)
        spread.add(np.array([p.first.toordinal() for p, _ in counted], float), np.array([n for _, n in counted]))
        if not (bounds := spread.bounds()):
            return None
        periods = [period for period, _ in counted if bounds[0] <= period.first.toordinal() <= bounds[1]]
        years = {year for period in periods for year in range(period.first.year, period.last.year + 1)}
        return Extent(days=join_spans([period.span for period in periods]), years=tuple(sorted(years)))


def _extent_of_days(spread: Spread, short_years: bool = False) -> Extent | None:
    days, counts = spread.tally()
    real = ~_stand_ins(days, counts, short_years)
    days = spread.without_strays(days[real], counts[real])
    if not len(days):
        return None
    dates = (days - _EPOCH).astype("datetime64[D]")
    years = set((dates.astype("datetime64[Y]").astype(int) + 1970).tolist())
    return Extent(days=(str(dates[0]), str(dates[-1])), years=tuple(sorted(years)))


def _stand_ins(days: np.ndarray, counts: np.ndarray, short_years: bool) -> np.ndarray:
    """Which are a first or last day of a year that lies far outside all the ordinary days, as "31/12/99" does."""
    dates = (days - _EPOCH).astype("datetime64[D]")
    round_ = (dates + 1).astype("datetime64[Y]") != (dates - 1).astype("datetime64[Y]")
    # A day that is written once, and in full, is more likely meant.
    suspect = round_ | np.isin(days, _TYPED_FOR_NONE) if short_years else round_ & (counts > 1)
    others = days[~suspect]
    if not suspect.any() or len(others) < 2 * round_.sum():
        return np.zeros(len(days), bool)
    far = max(2 * 365, 5 * median(np.diff(others)))
    return suspect & ((days < others[0] - far) | (days > others[-1] + far))


def _tally(cells: pa.StringArray) -> tuple[pa.StringArray, np.ndarray]:
    tally = cells.value_counts()
    return tally.field(0), to_numpy(tally.field(1))


def _strptime(texts: pa.StringArray, layout: str) -> np.ndarray:
    seconds = pc.strptime(texts, layout, "s", error_is_null=True).view(pa.int64())
    return to_numpy(seconds) / 86400 + _EPOCH


def _may_be_date(text: str) -> bool:
    return sum(map(str.isdigit, text)) > 2
