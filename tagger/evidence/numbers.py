"""What the numbers of each column are like."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from tagger.evidence.sample import Sample
from tagger.primitives.arrays import to_numpy
from tagger.primitives.numbers import comma_votes, read_numbers

_NUMERIC_SHARE = 0.7

# Ranges that some kind of column keeps within.
RANGES = {
    "0-1": (0, 1),
    "1-4": (1, 4),
    "1-7": (1, 7),
    "1-12": (1, 12),
    "0-24": (0, 24),
    "1-53": (1, 53),
    "0-100": (0, 100),
    "14-110": (14, 110),
    "latitude": (-90, 90),
    "longitude": (-180, 180),
    "years": (1700, 2100),
    "recent-years": (1980, 2035),
    "serials": (30_000, 50_000),
    "unix-time": (9e8, 2e9),
    "grid": (10_000, 2e7),
}


class NumberStatistics:
    """Arrays with an item for each column, which is NaN or false where the column is not one of numbers."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._comma = (sample.mean(comma_votes(sample.values)) > 0)[sample.column]
        numbers = read_numbers(sample.values, self._comma)
        self.numeric = sample.mean(~np.isnan(numbers)) >= _NUMERIC_SHARE
        self._numbers = np.where(self.numeric[sample.column], numbers.clip(-1e30, 1e30), np.nan)
        # Zero often stands for "unknown", as in coordinates and years.
        self._nonzero = np.where(self._numbers == 0, np.nan, self._numbers)
        self.least, self.greatest = sample.least(self._numbers), sample.greatest(self._numbers)
        self.whole = self.numeric & (sample.mean(self._numbers % 1 > 0) == 0)

    @cached_property
    def magnitude(self) -> np.ndarray:
        """The mean common logarithm of the numbers' sizes."""
        return self._mean(np.log10(np.abs(self._nonzero)))

    @cached_property
    def spread(self) -> np.ndarray:
        """The logarithm of the standard deviation of that logarithm. Coordinates hardly vary; payments do."""
        deviations = np.log10(np.abs(self._nonzero)) - self.magnitude[self._sample.column]
        return np.log10(np.sqrt(self._mean(deviations**2)) + 1e-4)

    @cached_property
    def decimals(self) -> np.ndarray:
        """The mean count of digits after the decimal mark."""
        texts = self._sample.values
        point, comma = (to_numpy(pc.find_substring(texts.array, mark)) for mark in ".,")
        mark = np.where(self._comma, comma, point)
        after = np.where(mark < 0, 0, texts.lengths - mark - 1)
        return self._mean(np.where(np.isnan(self._numbers), np.nan, after))

    @cached_property
    def ranges(self) -> dict[str, np.ndarray]:
        """Whether nearly all of the numbers but zero are within each range."""
        lows, highs = np.array(list(RANGES.values())).T
        numbers = self._nonzero[:, None]
        values, ranges = np.nonzero((numbers >= lows) & (numbers <= highs))
        inside = self._sample.shares(values, ranges, len(RANGES))
        known = self._sample.mean(~np.isnan(self._nonzero))
        return dict(zip(RANGES, (0.96 * known <= inside.T) & (known > 0), strict=True))

    @cached_property
    def traits(self) -> dict[str, np.ndarray]:
        """Flags, by the words that complete "the numbers ..."."""
        sample, numbers = self._sample, self._numbers
        zeros, negatives = sample.mean(numbers == 0), sample.mean(numbers < 0)
        span = self.greatest - self.least + 1
        one_width = sample.greatest(sample.lengths) == sample.least(sample.lengths)
        several = sample.distinct > 3
        return {
            "are whole": self.whole,
            "have fractions": self.numeric & ~self.whole,
            "are all zero": zeros == 1,
            "are mostly zero": zeros > 0.5,
            "include zero": zeros > 0,
            "are only 0 and 1": self.whole & (self.least == 0) & (self.greatest == 1),
            "are often 0 and often 1": (zeros > 0.08) & (zeros < 0.92) & self.whole & (span == 2),
            "include negatives": negatives > 0,
            "are mostly negative": negatives > 0.6,
            "stop at 100": self.greatest == 100,
            "stop at 12": self.whole & (self.greatest == 12),
            "start at 1": self.least == 1,
            "leave few gaps": self.whole & several & (span <= sample.distinct * 1.2),
            "have one width": self.whole & several & one_width,
            "are often multiples of 5": self._mean(np.sign(self._nonzero % 5)) < 0.5,
            "are often round hundreds": self._mean(np.sign(self._nonzero % 100)) < 0.8,
            "are often round thousands": self._mean(np.sign(self._nonzero % 1000)) < 0.8,
            "are large and of either sign": (negatives > 0) & (negatives < 0.9) & (self.magnitude > 3),
            "are whole but written with decimals": self.whole & (self.decimals > 0.5),
            "go no finer than tenths": self._no_finer(10) & ~self.whole,
            "go no finer than hundredths": self._no_finer(100) & ~self._no_finer(10),
            "have many decimals": self.decimals > 3.5,
        }

    def _no_finer(self, parts: int) -> np.ndarray:
        scaled = self._numbers * parts
        return self._sample.greatest(np.abs(scaled - scaled.round())) < 1e-4

    def _mean(self, of_values: np.ndarray) -> np.ndarray:
        sample, known = self._sample, ~np.isnan(of_values)
        totals = np.bincount(sample.column, sample.weights * np.where(known, of_values, 0), len(sample))
        shares = np.bincount(sample.column, sample.weights * known, len(sample))
        return totals / np.where(shares > 0, shares, np.nan)
