"""The least and greatest of many values, leaving out placeholders and strays, in bounded memory."""

from dataclasses import dataclass

import numpy as np

from tagger.primitives.arrays import median

# Past this many values, only the ends of each step of the scale are kept.
_KEPT_EXACTLY = 4096
# A group beyond a wide gap is stray if it is a tiny share of the rows, or a small share with few different values.
_TINY, _SMALL, _FEW = 0.005, 0.05, 3
# In a short table one row is a large share, so it must lie this many times further out.
_LONE_SHARE, _LONE_FURTHER = 0.2, 10


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float
    step: float
    # A gap narrower than this never sets strays apart.
    wide_gap: float
    # What people write for "unknown". One counts as real only if it has a neighbour within `near`, or the usual gap.
    placeholders: frozenset[float]
    near: float
    # The gap beyond which a small group of few different values is stray.
    small_gap: float = 0


class Spread:
    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        self._values = self._counts = np.zeros(0)

    def add(self, values: np.ndarray, counts: np.ndarray | None = None) -> None:
        """Values off the scale, NaN among them, are ignored."""
        on_scale = (values >= self._scale.lowest) & (values <= self._scale.highest)
        values = values[on_scale]
        self._values = np.concatenate([self._values, values])
        self._counts = np.concatenate([self._counts, np.ones(len(values)) if counts is None else counts[on_scale]])
        if len(self._values) > _KEPT_EXACTLY:
            self._thin()

    def tally(self) -> tuple[np.ndarray, np.ndarray]:
        """The different values in order, with their counts, less the placeholders."""
        if not len(self._values):
            return self._values, self._counts
        order = self._values.argsort()
        values = self._values[order]
        starts = np.concatenate(([True], values[1:] != values[:-1])).nonzero()[0]
        values, counts = values[starts], np.add.reduceat(self._counts[order], starts)
        real = self._real(values)
        return (values, counts) if real is None else (values[real], counts[real])

    def bounds(self) -> tuple[float, float] | None:
        values = self.without_strays(*self.tally())
        return (float(values[0]), float(values[-1])) if len(values) else None

    def without_strays(self, values: np.ndarray, counts: np.ndarray) -> np.ndarray:
        if not len(values) or values[-1] - values[0] <= self._scale.wide_gap:
            return values
        least, greatest = -self._greatest(-values[::-1], counts[::-1]), self._greatest(values, counts)
        return values[(values >= least) & (values <= greatest)]

    def _thin(self) -> None:
        steps = ((self._values - self._values.min()) / self._scale.step).astype(np.intp)
        counts = np.bincount(steps, self._counts)
        lows, highs = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
        np.minimum.at(lows, steps, self._values)
        np.maximum.at(highs, steps, self._values)
        used = counts > 0
        self._values = np.concatenate([lows[used], highs[used]])
        self._counts = np.tile(counts[used] / 2, 2)

    def _real(self, values: np.ndarray) -> np.ndarray | None:
        """Which values to keep; None where no placeholder is among them."""
        suspects = self._scale.placeholders.intersection(values.tolist())
        if not suspects:
            return None
        real = ~np.isin(values, list(suspects))
        others = values[real]
        near = max(self._scale.near, 1.5 * median(np.diff(others)) if len(others) > 2 else 0)
        for suspect in suspects:
            real[values == suspect] = (np.abs(others - suspect) <= near).any()
        return real

    def _greatest(self, values: np.ndarray, counts: np.ndarray) -> float:
        """Walks up from the body of the values, and stops at the first gap with only strays beyond it."""
        gaps = values[1:] - values[:-1]
        if gaps.max(initial=0) <= self._scale.wide_gap:
            return float(values[-1])
        reached = np.cumsum(counts) / counts.sum()
        bottom = values[np.searchsorted(reached, _LONE_SHARE, side="right")]
        for place in np.flatnonzero((gaps > self._scale.wide_gap) & (gaps > 2.5 * (values[:-1] - bottom))):
            share, different = 1 - reached[place], len(gaps) - place
            lone = different == 1 and share <= _LONE_SHARE and gaps[place] > _LONE_FURTHER * self._scale.wide_gap
            small = share <= _SMALL and different <= _FEW and gaps[place] > self._scale.small_gap
            if share <= _TINY or small or lone:
                return float(values[place])
        return float(values[-1])
