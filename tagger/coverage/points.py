"""The reach of many points, leaving out failed and mistyped positions, in bounded memory."""

from dataclasses import replace

import numpy as np

from tagger.coverage.boxes import longitude_range
from tagger.coverage.spread import Scale, Spread
from tagger.primitives.arrays import to_arrow, to_numpy

Range = tuple[float, float]

DEGREES = Scale(
    -360,
    360,
    step=0.1,
    wide_gap=2,
    placeholders=frozenset({-180, -99, -90, -1, 1, 90, 99, 180}),
    near=0.5,
    small_gap=10,
)
# Closer to zero than this is a failed geocode, even after a change of projection.
ZERO = 1e-4
_MOST_CELLS = 20_000
# The body of the points is this share of them; mistakes are looked for only among the rest.
_BODY = 0.7
# In degrees: how far from the body a mistake lies at least, and how near to 0,0 a failed position.
_FAR, _NEAR_ZERO = 1.0, 2.0


class Points:
    """Keeps the count and the corners of the points in each cell of a grid. Either axis may be the longitude."""

    def __init__(self) -> None:
        self._step = 0.1
        self._lows = self._highs = np.zeros((2, 0))
        self._counts = np.zeros(0)

    def add(self, pairs: np.ndarray) -> None:
        """`pairs` has a row for each axis. NaN, zeros and numbers that are no degrees are ignored."""
        sizes = np.maximum(np.abs(pairs[0]), np.abs(pairs[1]))
        real = (sizes <= 360) & (sizes > ZERO)
        pairs = pairs if real.all() else pairs.compress(real, axis=1)
        if not pairs.size:
            return
        if pairs.max() > 180:
            pairs = np.where(pairs > 180, pairs - 360, pairs)
        lows, highs, counts = self._gridded(pairs, pairs, None)
        if len(self._counts):
            lows, highs = np.hstack([self._lows, lows]), np.hstack([self._highs, highs])
            lows, highs, counts = self._gridded(lows, highs, np.append(self._counts, counts))
        while len(counts) > _MOST_CELLS:
            self._step *= 2
            lows, highs, counts = self._gridded(lows, highs, counts)
        self._lows, self._highs, self._counts = lows, highs, counts

    def ranges(self) -> tuple[Range, Range] | None:
        """For each axis. One that crosses the antimeridian starts above its end."""
        if not len(self._counts):
            return None
        kept = np.ones(len(self._counts), bool)
        if (self._highs.max(axis=1) - self._lows.min(axis=1)).max() > _FAR:
            kept = ~self._mistaken()
            kept &= self._within(0, kept) & self._within(1, kept)
        if not kept.any():
            return None
        first, second = map(_range, self._lows[:, kept], self._highs[:, kept])
        return first, second

    def _gridded(
        self, lows: np.ndarray, highs: np.ndarray, counts: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        across, up = ((lows + 360) / self._step).astype(np.int32)
        encoded = to_arrow(across << 16 | up).dictionary_encode()
        cells, size = to_numpy(encoded.indices).astype(np.intp), len(encoded.dictionary)
        least, greatest = np.full((2, size), np.inf), np.full((2, size), -np.inf)
        for axis in (0, 1):
            np.minimum.at(least[axis], cells, lows[axis])
            np.maximum.at(greatest[axis], cells, highs[axis])
        return least, greatest, np.bincount(cells, counts).astype(float)

    def _on_whole_degrees(self) -> bool:
        """Where most points are, as on a model's grid, 1 and 90 are positions like any other."""
        return bool((self._lows % 1 == 0).mean() > 0.5) and len(self._counts) > 2

    def _mistaken(self) -> np.ndarray:
        """Cells far from the body that lie at zero, or would lie in it with their axes swapped or a sign turned."""
        points, counts = (self._lows + self._highs) / 2, self._counts
        # However many rows have failed, they are not the body.
        failed = (np.abs(points) < _NEAR_ZERO).all(axis=0)
        if not self._on_whole_degrees():
            failed |= ((self._lows == self._highs) & np.isin(points, [0, *DEGREES.placeholders])).any(axis=0)
        if failed.all():
            return np.zeros(len(counts), bool)
        weights = counts * ~failed
        centre = np.array([[_quantile(axis, weights, 0.5)] for axis in points])
        distances = _distances(points, centre)
        radius = _quantile(distances, weights, _BODY)
        far = distances > max(_FAR, 3 * radius)
        reach = distances[~far].max() + 0.3
        signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])[:, :, None]
        mended = [_distances(order * sign, centre) for order in (points, points[::-1]) for sign in signs]
        # Round the equator or Greenwich a mirror image is as likely a neighbour, unless the body is one town.
        turned = (np.min(mended, axis=0) <= reach) & (distances > 2 * reach)
        # In a wide body, zero is a failure only where no other point is near.
        alone = _distances(points[:, ~failed], np.zeros((2, 1))).min() > 2 * _NEAR_ZERO
        at_zero = alone & (np.abs(points) < _NEAR_ZERO).all(axis=0)
        return far & (turned | failed) | at_zero

    def _within(self, axis: int, kept: np.ndarray) -> np.ndarray:
        """Which cells are no strays on one axis."""
        lows, highs = self._lows[axis], self._highs[axis]
        west, east = _range(lows[kept], highs[kept])
        if west > east:
            lows, highs = lows % 360, highs % 360
        spread = Spread(replace(DEGREES, placeholders=frozenset()) if self._on_whole_degrees() else DEGREES)
        spread.add(np.append(lows[kept], highs[kept]), np.tile(self._counts[kept] / 2, 2))
        least, greatest = spread.bounds() or (np.inf, -np.inf)
        return (highs >= least) & (lows <= greatest)


def _range(lows: np.ndarray, highs: np.ndarray) -> Range:
    west, east = float(lows.min()), float(highs.max())
    if east - west > 180:
        west, east = longitude_range(zip(lows.tolist(), highs.tolist(), strict=True))
    return round(west, 7), round(east, 7)


def _distances(points: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return np.abs((points - centre + 180) % 360 - 180).max(axis=0)


def _quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    order = np.argsort(values)
    return float(values[order][np.searchsorted(np.cumsum(weights[order]), share * weights.sum())])
