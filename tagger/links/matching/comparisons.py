"""Pairs of records, each compared once with a comparator however many matchers ask."""

from collections.abc import Mapping, Sequence

import numpy as np

from tagger.links.matching.cleaning import clean
from tagger.links.matching.comparators import COMPARATORS

Record = Mapping[str, str]

# Similarities are whole percentages, so that a matcher weighs them by looking them up.
MISSING = 101
_PAIRS_AT_ONCE = 20_000


class Records:
    """Records, cleaned a field at a time when first needed."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.raw = records
        self._fields: dict[str, tuple[list[str], np.ndarray]] = {}

    def __len__(self) -> int:
        return len(self.raw)

    def field(self, name: str) -> tuple[list[str], np.ndarray]:
        """The different cleaned values, and each record's position among them: -1 where it has none."""
        if name not in self._fields:
            written = [record.get(name) or "" for record in self.raw]
            cleaned = {value: clean(value) for value in set(written)}
            values = sorted(set(cleaned.values()) - {""})
            positions = {value: position for position, value in enumerate(values)}
            self._fields[name] = values, np.array([positions.get(cleaned[value], -1) for value in written], int)
        return self._fields[name]

    def compare(self, field: str, comparator: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        values, positions = self.field(field)
        ours, theirs = positions[left], positions[right]
        percentages = np.full(len(left), MISSING, np.uint8)
        present = (ours >= 0) & (theirs >= 0)
        if present.any():
            couples, places = np.unique(ours[present] * len(values) + theirs[present], return_inverse=True)
            compare = COMPARATORS[comparator](values)
            batches = np.split(couples, range(_PAIRS_AT_ONCE, len(couples), _PAIRS_AT_ONCE))
            similarity = np.concatenate([compare(*np.divmod(batch, len(values))) for batch in batches])
            percentages[present] = np.where(np.isnan(similarity), MISSING, np.floor(similarity * 100 + 0.01))[places]
        return percentages


class Comparisons:
    """The pairs `(records[left[i]], records[right[i]])`."""

    def __init__(self, records: Records, left: np.ndarray, right: np.ndarray) -> None:
        self.records, self.left, self.right = records, left, right
        self._similarities: dict[tuple[str, str], np.ndarray] = {}

    @classmethod
    def of(cls, pairs: Sequence[tuple[Record, Record]]) -> "Comparisons":
        left = 2 * np.arange(len(pairs))
        return cls(Records([record for pair in pairs for record in pair]), left, left + 1)

    def __len__(self) -> int:
        return len(self.left)

    def similarity(self, field: str, comparator: str) -> np.ndarray:
        """A percentage for each pair, or `MISSING`."""
        if (field, comparator) not in self._similarities:
            self._similarities[field, comparator] = self.records.compare(field, comparator, self.left, self.right)
        return self._similarities[field, comparator]

    def take(self, pairs: np.ndarray) -> "Comparisons":
        """Some of the pairs, with what is already known of them."""
        taken = Comparisons(self.records, self.left[pairs], self.right[pairs])
        taken._similarities = {key: similarity[pairs] for key, similarity in self._similarities.items()}
        return taken
