"""The days that a year, a quarter or another period stands for."""

import calendar
import re
from datetime import date
from functools import lru_cache

from tagger.primitives.conventions import CONVENTIONS

_YEAR = r"(?:1[5-9]|2[01])\d\d"
_PERIOD = re.compile(
    rf"(?P<year>{_YEAR})(?:[-/. ]?m?(?P<month>0[1-9]|1[0-2])|[-/. ]?m(?P<short>[1-9]))"
    rf"|(?P<before>0?[1-9]|1[0-2])[-/.](?P<after>{_YEAR})"
)
_YEARS = re.compile(rf"(?<!\d)({_YEAR})(?:[-–/]({_YEAR}|\d\d))?(?!\d)")
_QUARTER = re.compile(r"(?<![a-z])(?:q|qtr|quarter|kw|t|trimestre) ?0?([1-4])(?!\d)")
_WEEK = re.compile(r"(?<![a-z])(?:w|wk|week) ?(\d\d?)(?!\d)")
_SHORT_YEAR = re.compile(r"(fy|[^\W\d]{3,9})[- '’]?(\d\d)([-/]\d\d| ?q[1-4])?")


@lru_cache(maxsize=4096)
def period_span(text: str) -> tuple[date, date] | None:
    """The first and last day of a year, month, quarter, week or run of years."""
    text = text.strip().lower()[:60].removesuffix(".0")
    text = re.sub(r"^([12]),(\d{3})$", r"\1\2", text) if "," in text else text
    if found := _PERIOD.fullmatch(text):
        year, month = int(found["year"] or found["after"]), int(found["month"] or found["short"] or found["before"])
        # "2011/12" is a financial year far more often than it is December.
        if not ("/" in text and found["year"] and month == (year + 1) % 100):
            return _months(year, month, month)
    if (found := _SHORT_YEAR.fullmatch(text)) and (found[1] == "fy" or found[1] in CONVENTIONS.months):
        text = f"{found[1]} {(19 if found[2] >= '69' else 20)}{found[2]}{found[3] or ''}"
    years: list[int] = []
    for first, last in _YEARS.findall(text):
        years.append(int(first))
        if last:
            years.append(int(last) if len(last) == 4 else int(first) + (int(last) - int(first)) % 100)
    if not years or years[-1] - years[0] > 60:
        return None
    months = [CONVENTIONS.months[word] for word in re.findall(r"[^\W\d]{3,}", text) if word in CONVENTIONS.months]
    if len(years) > 1:
        return date(min(years), 1, 1), date(max(years), 12, 31)
    if months and months == sorted(months):
        return _months(years[0], months[0], months[-1])
    if found := _QUARTER.search(text):
        return _months(years[0], 3 * int(found[1]) - 2, 3 * int(found[1]))
    if (found := _WEEK.search(text)) and int(found[1]) >= 1:
        week = min(int(found[1]), date(years[0], 12, 28).isocalendar().week)
        return date.fromisocalendar(years[0], week, 1), date.fromisocalendar(years[0], week, 7)
    return _months(years[0], 1, 12)


def _months(year: int, first: int, last: int) -> tuple[date, date]:
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
