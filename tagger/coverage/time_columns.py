"""Which columns of a table could hold times, and how each is to be read."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median

import numpy as np
import pyarrow as pa

from tagger.coverage.candidates import NUMBERS, Accumulator, Candidate
from tagger.coverage.extent import NO_DATE
from tagger.coverage.hints import Hints
from tagger.coverage.periods import are_weeks, is_period_code, may_be_period, read_periods
from tagger.coverage.time import CountedDateAccumulator, DateAccumulator, PeriodAccumulator
from tagger.primitives.dates import DateFormat, date_format

_COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:T?\d{4,6}Z?|\.0)?$")
# Dates count as text where most are "9999-12-31", or each is followed by a remark.
_STARTS_WITH_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})(?:[ T]|$)")
_SHORT_DATE = re.compile(r"\d\d?([-/.])\d\d?\1\d\d$")
_IN_FIGURES = re.compile(r"\D{0,12}\d\d?[-/.] ?\d\d?[-/.] ?\d\d")
_COUNTED = re.compile(r"-?\d{5,16}(?:[.,]\d+)?$")
# The sizes of a spreadsheet's days, and of seconds, milliseconds and microseconds since 1970, by their number a day.
_COUNTS = {1: (1e4, 6e4), 86_400: (1e8, 4e9), 86_400_000: (1e10, 4e12), 86_400_000_000: (1e14, 4e15)}
# As in "PRC-22.023/2018": three figures or more that are no year.
_SERIAL_NUMBER = re.compile(r"(?<!\d)(?!(?:1[5-9]|2[01])\d\d(?!\d))\d{3}")
_TO_DATE = re.compile(r"(?<=\w)[ _]to[ _]date")
_YEAR_OR_PART = re.compile(r"(?:1,?[5-9]|2[,.]?[01])\d\d(?:\.?[0-5]?\d|\d\d|(?:19|20)\d\d)?(?:[.,]0+)?$")


class TimeColumns:
    """`accumulators` and `evident` (see `Extent`) are by position in the table."""

    def __init__(self, columns: Sequence[Candidate], sample: Sequence[pa.StringArray]) -> None:
        self._columns = {column.position: column for column in columns}
        self._sample = sample
        self._formats: dict[int, DateFormat] = {}
        self.evident: dict[int, str] = {}
        self.accumulators = {column.position: made for column in columns if (made := self._accumulator(column))}

    def _accumulator(self, column: Candidate) -> Accumulator | None:
        position, primitive, header, examples = column.position, column.primitive, column.header, column.examples[:5]
        if primitive in ("date", "datetime"):
            return self._dates(position, max(examples, key=len), header)
        if primitive not in ("string", "postcode", *NUMBERS):
            return None
        if column.mostly(_COMPACT_DATE.match):
            return None if header.names_code else DateAccumulator(examples[0], DateFormat())
        if primitive in NUMBERS:
            counted = self._counted(column)
            wide = len(examples[0]) in (5, 8) and examples[0].isdigit()
            if counted or not column.mostly(_YEAR_OR_PART.match) or (wide and not header.names_time):
                return counted
        elif column.mostly(_STARTS_WITH_DATE.match):
            return self._dates(position, next(filter(_STARTS_WITH_DATE.match, examples)), header)
        elif header.says("date") and (example := next(filter(_IN_FIGURES.match, examples), None)):
            return self._dates(position, example, header)
        elif column.mostly(_SHORT_DATE.match):
            self.evident[position] = NO_DATE
            return None
        elif not column.mostly(may_be_period) or (not header.names_time and column.mostly(_SERIAL_NUMBER.search)):
            return None
        return self._periods(column)

    def _periods(self, column: Candidate) -> Accumulator | None:
        position, header, examples = column.position, column.header, column.examples[:5]
        periods = [period for period in read_periods(examples, header) if period]
        if 2 * len(periods) < len(examples):
            return None
        bare_years = all(re.fullmatch(r"\d[,.]?\d{3}(?:[.,]0+)?", example) for example in examples)
        coded = not header.names_code and all(map(is_period_code, examples)) and all(p.exact for p in periods)
        following = len(examples) > 1 and all(not p.exact and p.last.year == p.first.year + 1 for p in periods)
        coded |= not header.names_code and are_weeks(column.examples)
        coded |= following and not header.names_code and max(map(len, examples)) <= 9
        if len(periods) == len(examples) and (coded or _is_time_itself(header)) and not bare_years:
            self.evident[position] = "period"
        return PeriodAccumulator(header)

    def _dates(self, position: int, example: str, header: Hints) -> Accumulator:
        if not _IN_FIGURES.match(example) and re.search(r"\d{4}", example):
            return DateAccumulator(example, DateFormat())
        written, stated = self._format(position), header.date_order
        if stated == "ymd":
            written = replace(written, year_first=True, certain=True, last_year=DateFormat().last_year)
        elif not written.certain:
            if stated or self._table_order is not None:
                written = replace(written, day_first=stated == "dmy" if stated else bool(self._table_order))
            written = replace(written, certain=bool(stated) or self._table_order is not None or self._monthly(position))
        return DateAccumulator(example, written)

    def _format(self, position: int) -> DateFormat:
        if position not in self._formats:
            ahead = self._columns[position].header.ahead
            self._formats[position] = date_format(self._sample[position], ahead)
        return self._formats[position]

    @cached_property
    def _table_order(self) -> bool | None:
        """Whether the day is first in those of the table's dates that show or state their order."""
        orders = set()
        for position, column in self._columns.items():
            if column.primitive in ("date", "datetime") and _IN_FIGURES.match(column.examples[0]):
                written, stated = self._format(position), column.header.date_order
                sample = self._sample[position]
                turned = replace(written, day_first=not written.day_first)
                if np.isnat(turned.parse(sample)).sum() > np.isnat(written.parse(sample)).sum():
                    orders.add(written.day_first)
                elif stated in ("dmy", "mdy"):
                    orders.add(stated == "dmy")
        return orders.pop() if len(orders) == 1 else None

    def _monthly(self, position: int) -> bool:
        """Whether these are the firsts of several months, which the other order would make a few days of January."""
        days = self._format(position).parse(self._sample[position])
        days = days[~np.isnat(days)]
        return len(set(days.tolist())) > 2 and bool((days == days.astype("datetime64[M]")).all())

    def _counted(self, column: Candidate) -> Accumulator | None:
        position, header, examples = column.position, column.header, column.examples
        # "Spent to date" is an amount.
        if not (written := list(filter(_COUNTED.match, examples))) or _TO_DATE.search(header.text):
            return None
        numbers = [abs(float(text.replace(",", "."))) for text in written]
        per_day = next((unit for unit, (low, high) in _COUNTS.items() if low <= median(numbers) <= high), None)
        # Numbers that all fall on the hour are no ids or amounts.
        hours = per_day and per_day > 86_400 and len(numbers) > 2 and all(n % (per_day / 24) == 0 for n in numbers)
        dated = header.says("date", "day") or header.text in ("ts", "epoch")
        eventful = header.says("event", "time", "updated", "expiry", "built", "birth")
        if not per_day or not (hours or dated or eventful):
            return None
        other = header.says("money", "count", "total", "value", "duration", "id", "number", "code", "measure")
        if hours or "date" in header.heads or (not other and (dated or (eventful and per_day > 1))):
            self.evident[position] = "date"
        return CountedDateAccumulator(per_day)


def _is_time_itself(header: Hints) -> bool:
    if header.says("week", "quarter", "half", "financial-year"):
        return not header.says("count", "total", "money")
    return bool(header.heads & {"year", "period", "month", "date", "time"})
