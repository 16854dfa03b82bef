"""Dates in any spelling, with day-first or month-first decided for the whole column."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.texts import Pattern, flags, trimmed

MONTH_NAME = f"(?i:{'|'.join(CONVENTIONS.months)})"
CLOCK = (
    r"(?:(?:[01]?\d|2[0-4]) ?[:h][0-5]\d(?::[0-6]\d(?:[.,:]\d+)?)?(?i: ?[ap]\.? ?m\.?| ?uhr| ?uur| ?h)?"
    r"|(?:0?\d|1[0-2])(?:\.[0-5]\d)?(?i: ?[ap]\.? ?m\.?| ?noon))"
)
_THEN_CLOCK = rf"(?:T|,? +|:| - ){CLOCK}(?: ?(?:Z|[A-Z]{{3,4}}|[-+]\d\d(?::?\d\d)?))?"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_WEEKDAY = r"(?:[A-Za-zéáÉÁ]{2,10}\.?,? )?"
_ORDINAL = r"(?i:st|nd|rd|th|er|e|º|\.)?"
_JOIN = r"(?:[-/. ,]*| del? | of )"
_ANY_YEAR = rf"(?P<year>{_YEAR}|\d\d)"
_NAMED = f"(?P<month>{MONTH_NAME})"

_EITHER_WAY = rf"{_WEEKDAY}(?P<first>{_DAY})[-/.](?P<second>{_DAY})[-/.]{_ANY_YEAR}"
_LAYOUTS = (
    rf"(?P<year>{_YEAR})[-/.](?P<month>{_MONTH})[-/.](?P<day>{_DAY})",
    _EITHER_WAY,
    rf"{_WEEKDAY}(?P<day>{_DAY}){_ORDINAL}{_JOIN}{_NAMED}{_JOIN}{_ANY_YEAR}",
    rf"{_WEEKDAY}{_NAMED}[-/. ]+(?P<day>{_DAY}){_ORDINAL}(?: {CLOCK}(?: [A-Z]+)?)?[-/, ]+{_ANY_YEAR}",
    rf"(?P<year>{_YEAR})[-/. ]{_NAMED}[-/. ](?P<day>{_DAY})",
)
_ANY_LAYOUT = re.sub(r"\?P<\w+>", "?:", "|".join(_LAYOUTS))
_COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])"

DATE = Pattern(rf"(?:{_ANY_LAYOUT})(?:{_THEN_CLOCK}|Z)?", needs=("9", "-/. Aa"), shortest=6, longest=60)
DATE_AND_TIME = Pattern(rf".*\d{_THEN_CLOCK}", needs=(":",), longest=60, within=DATE)
COMPACT_DATE = Pattern(rf"{_COMPACT}(?:T?\d{{4}}(?:\d\d)?Z?|\.0)?", without="a-/ ", shortest=8, longest=16)
# Days since 1899-12-30, as spreadsheets count them, from 1954 to 2064.
SERIAL = Pattern(r"[2-5]\d{4}(?:\.\d+)?", without="Aa-/ ", shortest=5)
# Seconds or milliseconds since 1970, from 2001 to 2033.
UNIX_TIME = Pattern(r"1\d{9}(?:\d{3})?(?:\.\d+)?", without="Aa-/ ", shortest=10)

# Two-digit years are read as POSIX reads them.
_FIRST_SHORT_YEAR = 69


@dataclass(frozen=True)
class DateFormat:
    day_first: bool = True
    # False where the order is a guess, because every cell could be read either way and some then differ.
    certain: bool = True

    def parse(self, cells: pa.StringArray) -> np.ndarray:
        """The cells as datetime64[D], with NaT for each that is no date. Bare numbers are read as serials."""
        texts = trimmed(cells)
        days = np.full(len(texts), "NaT", "datetime64[D]")
        for layout in (*_LAYOUTS, _COMPACT):
            pending = np.isnat(days) & texts.matching(COMPACT_DATE if layout is _COMPACT else DATE)
            if pending.any():
                found, parts = _parts(texts.where(pending), layout)
                days[np.flatnonzero(pending)[found]] = self._days(parts)
        for pattern, epoch, per_day in ((SERIAL, "1899-12-30", 1), (UNIX_TIME, "1970-01-01", 86400)):
            chosen = texts.matching(pattern) & np.isnat(days)
            counts = texts.where(chosen).cast(pa.float64()).to_numpy()
            counts = np.where(counts > 1e11, counts / 1000, counts)
            days[chosen] = np.datetime64(epoch) + (counts // per_day).astype(int)
        return days

    def _days(self, parts: dict[str, np.ndarray]) -> np.ndarray:
        if "first" in parts:
            day, month = (parts["first"], parts["second"])[:: 1 if self.day_first else -1]
        else:
            day, month = parts["day"], parts["month"]
        year = parts["year"]
        year = year + np.select([year < _FIRST_SHORT_YEAR, year < 100], [2000, 1900])
        months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        days = months.astype("datetime64[D]") + (day - 1)
        real = (month <= 12) & (days.astype("datetime64[M]") == months)
        return np.where(real, days, np.datetime64("NaT", "D"))


def date_format(cells: pa.StringArray) -> DateFormat:
    """The order of day and month that reads most of a column's cells."""
    texts = trimmed(cells)
    dates = texts.where(texts.matching(DATE))
    _, parts = _parts(dates, _EITHER_WAY)
    first, second = parts["first"], parts["second"]
    if lead := int((first > 12).sum() - (second > 12).sum()):
        return DateFormat(day_first=lead > 0)
    if (first == second).all():
        return DateFormat()
    # A monthly series falls on the first; otherwise days vary more than months do.
    if (first == 1).all() or (second == 1).all():
        return DateFormat(bool((first == 1).all()), certain=False)
    return DateFormat(len(set(first.tolist())) >= len(set(second.tolist())), certain=False)


def _parts(dates: pa.StringArray, layout: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    end = "" if layout is _COMPACT else r"(?:$|[TZ ,:])"
    groups = pc.extract_regex(dates, f"^{layout}{end}")
    found = groups.is_valid()
    groups = groups.filter(found)
    return flags(found), {field.name: _integers(groups.field(field.name)) for field in groups.type}


def _integers(part: pa.StringArray) -> np.ndarray:
    """A part of a date has few different values, so each is converted once."""
    encoded = part.dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    numbers = [int(text) if text.isdigit() else CONVENTIONS.months.get(text.lower(), 13) for text in texts]
    return np.array(numbers, dtype=int)[encoded.indices.to_numpy()]
