"""Dates in any spelling, with day-first or month-first decided for the whole column."""

import re
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import median, to_numpy
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.texts import Pattern, Texts, flags, trimmed
from tagger.text import split_words

MONTH_NAME = f"(?i:{'|'.join(CONVENTIONS.months)})"
CLOCK = (
    r"(?:(?:[01]?\d|2[0-4]) ?[:h][0-5]\d(?::[0-6]\d(?:[.,:]\d+)?)?(?i: ?[ap]\.? ?m\.?| ?uhr| ?uur| ?h)?"
    r"|(?:0?\d|1[0-2])(?:\.[0-5]\d)?(?i: ?[ap]\.? ?m\.?| ?noon))"
)
_THEN_CLOCK = (
    rf"(?:T|,? +(?:(?:at|à|um|om|kl\.?|klo|ore|às|a las) )?|:| - )(?:{CLOCK}|[0-2]?\d\.[0-5]\d(?:\.[0-5]\d)?)"
    r"(?: ?(?:Z|[A-Z]{3,4}|(?:GMT|UTC)?[-+]\d\d(?::?\d\d)?))?"
)
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_WORD = "[A-Za-zÀ-ž]"
_WEEKDAY = rf"(?:{_WORD}{{2,12}}(?:-feira)?\.?,? (?:den )?)?"
_ORDINAL = r"(?i:st|nd|rd|th|er|e|º|\.)?"
_JOIN = r"(?:[-/. ,]*|\.? del? | of )"
_MARK = r"(?:[-/]|\. ?)"
_ANY_YEAR = rf"(?P<year>{_YEAR}|\d\d)"
# Which words are months is looked up afterwards, since a pattern that lists them all is slow to compile.
_NAMED = f"(?P<month>{_WORD}{{3,}})"

_EITHER_WAY = rf"{_WEEKDAY}(?P<first>{_DAY}){_MARK}(?P<second>{_DAY}){_MARK}{_ANY_YEAR}"
_SHORT_YEAR_FIRST = rf"(?P<year>\d\d){_MARK}(?P<month>{_MONTH}){_MARK}(?P<day>{_DAY})"
_IN_FIGURES = (rf"(?P<year>{_YEAR}){_MARK}(?P<month>{_MONTH}){_MARK}(?P<day>{_DAY})", _EITHER_WAY)
_IN_WORDS = (
    rf"{_WEEKDAY}(?P<day>{_DAY}){_ORDINAL}{_JOIN}{_NAMED}{_JOIN}{_ANY_YEAR}",
    rf"{_WEEKDAY}{_NAMED}[-/. ]+(?P<day>{_DAY}){_ORDINAL}(?: {CLOCK}(?: [A-Z]+)?)?[-/, ]+{_ANY_YEAR}",
    rf"(?P<year>{_YEAR})[-/. ]{_NAMED}[-/. ](?P<day>{_DAY})",
)
_ANY_LAYOUT = re.sub(r"\?P<\w+>", "?:", "|".join((*_IN_FIGURES, *_IN_WORDS)))
_STARTS_IN_FIGURES = re.compile(rf"{_WEEKDAY}\d+{_MARK}\d+{_MARK}\d")
_COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])"


def _has_month(text: str) -> bool:
    if _STARTS_IN_FIGURES.match(text):
        return True
    return any(len(word) > 2 and word.lower() in CONVENTIONS.months for word in split_words(text))


_DATE_REGEX = rf"(?:{_ANY_LAYOUT})(?:\.| ?r\.?| roku)?(?:{_THEN_CLOCK}|Z|[-+]\d\d:\d\d)?"
DATE = Pattern(_DATE_REGEX, needs=("9", "-/. Aa"), shortest=6, longest=60, check=_has_month)
DATE_AND_TIME = Pattern(rf".*\d{_THEN_CLOCK}", needs=(":",), longest=60, within=DATE)
COMPACT_DATE = Pattern(rf"{_COMPACT}(?:T?\d{{4}}(?:\d\d)?Z?|\.0)?", without="a-/ ", shortest=8, longest=16)
# Days since 1899-12-30, as spreadsheets count them, from 1954 to 2064.
SERIAL = Pattern(r"[2-5]\d{4}(?:\.\d+)?", without="Aa-/ ", shortest=5)
# Seconds or milliseconds since 1970, from 2001 to 2033.
UNIX_TIME = Pattern(r"1\d{9}(?:\d{3})?(?:\.\d+)?", without="Aa-/ ", shortest=10)

# How many years from now a two-digit year may lie: in a column of any dates, and in one of things yet to happen.
_SOON, _FAR_AHEAD = 10, 62
_USUAL_DAYS = (1, 15, 16, 28, 29, 30, 31)


def _this_year() -> int:
    return date.today().year


@dataclass(frozen=True)
class DateFormat:
    day_first: bool = True
    # False where the order is a guess, because every cell could be read either way and some then differ.
    certain: bool = True
    # A two-digit year is read as this year or one of the 99 before it.
    last_year: int = field(default_factory=lambda: _this_year() + _SOON)
    # Whether "21-03-04" starts with its year.
    year_first: bool = False

    def parse(self, cells: pa.StringArray) -> np.ndarray:
        """The cells as datetime64[D], with NaT for each that is no date. Bare numbers are read as serials."""
        texts = trimmed(cells)
        days = np.full(len(texts), "NaT", "datetime64[D]")
        dated = texts.holding("9") & texts.holding("-/. Aa")
        for layout in (*[_SHORT_YEAR_FIRST] * self.year_first, *_IN_FIGURES, *_IN_WORDS, _COMPACT):
            pending = np.isnat(days) & (texts.matching(COMPACT_DATE) if layout is _COMPACT else dated)
            if pending.any():
                found, parts = _parts(texts.where(pending), layout)
                days[np.flatnonzero(pending)[found]] = self._days(parts)
        for pattern, epoch, per_day in ((SERIAL, "1899-12-30", 1), (UNIX_TIME, "1970-01-01", 86400)):
            chosen = texts.matching(pattern) & np.isnat(days)
            counts = to_numpy(texts.where(chosen).cast(pa.float64()))
            counts = np.where(counts > 1e11, counts / 1000, counts)
            days[chosen] = np.datetime64(epoch) + (counts // per_day).astype(int)
        return days

    def _days(self, parts: dict[str, np.ndarray]) -> np.ndarray:
        if "first" in parts:
            day, month = (parts["first"], parts["second"])[:: 1 if self.day_first else -1]
        else:
            day, month = parts["day"], parts["month"]
        year = parts["year"]
        year = np.where(year < 100, self.last_year - (self.last_year - year) % 100, year)
        months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        days = months.astype("datetime64[D]") + (day - 1)
        real = (month <= 12) & (days.astype("datetime64[M]") == months)
        return np.where(real, days, np.datetime64("NaT", "D"))


def date_format(cells: pa.StringArray, ahead: bool | None = None) -> DateFormat:
    """The order of day and month that reads most of a column's cells, and the century of its two-digit years.

    `ahead` is true for dates that may lie far ahead, as expiries do, and false for those that cannot, as births.
    """
    texts = trimmed(cells)
    dates = texts.where(texts.holding("9"))
    found, parts = _parts(dates, _EITHER_WAY)
    years = parts["year"]
    if (texts.holding("Aa")[texts.holding("9")] & ~found).any():
        years = np.concatenate([years, *(_parts(dates, layout)[1]["year"] for layout in _IN_WORDS[:2])])
    dotted = bool(found.any()) and "." in dates[int(found.argmax())].as_py()[:3]
    day_first, certain = _order(parts["first"], parts["second"], dotted)
    return DateFormat(day_first, certain, last_short_year(years[years < 100], ahead))


def last_short_year(years: np.ndarray, ahead: bool | None = None) -> int:
    """The last of the hundred years in which a column's two-digit years lie, chosen to keep them together."""
    now = _this_year()
    if ahead is not None or not len(years):
        return now + {True: _FAR_AHEAD, False: 0, None: _SOON}[ahead]
    different = np.flatnonzero(np.bincount(years))
    start = different[np.diff(different, prepend=different[-1] - 100).argmax()]
    middle = int(start + median((years - start) % 100))
    # The run of years goes where its middle is not far in the future.
    first = now + _SOON - (now + _SOON - middle) % 100 - (middle - int(start))
    return min(first + int(((different - start) % 100).max()) + _SOON, first + 99, now + _FAR_AHEAD)


def look_like_codes(cells: pa.StringArray) -> bool:
    """Whether different values such as "10.01.03" count up in each part, as a chart of accounts does."""
    _, parts = _parts(cells, _EITHER_WAY)
    sizes = [len(set(part.tolist())) for part in parts.values()]
    count = len(parts["year"])
    if count < 8 or parts["year"].max() >= 100 or min(sizes[:2]) < 2:
        return False
    # Quarters and half months end or start on a few days too.
    if any(np.isin(parts[name], _USUAL_DAYS).all() for name in ("first", "second")):
        return False
    return max(sizes[:2]) < 10 and 2 * max(sizes[:2]) <= count and sizes[2] > 1


def _order(first: np.ndarray, second: np.ndarray, dotted: bool) -> tuple[bool, bool]:
    if lead := int((first > 12).sum() - (second > 12).sum()):
        return lead > 0, True
    # No country writes the month first between dots.
    if dotted or (first == second).all():
        return True, True
    # A monthly series falls on the first; otherwise days vary more than months do.
    if (first == 1).all() or (second == 1).all():
        return bool((first == 1).all()), False
    return len(set(first.tolist())) >= len(set(second.tolist())), False


def _parts(dates: pa.StringArray, layout: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    end = "" if layout is _COMPACT else r"(?:$|[TZ ,:+r]|\.(?: |$)|-\d\d:)"
    # The weekday makes a pattern several times as slow to compile and to run.
    if layout.startswith(_WEEKDAY) and not _start_with_letters(dates):
        layout = layout.removeprefix(_WEEKDAY)
    groups = pc.extract_regex(dates, f"^{layout}{end}")
    found = groups.is_valid()
    groups = groups.filter(found)
    return flags(found), {part.name: _integers(groups.field(part.name)) for part in groups.type}


def _start_with_letters(dates: pa.StringArray) -> bool:
    texts = Texts(dates)
    return bool((texts.bytes[texts.offsets[:-1][texts.lengths > 0]] >= ord("A")).any())


def _integers(part: pa.StringArray) -> np.ndarray:
    """A part of a date has few different values, so each is converted once."""
    encoded = part.dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    numbers = [int(text) if text.isdigit() else CONVENTIONS.months.get(text.lower(), 13) for text in texts]
    return np.array(numbers, dtype=int)[to_numpy(encoded.indices)]
