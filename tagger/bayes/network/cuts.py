"""Where to cut a continuous node into ranges: wherever a cut shortens the description of the cases."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import gammaln

MAX_CANDIDATES = 128
MAX_DEPTH = 6
FEWEST_TO_HALVE = 40
# How many cases' worth of the overall mix of classes the code for each range starts from.
CONCENTRATION = 4.0
# A classifier's cases come in runs of like ones, so they hold less evidence for a cut than their number suggests.
LIKE_CASES = 4.0


def class_edges(values: np.ndarray, classes: np.ndarray) -> tuple[float, ...]:
    """The bounds of ranges that tell the classes apart."""
    low, high = _extent(values)
    candidates = _candidates(values)
    return (low, *_chosen(candidates, _histogram(candidates, values, classes), LIKE_CASES), high)


def density_edges(values: np.ndarray, classes: np.ndarray) -> tuple[float, ...]:
    """The bounds of ranges that also follow the shape of the values: evenly spread ones are one more class."""
    low, high = _extent(values)
    candidates = _candidates(values)
    even = np.diff([low, *candidates, high]) / (high - low) * len(values)
    return (low, *_chosen(candidates, np.column_stack([_histogram(candidates, values, classes), even])), high)


def halved(edges: Sequence[float], values: np.ndarray) -> tuple[float, ...]:
    """With each range cut again at its middle value. Exponentials can only sag, so a peak needs a cut at its top."""
    distinct = np.unique(values)
    inside = (distinct[(low < distinct) & (distinct < high)] for low, high in pairwise(edges))
    return tuple(sorted([*edges, *(float(np.median(some)) for some in inside if len(some) >= FEWEST_TO_HALVE)]))


def _extent(values: np.ndarray) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    return low, high if high > low else low + max(abs(low), 1.0)


def _candidates(values: np.ndarray) -> np.ndarray:
    distinct, counts = np.unique(values, return_counts=True)
    gaps = np.arange(max(len(distinct) - 1, 0))
    if len(gaps) > MAX_CANDIDATES:
        # Half follow the cases, and so flank any value that many share. Half follow the distinct values.
        by_cases = np.searchsorted(np.cumsum(counts), np.linspace(0, len(values), MAX_CANDIDATES // 2))
        by_values = np.linspace(0, gaps[-1], MAX_CANDIDATES // 2).astype(int)
        gaps = np.unique(np.clip(np.concatenate([by_cases - 1, by_cases, by_values]), 0, gaps[-1]))
    middles = (distinct[gaps] + distinct[gaps + 1]) / 2
    return middles[(distinct[gaps] < middles) & (middles < distinct[gaps + 1])]


def _histogram(candidates: np.ndarray, values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    present, columns = np.unique(classes, return_inverse=True)
    histogram = np.zeros((len(candidates) + 1, len(present)))
    np.add.at(histogram, (np.searchsorted(candidates, values, side="right"), columns), 1)
    return histogram


def _chosen(candidates: np.ndarray, histogram: np.ndarray, cut_cost: float = 1.0) -> list[float]:
    if not len(candidates):
        return []
    prior = CONCENTRATION * histogram.sum(axis=0) / histogram.sum()
    before = np.vstack([np.zeros(len(prior)), np.cumsum(histogram, axis=0)])

    def length(counts: np.ndarray) -> np.ndarray:
        """Nats that it takes to name each case's class, learning their mix on the way."""
        whole = gammaln(counts.sum(axis=-1) + CONCENTRATION) - gammaln(CONCENTRATION)
        return whole - (gammaln(counts + prior) - gammaln(prior)).sum(axis=-1)

    def split(start: int, stop: int, depth: int) -> list[float]:
        if stop - start < 2 or depth == MAX_DEPTH:
            return []
        inner = before[start + 1 : stop]
        lengths = length(inner - before[start]) + length(before[stop] - inner)
        if lengths.min() + cut_cost * math.log(2 * len(inner)) >= length(before[stop] - before[start]):
            return []
        cut = start + 1 + int(lengths.argmin())
        return [*split(start, cut, depth + 1), float(candidates[cut - 1]), *split(cut, stop, depth + 1)]

    return split(0, len(histogram), 0)
