"""A node with named states."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count, repeat
from typing import Any

import numpy as np

from tagger.bayes.network.distributions.base import Distribution, Encoded, smoothed


class Categorical(Distribution):
    @cached_property
    def codes(self) -> dict[str, int]:
        return dict(zip(self.states, count(1)))

    def encode(self, values: Sequence[Any]) -> Encoded:
        codes = np.fromiter(map(self.codes.get, values, repeat(0)), np.intp, len(values))
        return Encoded(len(values), codes, codes, np.arange(len(values)))

    @cached_property
    def probabilities(self) -> np.ndarray:
        if self.node.rows and not self.node.rows[0].counted:
            given = self.counts.astype(np.float64)
            totals = given.sum(axis=-1, keepdims=True)
            return np.divide(given, totals, out=np.full(given.shape, 1 / self.width), where=totals > 0)
        return smoothed(self.counts, self.node.smoothing)
