"""Shapes as cells: a point as it is, and any other as the box round it, which is enough for tags and coverage."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagger.primitives.arrays import literal, to_arrow
from tagger.tables.sampling import blanks

# A system that names a file of its own would have PROJ open it.
_NAMES_A_FILE = re.compile(r"grids=(?!@null\b)|init=|file=|PARAMETERFILE", re.IGNORECASE)


def shape_cells(vertices: np.ndarray, counts: Sequence[int] | np.ndarray, system: str | None = None) -> pa.StringArray:
    """WKT for shapes of `counts` vertices each, in WGS 84 if they are in a known system, and otherwise as they are."""
    owners = np.repeat(np.arange(len(counts)), counts)
    # Some programs write the largest number that they have for an empty point.
    real = (np.abs(vertices) < 1e12).all(axis=1)
    vertices, owners = vertices[real], owners[real]
    if system and len(owners):
        outermost = _outermost(vertices, owners)
        vertices, owners = _in_degrees(vertices[outermost], system), owners[outermost]
        real = np.isfinite(vertices).all(axis=1)
        vertices, owners = vertices[real], owners[real]
    if not len(owners):
        return blanks(len(counts))
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    low, high = (extreme.reduceat(vertices.round(7), starts) for extreme in (np.minimum, np.maximum))
    west, south = (to_arrow(axis).cast(pa.string()) for axis in low.T)
    cells = _filled("POINT ({} {})", west, south)
    if (boxed := (low != high).any(axis=1)).any():
        east, north = (to_arrow(axis).cast(pa.string()) for axis in high.T)
        ring = (west, south, east, south, east, north, west, north, west, south)
        cells = pc.if_else(to_arrow(boxed), _filled("POLYGON (({} {}, {} {}, {} {}, {} {}, {} {}))", *ring), cells)
    places = np.full(len(counts), len(starts))
    places[owners[starts]] = np.arange(len(starts))
    return pa.concat_arrays([cells, blanks(1)]).take(to_arrow(places))


def _filled(template: str, *columns: pa.StringArray) -> pa.StringArray:
    *between, last = map(literal, template.split("{}"))
    return pc.binary_join_element_wise(*chain.from_iterable(zip(between, columns, strict=True)), last, literal(""))


def _outermost(vertices: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """The vertices that touch each shape's box. The box's own corners can be far from the shape in another system."""
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    counts = np.diff(starts, append=len(owners))
    touching = np.zeros(len(owners), bool)
    for axis in vertices.T:
        for extreme in (np.minimum, np.maximum):
            touching |= axis == np.repeat(extreme.reduceat(axis, starts), counts)
    return touching


def _in_degrees(vertices: np.ndarray, system: str) -> np.ndarray:
    transformer = _transformer(system)
    # Some files state a grid and hold degrees, and some the reverse. Their numbers say more than their word.
    if transformer is None or transformer.source_crs.is_geographic != bool(np.median(np.abs(vertices)) <= 360):
        return vertices
    return np.column_stack(transformer.transform(*vertices.T))


@lru_cache(maxsize=16)
def _transformer(system: str) -> Any:
    if system in ("EPSG:4326", "EPSG:4258", "EPSG:4269", "OGC:CRS84") or _NAMES_A_FILE.search(system):
        return None
    import pyproj

    try:
        return pyproj.Transformer.from_crs(system, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError:
        return None


def wkb_cells(shapes: pa.BinaryArray, system: str | None) -> pa.StringArray:
    """Raises NotImplementedError for curves, or gives them as empty cells, according to the version of GEOS."""
    import shapely

    parsed = shapely.from_wkb(shapes.to_numpy(zero_copy_only=False), on_invalid="ignore")
    return shape_cells(shapely.get_coordinates(parsed), shapely.get_num_coordinates(parsed), system)
