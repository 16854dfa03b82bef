"""Finds the columns of a table that could hold times or positions, and measures them in one pass over every row."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.coverage.empty_rows import figures_of_series, has_figures
from tagger.coverage.extent import FIGURES, NO_DATE, Extent
from tagger.coverage.hints import Hints, hints
from tagger.coverage.periods import is_period_code, may_be_period, read_periods
from tagger.coverage.space import (
    DegreeAccumulator,
    GeometryAccumulator,
    PairAccumulator,
    ends_in_pair,
    is_rare_geometry,
)
from tagger.coverage.time import CountedDateAccumulator, DateAccumulator, PeriodAccumulator
from tagger.evidence.observation import ColumnObservation
from tagger.primitives.arrays import literal, strings, to_arrow
from tagger.primitives.dates import DateFormat, date_format
from tagger.primitives.degrees import is_marked, read_degrees
from tagger.tables.table import Table

_LOOKED_AT = 5
_NUMBERS = ("integer", "float")
_FINE_DEGREES = re.compile(r"[-+−]?(?:[1-3]\d\d|\d?\d)?[.,]\d{4,}$")
_ANGLE = re.compile(r"[A-ZÖØ]? ?[-+−–(]? ?\d{1,3}(?!\d)")
_DEGREE_MARKS = re.compile(
    r"(?:\d ?[°º˚] ?\d.*|\d[.,]\d{3,} ?°? ?)(?P<after>[NSEWO])$|^(?P<before>[NSEWO]) ?\d+(?: ?[°º˚] ?\d|[.,]\d{4})"
)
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
_DIGIT = re.compile(r"\d")
_TO_DATE = re.compile(r"(?<=\w)[ _]to[ _]date")
_YEAR_OR_PART = re.compile(r"(?:1,?[5-9]|2[,.]?[01])\d\d(?:\.?[0-5]?\d|\d\d|(?:19|20)\d\d)?(?:[.,]0+)?$")
# A figure with a statistical office's flag, as "13.6 p" or "247 [r]".
_FLAGGED = re.compile(r"[-<>~(\[]? ?\d[\d.,\s]*[)\]%]?\s*(?:[\[(]?(?:[^\W\d]{1,4}|\d)[\]).]?|[^\w\s]{1,3})?$")


class Accumulator(Protocol):
    def add(self, cells: pa.StringArray) -> None: ...
    def result(self) -> Extent | None: ...


class Measurer:
    """Consults no model, so what it finds stays true under any. Columns are known by their position in the table."""

    def __init__(self, table: Table, observed: Sequence[ColumnObservation]) -> None:
        self._table, self._observed = table, observed
        self._times: dict[int, Accumulator] = {}
        self._places: dict[int, Accumulator] = {}
        self._pairs: dict[tuple[int, int], PairAccumulator] = {}
        self._evident: dict[int, str] = {}
        self._formats: dict[int, DateFormat] = {}
        angles = []
        for position, column in enumerate(observed):
            examples = column.examples[:_LOOKED_AT]
            if not _DIGIT.search("".join(examples)):
                continue
            header = hints(column.header)
            if accumulator := self._time(position, examples, header):
                self._times[position] = accumulator
            elif accumulator := self._geometry(position, examples, header):
                self._places[position] = accumulator
            elif self._are_angles(position, examples, header):
                angles.append(position)
        # The columns of angles whose next column gives each row's hemisphere.
        self._letters = {at for at in angles if at + 1 < len(observed) and _are_hemispheres(observed[at + 1])}
        self._pair(angles)
        figures = [at for at, column in enumerate(observed) if at not in angles and _are_figures(column)]
        self._flagged = [at for at in figures if observed[at].primitive == "string"]
        self._figures = figures_of_series(table, observed, list(self._times), figures)
        self.positions = {*self._times, *self._places, *angles, *(at + 1 for at in self._letters), *self._figures}

    def add(self, cells: Mapping[int, pa.StringArray]) -> None:
        """The next rows of the columns at `positions`."""
        filled = to_arrow(has_figures([cells[position] for position in self._figures])) if self._figures else None
        for position, accumulator in self._times.items():
            accumulator.add(cells[position] if filled is None else cells[position].filter(filled))
        cells = {
            **cells,
            **{at: pc.binary_join_element_wise(cells[at], cells[at + 1], literal("")) for at in self._letters},
        }
        for position, accumulator in self._places.items():
            accumulator.add(cells[position])
        for (latitude, longitude), pair in self._pairs.items():
            pair.add(cells[latitude], cells[longitude])

    def extents(self) -> dict[int, Extent]:
        """By column index."""
        found = {at: extent for at, each in (self._times | self._places).items() if (extent := each.result())}
        for positions, pair in self._pairs.items():
            found.update(zip(positions, pair.results(), strict=False))
        for position, tag in self._evident.items():
            if position in found or tag == NO_DATE:
                found[position] = replace(found.get(position, Extent()), evident=tag)
        found.update({position: Extent(flagged=True) for position in self._flagged if position not in found})
        return {self._table.indexes[position]: extent for position, extent in found.items()}

    def _time(self, position: int, examples: Sequence[str], header: Hints) -> Accumulator | None:
        primitive = self._observed[position].primitive
        if primitive in ("date", "datetime"):
            return self._dates(position, max(examples, key=len), header)
        if primitive not in ("string", "postcode", *_NUMBERS):
            return None
        if _mostly(_COMPACT_DATE.match, examples):
            return None if header.names_code else DateAccumulator(examples[0], DateFormat())
        if primitive in _NUMBERS:
            counted = self._counted(position, examples, header)
            wide = len(examples[0]) in (5, 8) and examples[0].isdigit()
            if counted or not _mostly(_YEAR_OR_PART.match, examples) or (wide and not header.names_time):
                return counted
        elif _mostly(_STARTS_WITH_DATE.match, examples):
            return self._dates(position, next(filter(_STARTS_WITH_DATE.match, examples)), header)
        elif header.says("date") and (example := next(filter(_IN_FIGURES.match, examples), None)):
            return self._dates(position, example, header)
        elif _mostly(_SHORT_DATE.match, examples):
            self._evident[position] = NO_DATE
            return None
        elif not _mostly(may_be_period, examples) or (
            not header.names_time and _mostly(_SERIAL_NUMBER.search, examples)
        ):
            return None
        periods = [period for period in read_periods(examples, header) if period]
        if 2 * len(periods) < len(examples):
            return None
        bare_years = any(re.fullmatch(r"\d[,.]?\d{3}(?:[.,]0+)?", example) for example in examples)
        coded = not header.names_code and all(map(is_period_code, examples)) and all(p.exact for p in periods)
        following = len(examples) > 1 and all(not p.exact and p.last.year == p.first.year + 1 for p in periods)
        coded |= following and not header.names_code and max(map(len, examples)) <= 9
        if len(periods) == len(examples) and (coded or _is_time_itself(header)) and not bare_years:
            self._evident[position] = "period"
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
            ahead = hints(self._observed[position].header).ahead
            self._formats[position] = date_format(self._table.sample[position], ahead)
        return self._formats[position]

    @cached_property
    def _table_order(self) -> bool | None:
        """Whether the day is first in those of the table's dates that show or state their order."""
        orders = set()
        for position, column in enumerate(self._observed):
            if column.primitive in ("date", "datetime") and _IN_FIGURES.match(column.examples[0]):
                written, stated = self._format(position), hints(column.header).date_order
                sample = self._table.sample[position]
                turned = replace(written, day_first=not written.day_first)
                if np.isnat(turned.parse(sample)).sum() > np.isnat(written.parse(sample)).sum():
                    orders.add(written.day_first)
                elif stated in ("dmy", "mdy"):
                    orders.add(stated == "dmy")
        return orders.pop() if len(orders) == 1 else None

    def _monthly(self, position: int) -> bool:
        """Whether these are the firsts of several months, which the other order would make a few days of January."""
        days = self._format(position).parse(self._table.sample[position])
        days = np.unique(days[~np.isnat(days)])
        return len(days) > 2 and bool((days == days.astype("datetime64[M]")).all())

    def _counted(self, position: int, examples: Sequence[str], header: Hints) -> Accumulator | None:
        # "Spent to date" is an amount.
        if not (written := list(filter(_COUNTED.match, examples))) or _TO_DATE.search(header.text):
            return None
        numbers = [abs(float(text.replace(",", "."))) for text in written]
        per_day = next((unit for unit, (low, high) in _COUNTS.items() if low <= median(numbers) <= high), None)
        # Numbers that all fall on the hour are no ids or amounts.
        hours = per_day and per_day > 86_400 and len(numbers) > 2 and all(n % (per_day / 24) == 0 for n in numbers)
        dated = header.says("date") or header.text in ("ts", "epoch")
        eventful = header.says("event", "time", "updated", "expiry", "built", "birth")
        if not per_day or not (hours or dated or eventful or (per_day == 1 and header.says("day"))):
            return None
        other = header.says("money", "count", "total", "value", "duration", "id", "number", "code", "measure")
        if hours or "date" in header.heads or (not other and (dated or (eventful and per_day > 1))):
            self._evident[position] = "date"
        return CountedDateAccumulator(per_day)

    def _geometry(self, position: int, examples: Sequence[str], header: Hints) -> Accumulator | None:
        column = self._observed[position]
        if column.primitive not in ("geometry", "string"):
            return None
        if _mostly(is_rare_geometry, examples) and (column.primitive == "geometry" or header.says("coordinates")):
            self._evident[position] = "geometry"
        elif column.primitive == "string" and not any(map(ends_in_pair, examples)):
            return None
        elif (column.primitive == "geometry" or header.says("coordinates", "latitude")) and all(
            ends_in_pair(e) and len(e) < 45 for e in examples
        ):
            self._evident[position] = "geometry"
        return GeometryAccumulator(column.examples, header.longitude_first)

    def _are_angles(self, position: int, examples: Sequence[str], header: Hints) -> bool:
        primitive = self._observed[position].primitive
        if primitive not in ("string", *_NUMBERS):
            return False
        if not (header.axis or header.says("coordinates")):
            return _mostly(_FINE_DEGREES.match, examples) or _mostly(_DEGREE_MARKS.search, examples)
        # Whole numbers under "N" or "Long stay" must not be paired with a real coordinate.
        whole = all(text.isdecimal() for text in self._observed[position].examples)
        return _mostly(_ANGLE.match, examples) and (
            not whole or header.text.startswith(("latit", "longit")) or header.text in ("lat", "lon")
        )

    def _pair(self, angles: list[int]) -> None:
        """Each column of latitudes goes with the first free one of longitudes."""
        axes = {position: self._axis(position) for position in angles}
        angles = sorted(angles, key=lambda at: not hints(self._observed[at].header).says("latitude", "longitude"))
        latitudes, longitudes, unnamed = (
            [at for at in angles if axes[at] == axis] for axis in ("latitude", "longitude", None)
        )
        pairs = list(zip(latitudes, longitudes, strict=False))
        for pair in pairs:
            if all(map(self._is_evident_angle, pair)):
                self._evident.update(zip(pair, ("latitude", "longitude"), strict=True))
        if not pairs and len(unnamed) == 2:
            pairs = [(unnamed[0], unnamed[1])]
        # "West" beside "east" heads the side of a box, not a hemisphere.
        sides = len(latitudes) > 1 or len(longitudes) > 1
        negative = {at: not sides and at not in self._letters and _is_unsigned(self._observed[at]) for at in angles}
        for pair in pairs:
            self._pairs[pair] = PairAccumulator([negative[at] for at in pair], self._observed[pair[1]].examples)
        for position in set(angles).difference(*pairs):
            self._places[position] = DegreeAccumulator(negative[position])

    def _axis(self, position: int) -> str | None:
        column = self._observed[position]
        found = _DEGREE_MARKS.search(column.examples[0])
        letter = found and (found["after"] or found["before"])
        return ("latitude" if letter in "NS" else "longitude") if letter else hints(column.header).axis

    def _is_evident_angle(self, position: int) -> bool:
        column = self._observed[position]
        if _mostly(_DEGREE_MARKS.search, column.examples):
            return True
        header = hints(column.header)
        signed = "°" in column.examples[0] or header.says("south", "west") or position in self._letters
        if not (signed or header.says("latitude", "longitude")):
            return False
        degrees = read_degrees(strings(column.examples))
        return bool((np.abs(degrees) <= 360).mean() > 0.7 and (degrees % 1 > 0).any())


def _are_hemispheres(column: ColumnObservation) -> bool:
    letters = set(column.examples)
    header = hints(column.header)
    # The side of a street or the way that a sign faces has the same letters.
    named = header.axis or re.search(r"hem|^[nsewo]\W?[nsewo]$", header.text)
    return bool(letters and named) and (letters <= set("NS") or letters <= set("EWO"))


def _is_unsigned(column: ColumnObservation) -> bool:
    """Whether the header gives the hemisphere that the values leave out."""
    if not hints(column.header).negative:
        return False
    return not any(re.search("[-−–A-Z]", text) for text in column.examples if is_marked(text) or "-" in text)


def _is_time_itself(header: Hints) -> bool:
    if header.says("week", "quarter", "half", "financial-year"):
        return not header.says("count", "total", "money")
    return bool(header.heads & {"year", "period", "month", "date", "time"})


def _are_figures(column: ColumnObservation) -> bool:
    if column.primitive != "string":
        return column.primitive in FIGURES
    figures = [text for text in column.examples if _DIGIT.search(text)]
    remarks = len(column.examples) - len(figures)
    return bool(figures) and remarks <= len(figures) + 2 and all(map(_FLAGGED.match, figures))


def _mostly(test: Callable[[str], object], examples: Sequence[str]) -> bool:
    """Most columns are turned away by their first three values."""
    return any(map(test, examples[:3])) and 2 * sum(map(bool, map(test, examples))) >= len(examples)
