"""The place that holds a set of points."""

from collections import Counter
from typing import Any

import numpy as np

from tagger.coverage.place import MOST
from tagger.coverage.places.gazetteer import RASTER_CELLS, ROOT, TOWN_CELLS, Kind, array, chain, kind

KM_A_DEGREE = 111.2
# A town's land reaches this many times its built-up radius, and this many kilometres more.
_REACH, _COUNTRYSIDE = 2.0, 6.0
_WIDEST_TOWN, _WIDEST_REACH = 22.0, 36.0
# The raster's borders may be a cell out, so a point also counts for the regions of the cells beside its own.
_BESIDE = np.array([0, 1, -1, 360 * RASTER_CELLS, -360 * RASTER_CELLS])


def town_radius(population: Any) -> Any:
    """In kilometres, at 3,000 people to the square kilometre. The gazetteer has no outlines of towns."""
    return np.minimum(0.0103 * np.sqrt(population), _WIDEST_TOWN)


def town_cells(lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
    return _cells(lon, lat, TOWN_CELLS)


def regions_at(lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
    """For each point, its narrowest region and then those beside it. At sea it is the root."""
    cells = np.maximum(_cells(lon, lat, RASTER_CELLS)[:, None] + _BESIDE, 0).astype(np.uint32)
    return array("run_nodes")[array("run_starts").searchsorted(cells, "right") - 1]


def place_of_points(lon: np.ndarray, lat: np.ndarray) -> int | None:
    """None where most of the points are at sea."""
    regions = regions_at(lon, lat)
    ashore = regions[:, 0] != ROOT
    count = int(ashore.sum())
    if 2 * count <= len(lon):
        return None
    surely: Counter[int] = Counter()
    perhaps: Counter[int] = Counter()
    for nearby, rows in Counter(map(tuple, regions[ashore].tolist())).items():
        for node in chain(nearby[0]):
            surely[node] += rows
        for node in {node for each in set(nearby) for node in chain(each)}:
            perhaps[node] += rows
    holding = [node for node, rows in perhaps.items() if rows >= MOST * count and 2 * surely[node] > count]
    region = max(holding, key=lambda node: len(chain(node)))
    town = _town(
        lon[ashore], lat[ashore], {node: surely[node] / count for node in perhaps if perhaps[node] >= 0.8 * count}
    )
    return region if town is None else town


def lie_in(lon: np.ndarray, lat: np.ndarray, node: int) -> bool:
    """Loosely, for checking a place that other evidence gives."""
    if kind(node) == Kind.CITY:
        reach = 3 * town_radius(populations(np.array(node))) + 8
        return _most(kilometres(lon, lat, array("lon")[node], array("lat")[node])) < min(reach, _WIDEST_REACH)
    return 2 * sum(node in chain(region) for region in regions_at(lon, lat)[:, 0].tolist()) > len(lon)


def towns_near(lon: np.ndarray, lat: np.ndarray, cells: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a point's position and the node of a town that is at most so many cells from it."""
    index = array("town_cells")
    rows = town_cells(lon, lat)[:, None] + np.arange(-cells, cells + 1) * 360 * TOWN_CELLS
    across = int(cells / max(np.cos(np.radians(np.abs(lat).max())), 0.3) + 0.5)
    starts, ends = (index.searchsorted(np.maximum(rows + side, 0).astype(np.uint32)) for side in (-across, across + 1))
    counts = (ends - starts).ravel()
    towns = np.arange(counts.sum()) + np.repeat(starts.ravel() - (counts.cumsum() - counts), counts)
    return np.repeat(np.arange(counts.size) // rows.shape[1], counts), towns + len(array("kind")) - len(index)


def populations(towns: np.ndarray) -> np.ndarray:
    return 10 ** (array("size")[towns] / 20)


def kilometres(lon: Any, lat: Any, other_lon: Any, other_lat: Any) -> np.ndarray:
    return KM_A_DEGREE * np.hypot(lat - other_lat, (lon - other_lon) * np.cos(np.radians(lat)))


def _town(lon: np.ndarray, lat: np.ndarray, regions: dict[int, float]) -> int | None:
    """The largest town that lies among the points and reaches nearly all, unless many of them are in other towns.

    `regions` are those that may hold the points, each with the share that the raster puts in it.
    """
    middle = np.sort(lon)[[len(lon) // 2]], np.sort(lat)[[len(lat) // 2]]
    spread = _most(kilometres(lon, lat, *middle))
    if spread > _WIDEST_REACH:
        return None
    _, towns = towns_near(*middle, 3)
    people = populations(towns)
    radii = town_radius(people)
    points = array("lon")[towns], array("lat")[towns]
    distances = kilometres(*middle, *points)
    among = distances <= np.maximum(0.8 * spread, radii)
    for at in sorted(np.flatnonzero(among & (spread <= _REACH * radii + _COUNTRYSIDE)), key=lambda at: -people[at])[:3]:
        town = int(towns[at])
        own = kilometres(lon, lat, points[0][at], points[1][at])
        if chain(town)[1] not in regions or _most(own) > _REACH * radii[at] + _COUNTRYSIDE:
            continue
        # At a border the raster may be wrong, and the nearest town knows better.
        if regions[chain(town)[1]] < 0.3 and chain(int(towns[distances.argmin()]))[1] != chain(town)[1]:
            continue
        beyond = kilometres(points[0][at], points[1][at], *points) > 1.1 * radii[at] + 1
        others = np.flatnonzero((people >= max(people[at] / 50, 2000)) & beyond)
        apart = kilometres(lon[:, None], lat[:, None], points[0][others], points[1][others])
        # Inside the town's own radius, other names are likely to be its districts.
        theirs = apart < np.where((own > radii[at])[:, None], 1.3 * radii[others] + 0.5, 0)
        large = people[others] >= people[at] / 5
        if theirs[:, large].any(axis=1).mean() > 1 - MOST or theirs.any(axis=1).mean() > 0.35:
            continue
        if _is_suburb(int(at), distances, spread, people):
            continue
        return chain(town)[1] if kind(town) == Kind.CENTRE else town
    return None


def _is_suburb(at: int, distances: np.ndarray, spread: float, people: np.ndarray) -> bool:
    """Whether the points gather round a smaller town, away from this one's centre."""
    nearer = (distances < distances[at] / 2) & (people >= people[at] / 30)
    return bool(distances[at] > spread and nearer.any())


def _most(distances: np.ndarray) -> float:
    return float(np.sort(distances)[int(np.ceil(MOST * len(distances))) - 1])


def _cells(lon: np.ndarray, lat: np.ndarray, per_degree: int) -> np.ndarray:
    return ((lat + 90) * per_degree).astype(np.int64) * 360 * per_degree + ((lon + 180) * per_degree).astype(np.int64)
