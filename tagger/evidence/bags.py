"""From arrays over a batch to a bag of words for each column."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from tagger.evidence.sample import places_in_groups

Bag = tuple[str, ...]

# A share gives one word for each level that it reaches, so that more of a thing is only ever more evidence.
LEVELS = {"few": 0.04, "some": 0.3, "most": 0.6, "all": 0.9}


def split(words: list[str], column: np.ndarray, columns: int) -> list[Bag]:
    """Words sorted by column, cut into a bag for each."""
    bounds = np.searchsorted(column, np.arange(columns + 1)).tolist()
    return [tuple(words[start:end]) for start, end in pairwise(bounds)]


def flagged(names: Sequence[str], flags: np.ndarray) -> list[Bag]:
    """The names whose flag is set in each row."""
    column, which = np.nonzero(flags)
    return split([names[each] for each in which.tolist()], column, len(flags))


def levelled(names: tuple[str, ...], shares: np.ndarray) -> list[Bag]:
    """Words such as "email:most" for a matrix of shares, with a row for each column."""
    reached = shares[:, :, None] >= np.array(list(LEVELS.values()))
    return flagged(_with_levels(names), reached.reshape(len(shares), -1))


@cache
def _with_levels(names: tuple[str, ...]) -> list[str]:
    return [f"{name}:{level}" for name in names for level in LEVELS]


def heaviest(column: np.ndarray, hashes: np.ndarray, weights: np.ndarray, limit: int) -> np.ndarray:
    """Where to find each column's heaviest few items, column by column. Items with one hash are weighed together."""
    keys = (column << 40) + (hashes >> np.uint64(24)).astype(int)
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    totals = np.add.reduceat(weights[order], starts)
    firsts = order[starts]
    ranked = firsts[np.argsort((column[firsts] << 32) - (totals * 1e6).astype(int), kind="stable")]
    return ranked[places_in_groups(column[ranked]) < limit]
