"""Records, from JSON or XML, as columns of text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from tagger.primitives.arrays import strings
from tagger.tables.budget import Budget
from tagger.tables.cells import value_as_text
from tagger.tables.geometry import shape_cells
from tagger.tables.spool import Column, Sparse

# Objects nested deeper than this stay as JSON in a cell.
DEEPEST = 3
# Records that have fewer than one in this many of the keys are not padded with the others.
SPARSE = 4

Records = list[dict[str, Any]]


def record_columns(records: Records, budget: Budget, system: str | None = None) -> dict[str | None, Column]:
    """A feature gives its properties, and its shape, which is in `system`, as a column without a name."""
    for key in ("properties", "attributes"):
        first = records[0]
        if key in first and ("geometry" in first or len(first) == 1 or first.get("type") == "Feature"):
            properties = [found if isinstance(found := record.get(key), dict) else {} for record in records]
            shapes = [record.get("geometry") for record in records]
            return plain_columns(properties, budget) | ({None: _shapes(shapes, system)} if any(shapes) else {})
    return plain_columns(records, budget)


def plain_columns(records: Records, budget: Budget) -> dict[str | None, Column]:
    found = _columns(records, np.arange(len(records)), budget, ())
    return {name: column.cells if len(column.rows) == len(records) else column for name, column in found}


def _columns(records: Records, rows: np.ndarray, budget: Budget, path: tuple[str, ...]) -> Iterator[tuple[str, Sparse]]:
    keys = dict.fromkeys(chain.from_iterable(records))
    budget.check_columns(len(keys))
    if len(keys) * len(records) > SPARSE * sum(map(len, records)):
        holders = defaultdict(list)
        for number, record in enumerate(records):
            for key in record:
                holders[key].append(number)
        for key, numbers in holders.items():
            yield from _column([records[number][key] for number in numbers], rows[numbers], budget, (*path, key))
        return
    for key in keys:
        yield from _column([record.get(key) for record in records], rows, budget, (*path, key))


def _column(values: list[Any], rows: np.ndarray, budget: Budget, path: tuple[str, ...]) -> Iterator[tuple[str, Sparse]]:
    try:
        cells = _texts(values)
    except TypeError:
        objects = [value for value in values if isinstance(value, dict)]
        if objects and "coordinates" in objects[0] and "type" in objects[0]:
            cells = _shapes(values, None)
        elif len(path) <= DEEPEST and any(objects) and len(objects) == sum(map(bool, values)):
            yield from _columns([value or {} for value in values], rows, budget, path)
            return
        else:
            cells = strings(map(value_as_text, values))
    yield ".".join(path), Sparse(rows, cells)


def _texts(values: list[Any]) -> pa.StringArray:
    """Raises TypeError unless each is text or null."""
    try:
        return strings(values)
    except TypeError:
        return strings(["" if value is None else value for value in values])


def stated_system(document: dict[str, Any]) -> str | None:
    """The code that GeoJSON, TopoJSON or an ArcGIS answer gives. A link to a definition is not followed."""
    if isinstance(esri := document.get("spatialReference"), dict):
        code = str(esri.get("latestWkid") or esri.get("wkid"))
        return f"{'ESRI' if len(code) > 5 else 'EPSG'}:{code}" if code.isdigit() else None
    stated = value_as_text(document["crs"]) if isinstance(document.get("crs"), dict | str) else ""
    found = re.search(r"(?i)EPSG.{0,40}?(\d{4,6})\b", stated)
    return f"EPSG:{found[1]}" if found and found[1] != "4326" else None


def _shapes(geometries: list[Any], system: str | None) -> pa.StringArray:
    shapes = [points_of(geometry) for geometry in geometries]
    try:
        vertices = as_vertices(list(chain.from_iterable(shapes)))
    except (ValueError, TypeError, LookupError):
        # One bad shape spoils only its own cell.
        return pa.concat_arrays([_shapes([each], system) for each in geometries]) if len(shapes) > 1 else strings([""])
    return shape_cells(vertices, list(map(len, shapes)), system)


def as_vertices(points: list[list[str]]) -> np.ndarray:
    return np.column_stack([np.fromiter(map(float, map(itemgetter(axis), points)), float) for axis in (0, 1)])


def points_of(part: Any) -> list[list[str]]:
    if isinstance(part, dict):
        if "coordinates" in part:
            return points_of(part["coordinates"])
        if "x" in part and "y" in part:
            return [[part["x"], part["y"]]]
        part = [part[key] for key in ("geometries", "rings", "paths", "points") if key in part]
    if not isinstance(part, list) or not part:
        return []
    if isinstance(part[0], str):
        return [part]
    if isinstance(part[0], list) and part[0] and isinstance(part[0][0], str):
        return part
    return list(chain.from_iterable(map(points_of, part)))
