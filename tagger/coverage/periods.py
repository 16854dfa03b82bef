"""The days that years, quarters and other periods stand for. "2011-12" is read in the light of its whole column."""

import calendar
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from itertools import pairwise

from tagger.coverage.extent import Span
from tagger.coverage.hints import Hints, hints, word_meanings
from tagger.primitives.conventions import CONVENTIONS
from tagger.primitives.scripts import western
from tagger.text import fold, words

_YEAR = r"(?:1[5-9]|2[01])\d\d"
_ANY_YEAR = re.compile(_YEAR)
_ONLY_YEAR = re.compile(r"(1,?[5-9]\d\d|2[,.]?[01]\d\d)(?:[.,]0+)?(?:jj00)?")
_NUMBERED = re.compile(rf"(?P<year>{_YEAR})(?P<mark> ?[-–/._] ?| ?)(?P<number>\d\d?)(?:\.0)?")
_NUMBER_FIRST = re.compile(rf"(?P<number>\d\d?)(?P<mark> ?[-/.] ?)(?P<year>{_YEAR})")
_YEARS = re.compile(rf"(?<!\d)({_YEAR})(?: ?[-–/_] ?({_YEAR}|\d\d(?![/.]\d)))?(?!\d)")
_SHORT_YEARS = re.compile(r"(?P<label>[a-z]{2} ?)?(?P<first>\d\d) ?[-–/] ?(?P<last>\d\d)(?P<rest> ?q[1-4])?")
_WORD_AND_NUMBER = re.compile(r"(?P<word>[^\W\d]{2,10})\.?[-/ '’]*(?P<number>\d\d?)(?P<rest> ?q[1-4])?")
_NUMBER_AND_WORD = re.compile(r"(?P<number>\d\d?)\.?[-/ ]*(?P<word>[^\W\d]{3,10})\.?")
_SHORT_QUARTER = re.compile(r"(q[1-4][-/ '’]+|[1-4][qt][- ]?)(\d\d)")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_ROMAN_AFTER_MARK = re.compile(r"(?<=\d[tqs])(?=(?:i{1,3}|iv)$)")
# How many of each make a year.
_PARTS = {"half": 2, "quarter": 4, "month": 12, "week": 53}
_MOST_YEARS = 130
_NO_HINTS = Hints("", frozenset(), frozenset())


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    # False where only the years are known, as of a financial year.
    exact: bool = True

    @property
    def span(self) -> Span:
        first, last = self.first.isoformat(), self.last.isoformat()
        return (first, last) if self.exact else (first[:4], last[:4])


@dataclass(frozen=True)
class _Part:
    """A numbered part of a year, before it is known which kind of part."""

    year: int
    number: int
    # What stands between or beside the figures: a sign, or a word such as "q".
    mark: str


def read_periods(texts: Sequence[str], header: Hints = _NO_HINTS) -> list[Period | None]:
    """The period of each of a column's different values, given in the order in which they first occur."""
    cleaned = [fold(western(text.strip()[:60])) for text in texts]
    parsed = [_parse(text) for text in _with_centuries(cleaned, header)]
    by_mark = defaultdict(list)
    for part in parsed:
        if isinstance(part, _Part):
            by_mark[part.mark].append(part)
    units = {mark: _unit(parts, header) for mark, parts in by_mark.items()}
    periods = [_part_of_year(each, units[each.mark]) if isinstance(each, _Part) else each for each in parsed]
    if header.says("financial-year"):
        return [period and _years(period.first.year, period.last.year) for period in periods]
    return periods


def is_period_code(text: str) -> bool:
    """Whether a word or letter marks this as a part of a year, as in "2018M12" or "IV kw. 2019"."""
    part = _parse(fold(text))
    return isinstance(part, _Part) and part.mark.isalpha() and len(text) <= 20


def are_weeks(texts: Sequence[str]) -> bool:
    """Whether values such as "2020-52" can only be weeks: many to a year, and none past 53."""
    parts = [part for text in texts if isinstance(part := _parse(text), _Part) and part.mark in ("-", "/")]
    numbers = [part.number for part in parts]
    return len(parts) == len(texts) >= 4 * len({part.year for part in parts}) and 12 < max(numbers) <= _PARTS["week"]


def may_be_period(text: str) -> bool:
    """A quick test that turns most other text away."""
    if len(text) > 40:
        return False
    text = fold(western(text))
    short = (_SHORT_YEARS, _WORD_AND_NUMBER, _NUMBER_AND_WORD, _SHORT_QUARTER)
    return bool(_ANY_YEAR.search(text) or any(form.fullmatch(text) for form in short))


@cache
def month_numbers() -> dict[str, int]:
    return {fold(name): number for name, number in CONVENTIONS.months.items()}


def _with_centuries(texts: list[str], header: Hints) -> list[str]:
    """Write out two-digit years, unless they are days of a month."""
    months = month_numbers()
    named = [_WORD_AND_NUMBER.fullmatch(text) or _NUMBER_AND_WORD.fullmatch(text) for text in texts]
    in_months = [found for found in named if found and found["word"] in months]
    are_years = bool(in_months) and not _are_days(in_months, header)
    last_year = date.today().year + (50 if header.ahead else 10)

    def year(short: str) -> int:
        return last_year - (last_year - int(short)) % 100

    def written_out(text: str, found: re.Match[str] | None) -> str:
        if found and len(found["number"]) == 2:
            if found["word"] in months and are_years:
                return f"{found['word']} {year(found['number'])}"
            if found["word"] == "fy":
                return f"fy {year(found['number'])}"
        if quarter := _SHORT_QUARTER.fullmatch(text):
            return f"{quarter[1]} {year(quarter[2])}"
        years = _SHORT_YEARS.fullmatch(text)
        labelled = years and (header.says("financial-year", "year", "period") or hints(years["label"]).names_time)
        if years and labelled and (int(years["last"]) - int(years["first"])) % 100 == 1:
            return f"{year(years['first'])}-{year(years['first']) + 1}"
        return text

    return list(map(written_out, texts, named))


def _are_days(values: list[re.Match[str]], header: Hints) -> bool:
    """Whether the numbers of "Jan-15" and "15-Jan" are days."""
    numbers = [int(found["number"]) for found in values]
    if max(numbers) > 31 or min(numbers) == 0:
        return False
    if any(len(found["number"]) == 1 for found in values):
        return True
    if header.says("month", "year", "period", "quarter") != header.says("day", "weekday", "birth"):
        return header.says("day", "weekday", "birth")
    if values[0].re is _NUMBER_AND_WORD or max(numbers) > date.today().year % 100 + 2:
        return True
    # From row to row the finer part changes more often.
    steps = list(pairwise(values))
    return sum(a["number"] != b["number"] for a, b in steps) > sum(a["word"] != b["word"] for a, b in steps)


@lru_cache(maxsize=8192)
def _parse(text: str) -> Period | _Part | None:
    if found := _ONLY_YEAR.fullmatch(text):
        return _months(int(re.sub("[,.]", "", found[1])), 1, 12)
    if found := _NUMBERED.fullmatch(text) or _NUMBER_FIRST.fullmatch(text):
        return _Part(int(found["year"]), int(found["number"]), found["mark"].strip())
    if found := re.fullmatch(rf"({_YEAR})(?:({_YEAR})|sj00)", text):
        first = int(found[1])
        return _years(first, first + 1) if int(found[2] or first + 1) == first + 1 else None
    years = []
    for first, last in _YEARS.findall(text):
        years.append(int(first))
        if last and len(last) == 4:
            years.append(int(last))
        # In "2021-03 men" the 03 is no year.
        elif last and (ahead := (int(last) - int(first)) % 100) <= 30:
            years.append(int(first) + ahead)
    if not years or max(years) - min(years) > _MOST_YEARS:
        return None
    tokens = words(_YEARS.sub(" ", _ROMAN_AFTER_MARK.sub(" ", text)))
    # Among other words, "pro" and "out" are no months.
    alone = all(len(token) < 4 or token in month_numbers() for token in tokens)
    months = [month_numbers()[token] for token in tokens if token in month_numbers() and (alone or len(token) > 3)]
    numbers = [_ROMAN.get(token) or int(token) for token in tokens if token.isdecimal() or token in _ROMAN]
    if "fy" in tokens:
        return _years(min(years), max(years))
    if len(months) == 2 and not numbers and (years[0], months[0]) <= (years[-1], months[1]) and len(years) <= 2:
        return Period(date(years[0], months[0], 1), _months(years[-1], months[1], months[1]).last)
    if len(set(years)) == 1:
        if len(months) == 1:
            return _months(years[0], months[0], months[0])
        marks = [token for token in tokens if word_meanings(token) & _PARTS.keys()]
        if len(numbers) == 1 and (marks or tokens[0] in _ROMAN):
            return _Part(years[0], numbers[0], marks[0] if marks else "q")
    return _years(min(years), max(years))


def _unit(parts: list[_Part], header: Hints) -> str | None:
    """What a column's numbers count: one of `_PARTS`, or "year" where each is the last year of a run."""
    greatest, mark = max(part.number for part in parts), parts[0].mark
    fitting = [unit for unit, count in _PARTS.items() if greatest <= count]
    if mark.isalpha():
        meant = [unit for unit in fitting if unit in word_meanings(mark)]
        return next((unit for unit in meant if header.says(unit)), meant[0] if meant else None)
    ahead = [(part.number - part.year) % 100 for part in parts]
    following = ahead.count(1) >= 0.8 * len(parts)
    named = [unit for unit in fitting if header.says(unit)]
    if following and (len(parts) > 1 or header.says("financial-year")):
        return "year"
    if named:
        return named[0]
    # A lone "2011-12" may be December, which the two years also hold.
    if following:
        return "year"
    if greatest > 12:
        one_a_year = len({part.year for part in parts}) == len(parts) or len(set(ahead)) <= 3
        if mark and one_a_year and max(ahead) <= 30:
            return "year"
        return "week" if fitting and (mark or header.names_time) else None
    # Years that each stop at the same small number have that many parts, but which days those are is not said.
    return None if greatest <= 4 and len({part.year for part in parts}) > 1 and len(parts) > greatest > 1 else "month"


def _part_of_year(part: _Part, unit: str | None) -> Period | None:
    year, number = part.year, part.number
    if unit == "year":
        return _years(year, year + ahead) if (ahead := (number - year) % 100) <= 30 else None
    if not unit or not number:
        return _years(year, year) if part.mark or number <= 12 else None
    if unit == "week":
        week = min(number, date(year, 12, 28).isocalendar().week)
        monday, sunday = (date.fromisocalendar(year, week, day) for day in (1, 7))
        return Period(max(monday, date(year, 1, 1)), min(sunday, date(year, 12, 31)))
    length = 12 // _PARTS[unit]
    return _months(year, length * (number - 1) + 1, length * number)


def _months(year: int, first: int, last: int) -> Period:
    return Period(date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1]))


def _years(first: int, last: int) -> Period:
    return Period(date(first, 1, 1), date(last, 12, 31), exact=False)
