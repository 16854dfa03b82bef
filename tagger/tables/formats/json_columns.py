"""JSON records as columns of text."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import pyarrow as pa

from tagger.tables.budget import Budget
from tagger.tables.cells import value_as_text

# Objects nested deeper than this stay as JSON in a cell.
DEEPEST = 3

Columns = dict[str | None, pa.StringArray]


def record_columns(records: list[dict[str, Any]], budget: Budget) -> Columns:
    """A feature gives its properties, and its shape as a last column without a name."""
    for key in ("properties", "attributes"):
        if key in records[0] and ("geometry" in records[0] or len(records[0]) == 1):
            properties = [found if isinstance(found := record.get(key), dict) else {} for record in records]
            shapes = [_well_known_text(record.get("geometry")) for record in records]
            return dict(_columns(properties, budget)) | ({None: _texts(shapes)} if any(shapes) else {})
    return dict(_columns(records, budget))


def _columns(records: list[dict[str, Any]], budget: Budget, path: tuple[str, ...] = ()) -> Iterator[tuple[Any, Any]]:
    keys = dict.fromkeys(chain.from_iterable(records))
    budget.check_columns(len(keys))
    with suppress(pa.ArrowException, UnicodeError):
        flat = pa.array(records, pa.struct([(key, pa.string()) for key in keys]))
        yield from (
            (".".join([*path, key]), cells.fill_null("")) for key, cells in zip(keys, flat.flatten(), strict=True)
        )
        return
    for key in keys:
        name = (*path, _valid(key))
        values = [record.get(key) for record in records]
        try:
            yield ".".join(name), pa.array(values, pa.string()).fill_null("")
        except (pa.ArrowException, UnicodeError):
            objects = [value for value in values if isinstance(value, dict)]
            if objects and "coordinates" in objects[0] and "type" in objects[0]:
                yield ".".join(name), _texts([_well_known_text(value) for value in values])
            elif len(path) < DEEPEST and any(objects) and len(objects) == sum(map(bool, values)):
                yield from _columns([value or {} for value in values], budget, name)
            else:
                yield ".".join(name), _texts(values)


def _texts(values: list[Any]) -> pa.StringArray:
    return pa.array([_valid(value_as_text(value)) for value in values], pa.string())


def _valid(text: str) -> str:
    """JSON can spell half a character, which no other format can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _well_known_text(geometry: Any) -> str:
    """A point as it is, and any other shape as the box round it: enough for tags and coverage, and far smaller."""
    if not isinstance(geometry, dict):
        return ""
    try:
        points = list(_points([geometry]))
        if len(points) == 1:
            return f"POINT ({points[0][0]} {points[0][1]})"
        xs, ys = ([point[axis] for point in points] for axis in (0, 1))
        west, south, east, north = min(xs, key=float), min(ys, key=float), max(xs, key=float), max(ys, key=float)
    except (ValueError, TypeError, LookupError):
        return ""
    return f"POLYGON (({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}))"


def _points(parts: list[Any]) -> Iterator[list[str]]:
    for part in parts:
        if isinstance(part, dict):
            nested = (part.get(key) for key in ("coordinates", "geometries", "rings", "paths", "points"))
            yield from _points([[part["x"], part["y"]]] if "x" in part else list(filter(None, nested)))
        elif isinstance(part, list) and part:
            if isinstance(part[0], str):
                yield part
            elif isinstance(part[0], list) and part[0] and isinstance(part[0][0], str):
                yield from part
            else:
                yield from _points(part)
