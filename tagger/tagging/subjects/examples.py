"""Datasets whose concepts are known, and what the likest of them say of another."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from tagger.tagging.dataset_text import DatasetText
from tagger.tagging.subjects.evidence import Passage

FEATURES = 1 << 20
NEIGHBOURS = 30
# The penalty of the ridge regression over a dataset's neighbours.
RIDGE = 0.3
# A feature finds only the examples in which it weighs most, so that a search takes no longer in a larger portal.
_MOST_EXAMPLES_A_FEATURE = 1500
_FIELD_WEIGHTS = {"title": 1.4, "description": 1.0, "columns": 0.7}
_PUBLISHER, _PAIR, _LETTERS = 2.0, 1.3, 0.3
# Likeness counts for this much across publishers, and a feature's rarity is tempered by this power.
_OTHER_PUBLISHER, _RARITY = 0.5, 0.6
_BATCH = 64


@dataclass(frozen=True)
class Neighbourhood:
    """By the number of each concept that a dataset's neighbours have."""

    concepts: np.ndarray
    # The regression's estimate, the share of the neighbours' votes, and the likeness of the likest that has it.
    estimates: np.ndarray
    votes: np.ndarray
    likenesses: np.ndarray


@dataclass(frozen=True, eq=False)
class Examples:
    # Examples by features, weighted and of unit length, and examples by concepts.
    features: sparse.csr_array
    concepts: sparse.csr_array
    # A hash of each example's id, so that a dataset is not its own neighbour.
    ids: np.ndarray
    # A hash of each example's publisher. The examples are in order, oldest first.
    publishers: np.ndarray

    @cached_property
    def _rarity(self) -> np.ndarray:
        uses = np.bincount(self.features.indices, minlength=FEATURES)
        return np.log((len(self.ids) + 1) / (uses + 0.5), dtype=np.float32) ** _RARITY

    @cached_property
    def _vectors(self) -> sparse.csr_array:
        return self._weighted(self.features)

    @cached_property
    def _index(self) -> sparse.csr_array:
        index = self._vectors.T.tocsr()
        for feature in np.flatnonzero(np.diff(index.indptr) > _MOST_EXAMPLES_A_FEATURE):
            weights = index.data[index.indptr[feature] : index.indptr[feature + 1]]
            weights[np.argpartition(-weights, _MOST_EXAMPLES_A_FEATURE)[_MOST_EXAMPLES_A_FEATURE:]] = 0
        index.eliminate_zeros()
        return index

    def _weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        weighted = sparse.csr_array(
            (counts.data * self._rarity[counts.indices], counts.indices, counts.indptr), counts.shape
        )
        lengths = np.sqrt(weighted.power(2).sum(axis=1))
        weighted.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(weighted.indptr))
        return weighted

    def neighbourhoods(
        self, features: sparse.csr_array, ids: np.ndarray, publishers: np.ndarray
    ) -> Iterator[Neighbourhood]:
        vectors = self._weighted(features)
        for start in range(0, len(ids), _BATCH):
            rough = vectors[start : start + _BATCH] @ self._index
            for row, (low, high) in enumerate(pairwise(rough.indptr), start):
                found, likeness = rough.indices[low:high], rough.data[low:high]
                likeness = likeness * np.where(self.publishers[found] == publishers[row], 1, _OTHER_PUBLISHER)
                if ids[row]:
                    likeness = np.where(self.ids[found] == ids[row], -1, likeness)
                # Of equally like examples, the newer.
                likest = np.argsort(-likeness.round(4) - 1e-5 * found / len(self.ids))[:NEIGHBOURS]
                query = slice(vectors.indptr[row], vectors.indptr[row + 1])
                yield self._neighbourhood(
                    vectors.indices[query], vectors.data[query], publishers[row], found[likest[likeness[likest] > 0]]
                )

    def _neighbourhood(
        self, features: np.ndarray, weights: np.ndarray, publisher: int, neighbours: np.ndarray
    ) -> Neighbourhood:
        used, vectors = _dense(self._vectors, neighbours)
        concepts, has = _dense(self.concepts, neighbours)
        by = self.publishers[neighbours]
        _, mine, theirs = np.intersect1d(features, used, assume_unique=True, return_indices=True)
        likeness = vectors[:, theirs] @ weights[mine] * np.where(by == publisher, 1, _OTHER_PUBLISHER)
        kernel = vectors @ vectors.T * np.where(by == by[:, None], 1, _OTHER_PUBLISHER)
        shares = np.linalg.solve(kernel + RIDGE * np.eye(len(neighbours)), likeness)
        votes = likeness**2 / (likeness @ likeness + 1e-9)
        return Neighbourhood(concepts, shares @ has, votes @ has, (likeness[:, None] * has).max(axis=0, initial=0))


def _dense(matrix: sparse.csr_array, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns that these rows use, and the rows over those alone."""
    starts, lengths = matrix.indptr[rows], matrix.indptr[rows + 1] - matrix.indptr[rows]
    cells = np.arange(lengths.sum()) + np.repeat(starts - lengths.cumsum() + lengths, lengths)
    used, columns = np.unique(matrix.indices[cells], return_inverse=True)
    dense = np.zeros((len(rows), len(used)), np.float32)
    dense[np.repeat(np.arange(len(rows)), lengths), columns] = matrix.data[cells]
    return used, dense


def hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def feature_row(dataset: DatasetText, passages: Mapping[str, Passage]) -> tuple[np.ndarray, np.ndarray]:
    """Its stems, its title's pairs of stems and runs of letters, and its publisher: hashed, so no word is kept."""
    weights: dict[int, float] = defaultdict(float)
    for name in filter(_FIELD_WEIGHTS.__contains__, passages):
        stems = [token.word.stem for token in passages[name].tokens if not token.word.stop]
        for stem, count in Counter(stems).items():
            weights[_bucket(stem)] += _FIELD_WEIGHTS[name] * count**0.5 * (0.3 if stem.isdigit() else 1)
        if name == "title":
            weights |= dict.fromkeys((hashed(" ".join(pair)) % FEATURES for pair in pairwise(stems)), _PAIR)
            weights |= dict.fromkeys((run for stem in stems for run in _letter_runs(stem)), _LETTERS)
    if dataset.publisher:
        weights[_bucket(f"@{dataset.publisher}")] += _PUBLISHER
    return np.fromiter(weights, np.int32, len(weights)), np.fromiter(weights.values(), np.float32, len(weights))


@lru_cache(50_000)
def _bucket(stem: str) -> int:
    return hashed(stem) % FEATURES


@lru_cache(50_000)
def _letter_runs(stem: str) -> tuple[int, ...]:
    return tuple(hashed(f"#{stem[at : at + 5]}") % FEATURES for at in range(len(stem) - 4))


def stacked(
    rows: Iterable[tuple[Sequence[int] | np.ndarray, Sequence[float] | np.ndarray]], width: int
) -> sparse.csr_array:
    """A matrix from each row's columns and values."""
    columns, values = zip(((), ()), *rows, strict=True)
    cells = (np.concatenate(values).astype(np.float32), np.concatenate(columns).astype(np.int32))
    ends = np.cumsum(list(map(len, columns)), dtype=np.int32)
    return sparse.csr_array((*cells, ends), (len(ends) - 1, width))
