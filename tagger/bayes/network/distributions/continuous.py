"""Continuous nodes. Each is cut into ranges, which are what its children and the softmax CPT see of it.

The kinds differ in the density that they give a value: flat within its range, a mixture of truncated exponentials
within its range, or one Gaussian over all ranges.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.bayes.network.distributions.base import Distribution, Encoded, backoff_levels, by_last_parent, smoothed
from tagger.errors import AutotagError

EM_ROUNDS = 25


class Continuous(Distribution):
    @cached_property
    def bounds(self) -> np.ndarray:
        return np.array(self.edges)

    def encode(self, values: Sequence[Any]) -> Encoded:
        numbers = as_numbers(self.node.name, values)
        observed = np.isfinite(numbers)
        codes = (np.searchsorted(self.bounds[1:-1], numbers, side="right") + 1) * observed
        return Encoded(len(values), codes, np.where(observed, numbers, 0.0), np.arange(len(values)))


class Mte(Continuous):
    """Counts are kept for each range and exponential. A value is shared among those of its range, by EM."""

    # How steeply each exponential rises, from one end of its range to the other.
    rates: tuple[float, ...] = (-3.0, 0.0, 3.0)

    @property
    def width(self) -> int:
        return len(self.states) * len(self.rates)

    @cached_property
    def mixture(self) -> np.ndarray:
        """P(range, exponential | parents), the last two flattened into one axis."""
        return smoothed(self.counts, self.node.smoothing)

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.mixture.reshape(*self.mixture.shape[:-1], len(self.states), -1).sum(axis=-1)

    def _densities(self, encoded: Encoded) -> np.ndarray:
        """Each value's density under each exponential of its range. One beyond the ranges counts as at their end."""
        pieces = np.maximum(encoded.codes - 1, 0)
        widths = np.diff(self.bounds)[pieces]
        places = np.clip((encoded.numbers - self.bounds[pieces]) / widths, 0, 1)
        heights = [rate / math.expm1(rate) if rate else 1.0 for rate in self.rates]
        return np.exp(np.outer(places, self.rates)) * heights / widths[:, None]

    def tally(self, encoded: Encoded, rows: np.ndarray, weights: np.ndarray, row_count: int) -> np.ndarray:
        seen = encoded.codes > 0
        first_cells = rows[seen] * self.width + (encoded.codes[seen] - 1) * len(self.rates)
        cells = first_cells[:, None] + np.arange(len(self.rates))
        densities = self._densities(encoded)[seen]
        counts: np.ndarray = np.zeros(row_count * self.width)
        for _ in range(EM_ROUNDS if len(self.rates) > 1 else 1):
            shares = densities * (counts[cells] + 0.1)
            shares *= (weights[seen] / shares.sum(axis=1))[:, None]
            counts = np.bincount(cells.ravel(), shares.ravel(), len(counts))
        return counts.reshape(row_count, self.width)

    @cached_property
    def _by_range(self) -> np.ndarray:
        table = by_last_parent(self.mixture)
        return np.ascontiguousarray(table.reshape(*table.shape[:2], len(self.states), -1).swapaxes(1, 2))

    def log_likelihood(self, encoded: Encoded, contexts: np.ndarray) -> np.ndarray:
        mixtures = self._by_range[contexts, np.maximum(encoded.codes - 1, 0)]
        densities = np.einsum("nkr,nr->nk", mixtures, self._densities(encoded))
        return np.log(densities) * (encoded.codes > 0)[:, None]


class Discretised(Mte):
    """A mixture of uniforms."""

    rates = (0.0,)

    def log_likelihood(self, encoded: Encoded, contexts: np.ndarray) -> np.ndarray:
        return self._log_table[contexts, encoded.codes] - self._log_widths[encoded.codes, None]

    @cached_property
    def _log_widths(self) -> np.ndarray:
        return np.log([1, *np.diff(self.edges)]).astype(np.float32)


class Gaussian(Continuous):
    """Counts are the number of values, their sum and their sum of squares, in units of the span of the ranges."""

    @property
    def width(self) -> int:
        return 3

    @cached_property
    def _span(self) -> float:
        return self.edges[-1] - self.edges[0]

    def tally(self, encoded: Encoded, rows: np.ndarray, weights: np.ndarray, row_count: int) -> np.ndarray:
        scaled = (encoded.numbers - self.edges[0]) / self._span
        seen_weights = weights * (encoded.codes > 0)
        return np.stack([np.bincount(rows, seen_weights * scaled**power, row_count) for power in range(3)], axis=1)

    @cached_property
    def moments(self) -> np.ndarray:
        """The mean and the standard deviation, along the last axis."""
        strength = self.node.smoothing
        mean, variance = np.array(0.5), np.array(1 / 12)
        for level in backoff_levels(self.counts):
            count, total, squares = np.moveaxis(level, -1, 0)
            scatter = np.maximum(squares - total**2 / np.maximum(count, 1e-9), 0)
            mean = (total + strength * mean) / (count + strength)
            variance = (scatter + strength * variance) / (count + strength)
        return np.stack([self.edges[0] + mean * self._span, np.sqrt(variance) * self._span], axis=-1)

    @cached_property
    def probabilities(self) -> np.ndarray:
        cuts = np.array([-np.inf, *self.edges[1:-1], np.inf])
        distances = (self.moments[..., :1] - cuts) / self.moments[..., 1:]
        return np.diff(np.vectorize(math.erfc)(distances / math.sqrt(2)) / 2)

    def log_likelihood(self, encoded: Encoded, contexts: np.ndarray) -> np.ndarray:
        mean, deviation = np.moveaxis(by_last_parent(self.moments)[contexts], -1, 0)
        distances = (encoded.numbers[:, None] - mean) / deviation
        return -(distances**2 / 2 + np.log(deviation * math.sqrt(math.tau))) * (encoded.codes > 0)[:, None]


def as_numbers(name: str, values: Sequence[Any]) -> np.ndarray:
    try:
        return np.array(values, np.float64).reshape(len(values))
    except (TypeError, ValueError) as error:
        raise AutotagError(f"The node {name} is continuous, but not all of its values are numbers.") from error


def range_names(edges: Sequence[float]) -> tuple[str, ...]:
    for digits in range(5, 18):
        bounds = [f"{edge:.{digits}g}" for edge in edges]
        if len(set(bounds)) == len(bounds):
            break
    return tuple(f"{low}..{high}" for low, high in pairwise(bounds))
