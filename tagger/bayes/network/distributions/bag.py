"""A bag of words: each distinct word is one draw from a distribution that the parent chooses."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np

from tagger.bayes.network.distributions.base import Encoded, by_last_parent
from tagger.bayes.network.distributions.categorical import Categorical

# A row of a bag's CPT holds thousands of words, so it takes this many words of the pooled row for a case's worth.
WORDS_A_CASE = 50


class Bag(Categorical):
    def encode(self, values: Sequence[Any]) -> Encoded:
        bags = [value or () for value in values]
        lengths = np.fromiter(map(len, bags), np.intp, len(bags))
        codes = np.fromiter(map(self.codes.get, chain.from_iterable(bags), repeat(0)), np.intp, lengths.sum())
        stride = len(self.states) + 1
        keys = np.sort(np.repeat(np.arange(len(bags)) * stride, lengths) + codes)
        starts = _starts_of_runs(keys)
        repeats = np.append(starts[1:], len(keys)) - starts
        owners, codes = np.divmod(keys[starts], stride)
        known = codes > 0
        amounts = self._weighted(owners, codes, repeats)
        return Encoded(len(bags), codes[known], amounts[known].astype(np.float32), owners[known])

    def _weighted(self, owners: np.ndarray, codes: np.ndarray, repeats: np.ndarray) -> np.ndarray:
        if self.node.weighting == "presence":
            return np.ones(len(codes))
        known = codes > 0
        amounts = np.ones(len(codes))
        if self.node.weighting == "tfidf":
            amounts = np.where(known, 1 + np.log(repeats), 1) * self._rarity[codes]
        # Unknown words add to the length, so that one known word among many strange ones says little.
        squares = amounts**2 * np.where(known, 1, repeats)
        return amounts / np.sqrt(np.bincount(owners, squares))[owners]

    @cached_property
    def _rarity(self) -> np.ndarray:
        """Inverse document frequency, measured from the commonest word."""
        uses = np.concatenate([[0], self._uses])
        return 1 + np.log((1 + uses.max()) / (1 + uses))

    @cached_property
    def _uses(self) -> np.ndarray:
        return np.atleast_2d(self.counts).sum(axis=0, dtype=np.float64)

    @cached_property
    def pooled(self) -> np.ndarray:
        return (self._uses + 1) / (self._uses + 1).sum()

    @cached_property
    def probabilities(self) -> np.ndarray:
        strength = self.node.smoothing * WORDS_A_CASE
        return (self.counts + strength * self.pooled) / (self.counts.sum(axis=-1, keepdims=True) + strength)

    @cached_property
    def log_ratios(self) -> np.ndarray:
        """For each code and each state of the parent, the log of the word's probability over its pooled one."""
        counts = by_last_parent(self.counts)[0]
        strength = self.node.smoothing * WORDS_A_CASE
        table = np.zeros((len(self.states) + 1, len(counts)), np.float32)
        np.divide(counts.T, (strength * self.pooled).astype(np.float32)[:, None], out=table[1:])
        np.log1p(table, out=table)
        table[1:] -= np.log1p(counts.sum(axis=1) / np.float32(strength))
        return table

    def log_likelihood(self, encoded: Encoded, contexts: np.ndarray) -> np.ndarray:
        return self.project(encoded, self.log_ratios)

    def project(self, encoded: Encoded, table: np.ndarray) -> np.ndarray:
        totals = np.zeros((encoded.size, table.shape[1]), np.float32)
        if len(encoded.codes):
            starts = _starts_of_runs(encoded.owners)
            rows = table.take(encoded.codes, axis=0)
            if self.node.weighting != "presence":
                rows *= encoded.numbers[:, None]
            totals[encoded.owners[starts]] = np.add.reduceat(rows, starts)
        return totals

    def amounts(self, encoded: Encoded) -> np.ndarray:
        return encoded.numbers


def _starts_of_runs(ordered: np.ndarray) -> np.ndarray:
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts.nonzero()[0]
