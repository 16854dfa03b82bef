"""TopoJSON, whose shapes share their borders as numbered arcs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tagger.tables.formats.json_columns import as_vertices, plain_columns, points_of, stated_system
from tagger.tables.geometry import shape_cells
from tagger.tables.kinds import damaged, empty_part
from tagger.tables.source import Source
from tagger.tables.spool import Spool
from tagger.tables.table import Table

BATCH_SHAPES = 5000


def as_arcs(arcs: list[Any]) -> list[np.ndarray]:
    try:
        vertices = as_vertices([point for arc in arcs for point in arc])
    except (ValueError, TypeError, LookupError) as error:
        raise damaged("TopoJSON") from error
    return np.split(vertices, np.cumsum(list(map(len, arcs)))[:-1]) if arcs else []


def read_topology(document: dict[str, Any], source: Source) -> list[Table]:
    try:
        return list(_layers(document, source))
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise damaged("TopoJSON") from error


def _layers(document: dict[str, Any], source: Source) -> Iterator[Table]:
    arcs, transform, objects = document.get("arcs") or [], document.get("transform"), document["objects"]
    arcs = arcs if arcs and isinstance(arcs[0], np.ndarray) else as_arcs(arcs)
    scale, shift = np.array([transform["scale"], transform["translate"]] if transform else [[1, 1], [0, 0]], float)
    # With a transform, each position of an arc is a step from the last. Only its outermost ones are needed.
    arcs = [arc.cumsum(axis=0) if transform else arc for arc in arcs]
    outermost = np.array([arc[[*arc.argmin(axis=0), *arc.argmax(axis=0)]] for arc in arcs]).reshape(-1, 4, 2)
    source.budget.check_sheets(len(objects))
    for key, layer in objects.items():
        name, spool = source.name_of(key) if len(objects) > 1 else source.name, Spool(source.budget)
        shapes = layer.get("geometries", [layer])
        for start in range(0, len(shapes), BATCH_SHAPES):
            some = shapes[start : start + BATCH_SHAPES]
            vertices = [_vertices(shape, outermost) for shape in some]
            cells = shape_cells(
                np.concatenate(vertices) * scale + shift, list(map(len, vertices)), stated_system(document)
            )
            records = [({"id": each["id"]} if "id" in each else {}) | (each.get("properties") or {}) for each in some]
            spool.add(len(some), plain_columns(records, source.budget) | {None: cells})
        if shapes:
            yield spool.table(name)
        else:
            source.skip(name, empty_part())


def _vertices(shape: dict[str, Any], outermost: np.ndarray) -> np.ndarray:
    if shape.get("geometries"):
        return np.concatenate([_vertices(part, outermost) for part in shape["geometries"]])
    if "arcs" not in shape:
        return np.array([point[:2] for point in points_of(shape)], float).reshape(-1, 2)
    # A negative number is an arc followed backwards.
    numbers = [int(number) for run in points_of(shape["arcs"]) for number in run]
    return outermost[[max(number, ~number) for number in numbers]].reshape(-1, 2)
