"""The time and box of a table or a dataset, from the extents of the columns whose tags make them count."""

from collections.abc import Iterable, Mapping, Sequence

from tagger.coverage.boxes import enclose
from tagger.coverage.extent import FIGURES, TIME_TAGS, Box, Coverage, Extent, Span, join_spans, years_of
from tagger.coverage.hints import Hints, table_hints
from tagger.coverage.names import header_periods
from tagger.coverage.place import common_place
from tagger.coverage.places.clues import Column

Tagged = Mapping[str, list[tuple[Hints, Extent]]]
# Spans, each with the years in it that have data.
Times = list[tuple[Span, tuple[int, ...]]]


def table_coverage(columns: Sequence[Column], extents: Mapping[int, Extent]) -> Coverage:
    """`extents` is keyed by column index."""
    tagged: dict[str, list[tuple[Hints, Extent]]] = {}
    headers = table_hints([column.header for column in columns]) if extents else []
    for column, header in zip(columns, headers, strict=False):
        if extent := extents.get(column.index):
            for claim in column.tags:
                tagged.setdefault(claim.id, []).append((header, extent))
    recorded, incidental = _times(tagged)
    times = recorded or _times_in_headers(columns, extents) or incidental
    start, end = join_spans([span for span, _ in times]) if times else (None, None)
    years = {year for span, years in times for year in years or years_of(span)}
    return Coverage(start, end, _bounding_box(tagged), tuple(sorted(years)))


def merge_coverage(coverages: Iterable[Coverage]) -> Coverage:
    parts = list(coverages)
    spans = [(part.start, part.end) for part in parts if part.start and part.end]
    sources = [part.time_source for part in parts if part.start]
    start, end = join_spans(spans) if spans else (None, None)
    return Coverage(
        start,
        end,
        enclose([part.bbox for part in parts if part.bbox]),
        tuple(sorted({year for part in parts for year in part.years})),
        sources[0] if sources and all(sources) else None,
        place=common_place([part.place for part in parts if part.place]),
    )


def _times(tagged: Tagged) -> tuple[Times, Times]:
    """When the rows were recorded, and the other dates that they hold."""
    recorded: Times = []
    incidental: Times = []
    for tag in TIME_TAGS:
        finer = join_spans([span for span, _ in recorded]) if recorded else None
        for header, extent in tagged.get(tag, ()):
            if not extent.days or header.says("birth") or (header.says("built") and tag != "date"):
                continue
            # When a row was touched, or a thing was made or will run out, counts only if nothing else gives a time.
            if header.says("updated", "expiry", "built"):
                incidental.append((extent.days, extent.years))
            elif not (finer and _restates(extent.days, finer)):
                recorded.append((extent.days, extent.years))
    return recorded, incidental


def _times_in_headers(columns: Sequence[Column], extents: Mapping[int, Extent]) -> Times:
    """For a table with a column of figures for each year, month or day."""
    headers = [
        column.header
        for column in columns
        if column.header and (column.primitive in FIGURES or extents.get(column.index, Extent()).flagged)
        # The year in "Census tracts 2010" is that of the boundaries.
        if any(map(str.isdigit, column.header)) and all(claim.id != "location" for claim in column.tags)
    ]
    spans = set(filter(None, header_periods(headers))) if len(headers) > 1 else set()
    return [(span, ()) for span in spans] if len(spans) > 1 else []


def _restates(coarse: Span, fine: Span) -> bool:
    """Whether these are just the calendar or financial years of the finer span, which they should not widen."""
    first, last, fine_first, fine_last = (int(day[:4]) for day in (*coarse, *fine))
    return first >= fine_first - 1 and last <= fine_last + 1 and last - first <= fine_last - fine_first + 1


def _bounding_box(tagged: Tagged) -> Box | None:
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
