"""The time that a title, a file's name or a column's header names."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from tagger.coverage.extent import Coverage, Span
from tagger.coverage.hints import hints, word_meanings
from tagger.coverage.periods import month_numbers, read_periods
from tagger.messages import Message
from tagger.primitives.scripts import western
from tagger.text import fold, words

# A smaller number in a name is more often a limit or a code than a year.
_EARLIEST = 1900
_YEAR = r"(?:19|20)\d\d"
_TO = r" (?:to|a|al|au|bis|tot|t/m|till?|do|through|ate|hasta) (?:\d\d?\.? )?(?:[^\W\d]+\.? (?:de )?)?"
_YEARS = re.compile(
    rf"(?<!\d)(?<!\d[.,:])(?P<first>{_YEAR}|1[6-8]\d\d(?= ?[-–] ?{_YEAR}))"
    rf"(?:(?: ?[-–/_] ?(?:(?:[a-z]{{3}} )|fy ?)?|{_TO})(?P<last>{_YEAR})|[-–/_]?(?P<short>\d\d))?(?![.,:]?\d)"
)
# Hashes, UUIDs and Socrata's ids; and whole days, which in a file's name mostly say when the file was exported.
_NOT_PERIODS = re.compile(
    r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d+[a-f]+\d)[\da-f]{8,}|^(?=[a-z]*\d+[a-z])\w{4}-\w{4}$"
    rf"|{_YEAR}[-_.][01]\d[-_.][0-3]\d(?!\d).*|(?<!\d)[0-3]?\d[-_.][0-3]?\d[-_.]{_YEAR}"
)
_DAY_FIRST = re.compile(r"(\d\d?)([./])(\d\d?)\2(\d{4}|\d\d)")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def named_time(coverage: Coverage, names: Iterable[tuple[Message, str]]) -> Coverage:
    """Where the tables give no time, take it from the first name that does. Each comes with what it is the name of."""
    if coverage.start:
        return coverage
    for source, name in names:
        if years := years_named(name):
            return replace(coverage, start=str(years[0]), end=str(years[-1]), years=years, time_source=source)
    return coverage


def years_named(name: str) -> tuple[int, ...]:
    """The years that a name says its data are for."""
    text = _NOT_PERIODS.sub(" ", fold(western(name[:300])))
    years: set[int] = set()
    for found in _YEARS.finditer(text):
        first = int(found["first"])
        last = int(found["last"] or first)
        # "2019-03" is a month, and "2011-12" may be one, so it counts as the wider reading.
        if found["short"] and 0 < (ahead := (int(found["short"]) - first) % 100) <= 30:
            last += ahead if ahead == 1 or int(found["short"]) > 12 else 0
        elif found["short"] and not 1 <= int(found["short"]) <= 12:
            continue
        before = _lettered(text[: found.start()])[-2:]
        before = before[:1] if before[1:] and before[1] in month_numbers() else before[-1:]
        after = _lettered(text[found.end() :])[:2]
        sides = (("not-after", before), ("not-before", after))
        unbounded = any(meaning in word_meanings(word) for meaning, beside in sides for word in beside)
        if first <= min(last, date.today().year + 1) and (last > first or not unbounded):
            years.update(range(first, last + 1))
    return tuple(sorted(years))


def _lettered(text: str) -> list[str]:
    return [word for word in words(text) if not word.isdecimal()]


def header_periods(headers: Sequence[str]) -> list[Span | None]:
    """The period that each header of a table's figures names, as in a table with a column for each year."""
    spans = _header_days(headers)
    for place, period in enumerate(read_periods(headers)):
        if period and not spans[place] and period.first.year >= _EARLIEST:
            # "Built 1950 to 1959" is a band of ages, but "Births 2019" is a year's figure.
            band = period.last.year > period.first.year + 1 and hints(headers[place]).is_lifetime
            spans[place] = None if band or period.last.year > date.today().year + 80 else period.span
    return spans


def _header_days(headers: Sequence[str]) -> list[Span | None]:
    written = [_DAY_FIRST.fullmatch(header) for header in headers]
    month_first = any(found and int(found[3]) > 12 for found in written)
    day_first = any(found and (int(found[1]) > 12 or found[2] == ".") for found in written)
    spans: list[Span | None] = [None] * len(headers)
    for place, (header, found) in enumerate(zip(headers, written, strict=True)):
        with suppress(ValueError):
            if found:
                year = found[4] if len(found[4]) == 4 else f"20{found[4]}"
                month, day = map(int, found.group(1, 3) if month_first else found.group(3, 1))
                text = date(int(year), month, day).isoformat() if month_first != day_first else year
                spans[place] = text, text
            elif found := _ISO_DAY.search(header):
                spans[place] = (date.fromisoformat(found[0]).isoformat(),) * 2
    return spans
