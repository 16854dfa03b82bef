"""A series: one thing over time or place, in order, with its gaps. Light enough for a web process to import."""

import calendar
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, Literal

import msgspec

from tagger.links.words import digest
from tagger.messages import Message, PeriodCode
from tagger.text import words

Unit = Literal["day", "week", "month", "quarter", "half", "year"]
MONTHS_IN: dict[Unit, int] = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_WEEKS = timedelta(weeks=3)


class Period(msgspec.Struct, frozen=True, order=True):
    """Whole units, from the first day of one to the last day of the same or a later one."""

    first: date
    last: date
    unit: Unit

    def __str__(self) -> str:
        """The same in every language: "2024-03", "2024-Q1", "2011–2012"."""
        return "–".join(dict.fromkeys(self._code(day) for day in (self.first, self.last)))

    def label(self, language: str = "en") -> str:
        """With months and days as the language writes them. `language` is a locale that CLDR knows."""
        from tagger.translation import period_label

        return period_label(str(self), language)

    def _code(self, day: date) -> str:
        if self.unit == "week":
            return "{}-W{:02}".format(*day.isocalendar())
        if self.unit in ("quarter", "half"):
            return f"{day.year}-{self.unit[0].upper()}{(day.month - 1) // MONTHS_IN[self.unit] + 1}"
        return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[self.unit]]

    def to_dict(self) -> dict[str, str]:
        return {"start": self.first.isoformat(), "end": self.last.isoformat(), "unit": self.unit, "label": str(self)}


class Edition(msgspec.Struct, frozen=True, dict=True):
    """The series that a dataset would belong to, and its position there. It follows from that dataset alone."""

    series: str
    # The dataset's title without its period, and without its place as well.
    title: str
    general_title: str
    period: Period | None
    place: str = ""
    # "2011-12" is taken for December, unless the others of its series are not months.
    may_be_years: bool = False

    @cached_property
    def position(self) -> tuple[str, tuple[date, ...]]:
        return place_order(self.place), (self.period.first, self.period.last) if self.period else ()


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    title: str
    period: Period | None
    place: str

    def label(self, language: str = "en") -> str:
        return ", ".join(filter(None, (self.place, self.period.label(language) if self.period else "")))

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"period": self.period and self.period.to_dict(), "place": self.place or None}


@dataclass(frozen=True)
class Gap:
    """Editions that the rhythm of the others calls for. `before` is the id of the member that follows them."""

    period: Period
    place: str
    missing: int
    before: str

    def label(self, language: str = "en") -> str:
        return ", ".join(filter(None, (self.place, self.period.label(language))))

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"period": self.period.to_dict(), "place": self.place or None}


@dataclass(frozen=True)
class Series:
    # Sixteen hexadecimal digits, which stay the same as members come and go.
    id: str
    title: str
    description: Message
    # By place, then by time.
    members: tuple[Member, ...]
    gaps: tuple[Gap, ...]

    def previous(self, dataset_id: str) -> Member | None:
        return self._beside(dataset_id, -1)

    def next(self, dataset_id: str) -> Member | None:
        return self._beside(dataset_id, 1)

    def rows(self) -> list[Member | Gap]:
        """Members and gaps in one list."""
        gaps = {gap.before: gap for gap in self.gaps}
        return [row for member in self.members for row in (gaps.get(member.id), member) if row]

    def to_dict(self) -> dict[str, Any]:
        lists = {"members": [each.to_dict() for each in self.members], "gaps": [each.to_dict() for each in self.gaps]}
        return {"id": self.id, "title": self.title, "description": str(self.description), **lists}

    def _beside(self, dataset_id: str, step: int) -> Member | None:
        """Members with one period and place are one edition, for which the first stands."""
        editions, numbers = self._editions
        wanted = numbers[dataset_id] + step
        return editions[wanted][0] if 0 <= wanted < len(editions) else None

    @cached_property
    def _editions(self) -> tuple[list[list[Member]], dict[str, int]]:
        editions = _by_edition(self.members)
        return editions, {member.id: number for number, same in enumerate(editions) for member in same}


def place_order(place: str) -> str:
    """Alphabetical, with "Ward 2" before "Ward 10"."""
    return " ".join(word.zfill(4) if word.isdecimal() else word for word in words(place))


def series_terms(edition: Edition, dataset_id: str) -> Iterator[tuple[str, int]]:
    """The terms under which a series is indexed, each with a number that puts this edition among its neighbours."""
    place = place_order(edition.place)
    when = (edition.period.first.toordinal() if edition.period else 0) << 9 | digest(dataset_id, 9)
    yield f"series {edition.series}", int.from_bytes(place.encode()[:4].ljust(4, b"\0"), "big") << 31 | when
    if place:
        # Places that begin alike are mixed in that list.
        yield f"series {edition.series} {place}", when


def whole_months(first: int, last: int, unit: Unit) -> Period:
    """From months counted since the year 0."""
    year, month = last // 12, last % 12 + 1
    return Period(date(first // 12, first % 12 + 1, 1), date(year, month, calendar.monthrange(year, month)[1]), unit)


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def assemble(datasets: Iterable[tuple[str, str, str, Edition]]) -> Series | None:
    """From the id, name, title and edition of each dataset that a reader may see. One edition is no series."""
    ordered = sorted(datasets, key=lambda each: (each[3].position, each[0]))
    editions = [edition for *_, edition in ordered]
    members = tuple(
        Member(*each[:3], period, each[3].place) for each, period in zip(ordered, _periods(editions), strict=True)
    )
    distinct = [same[0] for same in _by_edition(members)]
    if len(distinct) < 2:
        return None
    by_place = [list(group) for _, group in groupby(distinct, lambda member: place_order(member.place))]
    titles = Counter(each.general_title if by_place[1:] else each.title for each in reversed(editions))
    gaps = tuple(gap for group in by_place for gap in _gaps([member for member in group if member.period]))
    title = titles.most_common(1)[0][0] or members[-1].title
    return Series(editions[0].series, title, _description(members, len(by_place)), members, gaps)


def _by_edition(members: Sequence[Member]) -> list[list[Member]]:
    return [list(same) for _, same in groupby(members, lambda member: (place_order(member.place), member.period))]


def _periods(editions: Sequence[Edition]) -> Iterator[Period | None]:
    monthly = any(each.period and each.period.unit == "month" and not each.may_be_years for each in editions)
    for each in editions:
        if each.period and each.may_be_years and not monthly:
            yield whole_months(12 * each.period.first.year, 12 * each.period.first.year + 23, "year")
        else:
            yield each.period


def _description(members: Sequence[Member], places: int) -> Message:
    periods = sorted({member.period for member in members if member.period})
    if len(periods) < 2:
        return Message("{count} datasets, for {places} places", count=len(members), places=places)
    first, last = PeriodCode(periods[0]), PeriodCode(periods[-1])
    if places == 1:
        return Message("{count} datasets, from {first} to {last}", count=len(members), first=first, last=last)
    counts = {"count": len(members), "places": places}
    return Message("{count} datasets, for {places} places, from {first} to {last}", first=first, last=last, **counts)


def _gaps(members: Sequence[Member]) -> Iterator[Gap]:
    """Only where the editions keep a rhythm, so that elections every four years have none."""
    periods = [member.period for member in members if member.period]
    if len(periods) < 3:
        return
    unit = Counter(period.unit for period in periods).most_common(1)[0][0]
    months = [month_of(period.first) for period in periods]
    # Snapshots on one day of each month or year are counted in months too.
    in_months = unit in MONTHS_IN or (unit == "day" and all(b.first - a.first > _WEEKS for a, b in pairwise(periods)))
    starts = months if in_months else [period.first.toordinal() for period in periods]
    steps = Counter(later - earlier for earlier, later in pairwise(starts) if later > earlier)
    step = MONTHS_IN.get(unit, 7 if unit == "week" else 0)
    if steps[step] <= steps.total() / (3 if unit == "year" else 5):
        step = min(steps, key=lambda each: (-steps[each], each), default=0)
        if steps[step] <= steps.total() / 2:
            return
    length = Counter(month_of(period.last) - month_of(period.first) for period in periods).most_common(1)[0][0]
    reached = date.min
    for member, period, (earlier, later) in zip(members[1:], periods, pairwise(starts), strict=False):
        reached = max(reached, period.last)
        if (later - earlier) % step:
            continue
        first, last = earlier + step, later - step
        if in_months:
            # A longer edition may hold those that would follow it.
            first += step * max(0, -((first + length - month_of(reached) - 1) // step))
            missing = whole_months(first, last + length, unit if unit in MONTHS_IN else "month")
        else:
            first += step * max(0, -((first - reached.toordinal() - 1) // step))
            missing = Period(date.fromordinal(first), date.fromordinal(last + 6 * (unit == "week")), unit)
        if first <= last:
            yield Gap(missing, member.place, (last - first) // step + 1, member.id)
