"""The raster that says which region a point is in, the outlines that maps are drawn from, and each country's grids."""

import re
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pycountry
import shapely
from PIL import Image, ImageDraw
from pyproj import CRS, Transformer
from pyproj.database import query_crs_info
from pyproj.enums import PJType
from pyproj.exceptions import ProjError

from scripts.compile_places.tree import Node, written
from tagger.coverage.places.gazetteer import OUTLINE_STEP, RASTER_CELLS, Kind

# In degrees. Harbours, beaches and islets belong to the nearest region.
_COASTAL_WATERS = (0.15, 0.05, 0)
_WEB_MERCATOR, _EUROPE = 3857, 3035
_RARE_GRID, _SHARED_GRID = 0.03, 0.3


def raster(areas: Sequence[Node]) -> dict[str, np.ndarray]:
    """Runs of cells, row by row from the south west. The sea has the world's node."""
    image = Image.new("I;16", (360 * RASTER_CELLS, 180 * RASTER_CELLS))
    draw = ImageDraw.Draw(image)
    wider = {node.parent for node in areas}
    own = {node: node.shape for node in areas if node.shape is not None and node not in wider}
    for node in wider:
        if node and node.kind == Kind.COUNTRY:
            parts = shapely.union_all([each.shape for each in areas if each.parent is node])
            own[node] = shapely.difference(node.shape, parts)
    polygons = [(at, part) for at, node in enumerate(areas) if node in own for part in _polygons(own[node])]
    # Holes are filled, and what lies in them is drawn later.
    polygons.sort(key=lambda each: -shapely.area(shapely.Polygon(each[1].exterior)))
    for margin in _COASTAL_WATERS:
        for at, polygon in polygons:
            shape = polygon.simplify(margin / 2).buffer(margin, quad_segs=2) if margin else polygon
            cells = (shapely.get_coordinates(shape.exterior) + np.array([180, 90])) * RASTER_CELLS
            draw.polygon(cells.astype(int).ravel().tolist(), fill=at)
    cells = np.asarray(image).ravel()
    starts = np.concatenate([[0], np.flatnonzero(cells[1:] != cells[:-1]) + 1])
    return {"run_starts": starts.astype(np.uint32), "run_nodes": cells[starts].astype(np.uint16)}


def outlines(areas: Sequence[Node]) -> dict[str, np.ndarray]:
    """Each area's rings, largest first, with as much detail as a small map of it shows."""
    rings, owners = [], []
    for at, node in enumerate(areas):
        parts = sorted(_polygons(node.shape), key=lambda part: -part.area)
        for part in parts:
            if part.area >= min(parts[0].area / 300, 0.3):
                reach = parts[0].area ** 0.5
                ring = part.simplify(min(reach / 90, 0.06) if node.kind == Kind.COUNTRY else reach / 25).exterior
                rings.append(np.round(shapely.get_coordinates(ring)[:-1] / OUTLINE_STEP).clip(-32767, 32767))
                owners.append(at)
    return {
        "vertices": np.concatenate(rings).astype(np.int16),
        "ring_starts": np.cumsum([0, *map(len, rings)]).astype(np.uint32),
        "ring_nodes": np.array(owners, np.uint16),
        "ring_boxes": np.array([[*ring.min(axis=0), *ring.max(axis=0)] for ring in rings], np.int16),
    }


def _polygons(shape: Any) -> list[Any]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if part.geom_type == "Polygon" and part.area > 1e-7]


def grids(country: Node) -> list[list[Any]]:
    """For each grid: how likely it is, its PROJ text, and its area of use in degrees and in its own units."""
    if country.shape is None:
        return []
    listed = written("codes")["grids"].get(country.id, [])
    iso = pycountry.countries.get(alpha_2=country.id)
    names = {country.name, getattr(iso, "name", country.name).partition(",")[0]}
    chances = dict.fromkeys(listed, 1.0) | {_WEB_MERCATOR: _SHARED_GRID}
    if country.parent and country.parent.id == "europe":
        chances[_EUROPE] = 2 * _RARE_GRID
    for info in _projected():
        named = any(name in info.area_of_use.name for name in names) and not info.area_of_use.name.startswith("World")
        if named and int(info.code) not in chances:
            modern = (
                "UTM" in info.name or "MGA" in info.name or info.name.startswith(("NAD83", "MAGNA", "POSGAR", "SIRGAS"))
            )
            chances[int(info.code)] = 1.0 if modern and not listed else _RARE_GRID if listed else _SHARED_GRID
    land = shapely.union_all(
        [part.convex_hull for part in _polygons(country.shape) if part.area > 1e-3] or country.shape
    )
    found: dict[tuple[Any, ...], list[Any]] = {}
    for code, chance in sorted(chances.items(), key=lambda each: -each[1]):
        crs = CRS.from_epsg(code)
        # The same projection on another datum differs by metres.
        parameters = crs.coordinate_operation.params if crs.coordinate_operation else []
        axis = crs.axis_info[0]
        same = (*(round(each.value, 2) for each in parameters), round(axis.unit_conversion_factor, 3))
        if same not in found and (grid := _grid(crs, land, country.id, adopted=code in listed)):
            found[same] = [chance, *grid]
    return list(found.values())


@cache
def _projected() -> list[Any]:
    return query_crs_info(auth_name="EPSG", pj_types=PJType.PROJECTED_CRS)


def _grid(crs: CRS, land: Any, country: str, *, adopted: bool) -> tuple[str, list[float], list[int]] | None:
    assert crs.area_of_use
    west, south, east, north = crs.area_of_use.bounds
    # A zone that a country has adopted is used beyond its edges, and Norway uses one for all its land.
    margin = 0.3 if not adopted or "UTM" not in crs.name else 14 if country == "NO" and west == 12 else 3.5
    used = shapely.intersection(
        land, shapely.box(west - margin if west < east else -180, south - 0.3, east + margin, north + 0.3)
    )
    if used.is_empty:
        return None
    degrees = [round(edge + pad, 2) for edge, pad in zip(used.bounds, (-0.2, -0.2, 0.2, 0.2), strict=True)]
    try:
        text = _to_degrees(crs, used) if adopted else _unprojection(crs)
        lattice = np.meshgrid(np.linspace(*degrees[::2], 21), np.linspace(*degrees[1::2], 21))
        x, y = Transformer.from_pipeline(text).transform(*lattice, direction="INVERSE")
    except ProjError:
        return None
    bounds = x.min(), y.min(), x.max(), y.max()
    return (text, degrees, [round(edge) for edge in bounds]) if np.isfinite(bounds).all() else None


def _to_degrees(crs: CRS, used: Any) -> str:
    """With the change of datum, which PROJ is slow to choose."""
    transformer = Transformer.from_crs(crs, 4326, always_xy=True)
    if transformer.definition.startswith("proj="):
        return transformer.definition
    # Where there are several, PROJ chooses by the point.
    transformer.transform(*transformer.transform(*shapely.get_coordinates(used.centroid)[0], direction="INVERSE"))
    return transformer.get_last_used_operation().definition


def _unprojection(crs: CRS) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        projection = re.sub(r" \+(type|no_defs|towgs84|nadgrids|wktext)\S*", "", crs.to_proj4() or "")
    projection = re.sub(
        r"\+datum=\S+", lambda datum: "+ellps=clrk66" if "27" in datum[0] else "+ellps=GRS80", projection
    )
    return f"+proj=pipeline +step +inv {projection} +step +proj=unitconvert +xy_in=rad +xy_out=deg"
