"""Finds the grid that eastings and northings are in: the one that puts them among a country's towns."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from tagger.coverage.extent import Box
from tagger.coverage.places.clues import Clue
from tagger.coverage.places.gazetteer import array, country_of
from tagger.coverage.places.points import kilometres, lie_in, populations, regions_at, town_radius, towns_near
from tagger.primitives.arrays import median

# The best grid must have this share of the probability.
_SURE = 0.9
# People to the square kilometre where no town is near.
_EMPTY_LAND = 20
# Points count as independent evidence only if they are this many degrees apart, and only so many of them.
_APART, _MOST_INDEPENDENT = 0.25, 5
_SAME_KM = 1.5
_TRIED_POINTS = 32
_SWAPPED = 0.05
# Against the odds for a grid: that the true one is none of those tried.
_UNKNOWN_GRID = 0.1
_IN_KNOWN_PLACE = 200.0


class Placed(NamedTuple):
    lon: np.ndarray
    lat: np.ndarray
    box: Box


class _Fit(NamedTuple):
    odds: float
    grid: str
    swapped: bool
    lon: np.ndarray
    lat: np.ndarray


def in_degrees(clue: Clue, country: int, known: Sequence[int]) -> Placed | None:
    """`known` are places in which other evidence puts the table. None if no grid fits, or more than one."""
    points = np.array([clue.x, clue.y])
    tried = points[:, :: -(-len(clue.x) // _TRIED_POINTS)]
    fits = sorted(_fits(tried, country, known), key=lambda fit: -fit.odds)
    if not fits:
        return None
    best = fits[0]
    rivals = [fit for fit in fits if median(kilometres(fit.lon, fit.lat, best.lon, best.lat)) > _SAME_KM]
    if best.odds < _SURE * (best.odds + sum(fit.odds for fit in rivals) + _UNKNOWN_GRID):
        return None
    order = slice(None, None, -1 if best.swapped else 1)
    lon, lat = _unprojected(best.grid, points[order])
    edges = _unprojected(best.grid, np.array(clue.outermost).reshape(-1, 2).T[order])
    every = np.hstack([edges, [lon, lat]])
    west, south, east, north = _box(every[:, _in_country(every[0], every[1], country)], edges)
    return Placed(lon, lat, (west, south, east, north))


def _box(ashore: np.ndarray, outermost: np.ndarray) -> list[float]:
    # A sampled point beyond the outermost ones was left out of them as a stray.
    if outermost.size:
        near = (outermost.min(axis=1) - 0.5 <= ashore.T) & (outermost.max(axis=1) + 0.5 >= ashore.T)
        ashore = ashore[:, near.all(axis=1)] if near.all(axis=1).any() else ashore
    return np.round([*ashore.min(axis=1), *ashore.max(axis=1)], 5).tolist()


def _fits(points: np.ndarray, country: int, known: Sequence[int]) -> Iterator[_Fit]:
    middle = list(map(median, points))
    for chance, grid, (west, south, east, north), bounds in _grids(country):
        for swapped in (False, True):
            x, y = middle[::-1] if swapped else middle
            if not (bounds[0] <= x <= bounds[2] and bounds[1] <= y <= bounds[3]):
                continue
            lon, lat = _unprojected(grid, points[::-1] if swapped else points)
            fitting = _in_country(lon, lat, country) & (lon >= west) & (lon <= east) & (lat >= south) & (lat <= north)
            if fitting.mean() >= 0.85:
                odds = chance * (_SWAPPED if swapped else 1) * _likelihood(lon[fitting], lat[fitting])
                if any(lie_in(lon[fitting], lat[fitting], node) for node in known):
                    odds *= _IN_KNOWN_PLACE
                yield _Fit(odds, grid, swapped, lon, lat)


def _likelihood(lon: np.ndarray, lat: np.ndarray) -> float:
    """How much likelier data are to be here than on empty land, if they are where people are."""
    points, towns = towns_near(lon, lat, 2)
    people = populations(towns)
    width = 0.7 * town_radius(people) + 0.7
    distance = kilometres(lon[points], lat[points], array("lon")[towns], array("lat")[towns]) / width
    density = np.bincount(points, people / (2 * np.pi * width**2) * np.exp(-(distance**2) / 2), len(lon))
    offsets = np.array([lon - median(lon), lat - median(lat)])
    cells = len(set(map(tuple, (offsets / _APART).round().T.tolist())))
    return float(np.exp(np.log1p(density / _EMPTY_LAND).mean() * min(cells**0.5, _MOST_INDEPENDENT)))


def _in_country(lon: np.ndarray, lat: np.ndarray, country: int) -> np.ndarray:
    regions = regions_at(lon, lat)
    own = {region for region in set(regions.ravel().tolist()) if country_of(region) == country}
    return np.array([not own.isdisjoint(nearby) for nearby in regions.tolist()], bool)


def _unprojected(grid: str, points: np.ndarray) -> np.ndarray:
    """A point that the grid cannot have is put in the sea."""
    degrees = np.array(_transformer(grid).transform(*points))
    return np.where(np.isfinite(degrees), degrees, 0)


@lru_cache(maxsize=512)
def _transformer(grid: str) -> Any:
    from pyproj import Transformer

    return Transformer.from_pipeline(grid)


@cache
def _grids(country: int) -> list[Any]:
    start, end = array("grid_starts")[country : country + 2]
    return json.loads(zlib.decompress(array("grids")[start:end].data))
