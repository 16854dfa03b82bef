"""The time span and bounding box of a table, from the extents of the columns whose tags make them count."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Protocol

from tagger.coverage.boxes import enclose
from tagger.coverage.extent import Box, Coverage, Extent, Span
from tagger.coverage.periods import period_span
from tagger.coverage.places.place import common_place

TIME_TAGS_FINEST_FIRST = ("date", "period", "year")
_FIGURES = frozenset({"integer", "float", "currency", "percentage"})
# A smaller number in a header is more often a limit or a code than a year.
_EARLIEST_HEADER = 1900
# How old a thing is says nothing of when the rows were recorded.
_LIFETIME = re.compile(
    r"birth|naiss|geboor|gebor|geburt|nacim|nasci|geb.{0,2}dat|(?<![a-z])(born|dob)(?![a-z])"
    r"|built|b(ouw|au)jaa?h?r|constructed|construction.?year|year.?of.?constr|ann.e.de.constr|founded|established|manufactur"
    r"|(model|veh[a-z]*).?y(ea)?r",
    re.IGNORECASE,
)
# When the file was touched, or when something will run out, stands in only where nothing else gives a time.
_INCIDENTAL = re.compile(
    r"updated?(?![a-z])|modif|edited|extract|refresh|upload|load.?date|mise.?.?.?jour|actualiza|(?<![a-z])maj(?![a-z])"
    r"|expir|vencim|valid.?(to|until)|maturity|lapse|(?<![a-z])due",
    re.IGNORECASE,
)


class Tag(Protocol):
    @property
    def id(self) -> str: ...


class Column(Protocol):
    """A tagged column, with only the tags that are in force."""

    @property
    def index(self) -> int: ...
    @property
    def header(self) -> str | None: ...
    @property
    def primitive(self) -> str: ...
    @property
    def tags(self) -> Sequence[Tag]: ...


def table_coverage(columns: Sequence[Column], extents: Mapping[int, Extent]) -> Coverage:
    """`extents` is keyed by column index."""
    tagged: dict[str, list[tuple[str, Extent]]] = {}
    for column in columns:
        if column.index in extents:
            for claim in column.tags:
                tagged.setdefault(claim.id, []).append((column.header or "", extents[column.index]))
    start, end = _time_span(tagged, _span_of_headers(columns)) or (None, None)
    return Coverage(start, end, _bounding_box(tagged))


def merge_coverage(coverages: Iterable[Coverage]) -> Coverage:
    parts = list(coverages)
    return Coverage(
        min((part.start for part in parts if part.start), default=None),
        max((part.end for part in parts if part.end), default=None),
        enclose([part.bbox for part in parts if part.bbox]),
        tuple(sorted({year for part in parts for year in part.years})),
        place=common_place([part.place for part in parts if part.place]),
    )


def _time_span(tagged: Mapping[str, list[tuple[str, Extent]]], across: Span | None) -> Span | None:
    recorded: Span | None = None
    incidental: Span | None = None
    for tag in TIME_TAGS_FINEST_FIRST:
        finer = recorded
        for header, extent in tagged.get(tag, ()):
            if not extent.days or _is_lifetime(header):
                continue
            if _INCIDENTAL.search(header):
                incidental = _join(incidental, extent.days)
            elif not (finer and _restates(extent.days, finer)):
                recorded = _join(recorded, extent.days)
    return recorded or across or incidental


def _span_of_headers(columns: Sequence[Column]) -> Span | None:
    """For a table with a column of figures for each year, month or day."""
    # The year in "Census tracts 2010" is that of the boundaries.
    unplaced = [column for column in columns if all(claim.id != "location" for claim in column.tags)]
    headers = [column.header for column in unplaced if column.header and column.primitive in _FIGURES]
    spans = {_header_span(header) for header in headers if not _is_lifetime(header)}
    likely = [span for span in spans if span and span[0].year >= _EARLIEST_HEADER]
    if len(likely) < 2:
        return None
    return min(start for start, _ in likely).isoformat(), max(end for _, end in likely).isoformat()


def _header_span(header: str) -> tuple[date, date] | None:
    # With slashes, one header does not say whether the day or the month is first.
    for layout in ("%Y-%m-%d", "%d.%m.%Y") if header[0].isdigit() else ():
        with suppress(ValueError):
            day = datetime.strptime(header, layout).date()
            return day, day
    return period_span(header)


def _is_lifetime(header: str) -> bool:
    return bool(_LIFETIME.search(header))


def _join(span: Span | None, other: Span) -> Span:
    return (min(span[0], other[0]), max(span[1], other[1])) if span else other


def _restates(coarse: Span, fine: Span) -> bool:
    """Whether these are just the calendar or financial years of the finer span, which they should not widen."""
    first, last, fine_first, fine_last = (int(day[:4]) for day in (*coarse, *fine))
    return first >= fine_first - 1 and last <= fine_last + 1 and last - first <= fine_last - fine_first + 1


def _bounding_box(tagged: Mapping[str, list[tuple[str, Extent]]]) -> Box | None:
    boxes = [extent.bbox for _, extent in tagged.get("geometry", ()) if extent.bbox]
    longitudes, latitudes = (
        [
            extent.degrees
            for _, extent in tagged.get(tag, ())
            if extent.degrees and max(map(abs, extent.degrees)) <= most
        ]
        for tag, most in (("longitude", 180), ("latitude", 90))
    )
    pairs = [(west, south, east, north) for west, east in longitudes for south, north in latitudes]
    # Named columns leave no doubt about which number is which, as a pair in one cell does.
    return enclose(pairs or boxes)
