"""The time span and bounding box of a table, from the extents of the columns whose tags make them count."""

import re
from collections.abc import Iterable, Mapping, Sequence

from tagger.evidence.extent_record import Extent
from tagger.tagging.personal import is_about_birth
from tagger.tagging.results import Coverage, TaggedColumn

Span = tuple[str, str]
Box = tuple[float, float, float, float]

TIME_TAGS_FINEST_FIRST = ("date", "period", "year")
# How old a thing is says nothing of when the rows were recorded.
_LIFETIME = re.compile(
    r"built|bouwjaar|constructed|construction.?year|year.?of.?constr|ann.e.de.constr|founded|established|manufactur"
    r"|(model|veh[a-z]*).?y(ea)?r",
    re.IGNORECASE,
)
# When the file was touched, or when something will run out, stands in only where nothing else gives a time.
_INCIDENTAL = re.compile(
    r"updated?(?![a-z])|modif|edited|extract|refresh|upload|load.?date|mise.?.?.?jour|actualiza|(?<![a-z])maj(?![a-z])"
    r"|expir|vencim|valid.?(to|until)|maturity|lapse|(?<![a-z])due",
    re.IGNORECASE,
)


def table_coverage(columns: Sequence[TaggedColumn], extents: Mapping[int, Extent]) -> Coverage:
    """`extents` is keyed by column index."""
    tagged: dict[str, list[tuple[str, Extent]]] = {}
    for column in columns:
        if column.index in extents:
            for claim in column.tags:
                tagged.setdefault(claim.id, []).append((column.header or "", extents[column.index]))
    start, end = _time_span(tagged) or (None, None)
    return Coverage(start, end, _bounding_box(tagged))


def merge_coverage(coverages: Iterable[Coverage]) -> Coverage:
    parts = list(coverages)
    return Coverage(
        min((part.start for part in parts if part.start), default=None),
        max((part.end for part in parts if part.end), default=None),
        _enclose([part.bbox for part in parts if part.bbox]),
    )


def _time_span(tagged: Mapping[str, list[tuple[str, Extent]]]) -> Span | None:
    recorded: Span | None = None
    incidental: Span | None = None
    for tag in TIME_TAGS_FINEST_FIRST:
        finer = recorded
        for header, extent in tagged.get(tag, ()):
            if not extent.days or is_about_birth(header) or _LIFETIME.search(header):
                continue
            if _INCIDENTAL.search(header):
                incidental = _join(incidental, extent.days)
            elif not (finer and _restates(extent.days, finer)):
                recorded = _join(recorded, extent.days)
    return recorded or incidental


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
    return _enclose(pairs or boxes)


def _enclose(boxes: Sequence[Box]) -> Box | None:
    if not boxes:
        return None
    wests, souths, easts, norths = zip(*boxes, strict=True)
    return min(wests), min(souths), max(easts), max(norths)
