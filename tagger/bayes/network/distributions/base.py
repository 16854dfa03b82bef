"""What every kind of node offers to the learner and to inference.

A node's counts have one axis for each parent. Along it, position 0 holds the cases in which that parent was not
observed, and the parent's states follow. The codes of observed values are numbered in the same way.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tagger.bayes.network.structure import Node


@dataclass(frozen=True)
class Encoded:
    """One node's values in many cases. There is one entry a case, or for a bag one entry for each known word."""

    size: int
    codes: np.ndarray
    # A continuous node's values, or what each word counts for.
    numbers: np.ndarray
    # The case of each entry, in ascending order.
    owners: np.ndarray


@dataclass(frozen=True, eq=False)
class Distribution(ABC):
    node: Node
    # A categorical node's states, a continuous node's ranges, or a bag's words.
    states: tuple[str, ...]
    # The bounds of a continuous node's ranges.
    edges: tuple[float, ...] = ()
    counts: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))

    @abstractmethod
    def encode(self, values: Sequence[Any]) -> Encoded:
        """`None` stands for a value that was not observed."""

    @property
    def width(self) -> int:
        """How many numbers are counted for each row of the CPT."""
        return len(self.states)

    def tally(self, encoded: Encoded, rows: np.ndarray, weights: np.ndarray, row_count: int) -> np.ndarray:
        """The counts, one line for each row of the CPT, given each case's row and weight."""
        seen = encoded.codes > 0
        owners = encoded.owners[seen]
        cells = rows[owners] * self.width + encoded.codes[seen] - 1
        return np.bincount(cells, weights[owners], row_count * self.width).reshape(row_count, self.width)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """P(state | parents), in the shape of the counts."""
        return smoothed(self.counts, self.node.smoothing)

    def log_likelihood(self, encoded: Encoded, contexts: np.ndarray) -> np.ndarray:
        """For each case and each state of the last parent, given the flat position of the other parents' codes."""
        return self._log_table[contexts, encoded.codes]

    def project(self, encoded: Encoded, table: np.ndarray) -> np.ndarray:
        """Each case's total of the rows of a table that has one row for each code."""
        return table[encoded.codes]

    def amounts(self, encoded: Encoded) -> np.ndarray:
        """What each entry counts for."""
        return (encoded.codes > 0).astype(np.float32)

    @cached_property
    def _log_table(self) -> np.ndarray:
        by_context = by_last_parent(self.probabilities)
        table = np.zeros((len(by_context), len(self.states) + 1, by_context.shape[1]), np.float32)
        with np.errstate(divide="ignore"):
            table[:, 1:] = np.log(by_context).swapaxes(1, 2)
        return table


def by_last_parent(table: np.ndarray) -> np.ndarray:
    """A table in the shape of the counts, as other parents by the last parent's states by its own last axis."""
    if table.ndim == 1:
        return table[None, None]
    return table.reshape(int(np.prod(table.shape[:-2])), *table.shape[-2:])[:, 1:]


def backoff_levels(counts: np.ndarray) -> list[np.ndarray]:
    """The counts pooled over all parents, then over all but the last, then as they are."""
    parents = counts.ndim - 1
    pooled_over = sorted({parents, max(parents - 1, 0), 0}, reverse=True)
    return [counts.sum(axis=tuple(range(count)), keepdims=True, dtype=np.float64) for count in pooled_over]


def smoothed(counts: np.ndarray, strength: float) -> np.ndarray:
    """Each row is shrunk toward the pooled row, so a row that no case reached is the pooled row, not 0/0."""
    estimate = np.ones(counts.shape[-1]) / max(counts.shape[-1], 1)
    for level in backoff_levels(counts):
        estimate = (level + strength * estimate) / (level.sum(axis=-1, keepdims=True) + strength)
    return estimate
