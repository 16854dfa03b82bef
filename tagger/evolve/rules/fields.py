"""What a rule can ask of one field of a row.

A set of rows is the bits of one integer, so a rule is tested on every row in a few machine-wide operations.
A condition is a tuple of places in the field's list of values, and the empty one is "any".
"""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from operator import and_, or_
from random import Random
from typing import Protocol

import numpy as np

Rows = int
Condition = tuple[int, ...]
ANY: Condition = ()


def as_rows(flags: Iterable[bool] | np.ndarray) -> Rows:
    bits = flags if isinstance(flags, np.ndarray) else np.fromiter(flags, bool)
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def as_flags(rows: Rows, count: int) -> np.ndarray:
    packed = np.frombuffer(rows.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").astype(bool)


class Field(Protocol):
    def rows(self, condition: Condition) -> Rows: ...

    def around(self, row: int, rng: Random) -> Condition:
        """A condition that this row meets."""

    def vary(self, condition: Condition, row: int, rng: Random) -> Condition:
        """A condition near this one, perhaps drawn towards the row."""

    def size(self, condition: Condition) -> int:
        """How many things the condition demands."""

    def describe(self, condition: Condition) -> str: ...


class Category:
    """The cell is one of some values."""

    def __init__(self, name: str, values: Sequence[str], cells: Sequence[str]) -> None:
        self.name, self.values = name, values
        places = {value: place for place, value in enumerate(values)}
        self._codes = np.array([places.get(cell, -1) for cell in cells], int)
        self._rows = [as_rows(self._codes == place) for place in range(len(values))]

    def rows(self, condition: Condition) -> Rows:
        return reduce(or_, (self._rows[place] for place in condition))

    def around(self, row: int, rng: Random) -> Condition:
        return (int(self._codes[row]),) if self._codes[row] >= 0 else ANY

    def vary(self, condition: Condition, row: int, rng: Random) -> Condition:
        toggled = rng.choice((self.around(row, rng), (rng.choice(condition),), (rng.randrange(len(self.values)),)))
        return tuple(sorted(set(condition) ^ set(toggled)))

    def size(self, condition: Condition) -> int:
        return 1

    def describe(self, condition: Condition) -> str:
        return f"{self.name} is {' or '.join(self.values[place] or 'empty' for place in condition)}"


class Quantity:
    """The cell is a number from one cut up to, but not including, another. The first and last cuts are infinite."""

    def __init__(self, name: str, cuts: Sequence[float], numbers: np.ndarray) -> None:
        self.name, self.cuts, self._numbers = name, [-np.inf, *cuts, np.inf], numbers
        self._from = [as_rows(numbers >= cut) for cut in self.cuts]

    def rows(self, condition: Condition) -> Rows:
        return self._from[condition[0]] ^ self._from[condition[1]]

    def around(self, row: int, rng: Random) -> Condition:
        above = int(np.searchsorted(self.cuts, self._numbers[row], side="right"))
        slack = int(rng.expovariate(8 / len(self.cuts)))
        return self._range(*rng.choice(((above - 1 - slack, len(self.cuts)), (0, above + slack))))

    def vary(self, condition: Condition, row: int, rng: Random) -> Condition:
        ends = list(condition)
        ends[rng.randrange(2)] += rng.choice((-1, 1)) * (1 + int(rng.expovariate(rng.choice((1, 4 / len(self.cuts))))))
        return self._range(*ends)

    def size(self, condition: Condition) -> int:
        return (condition[0] > 0) + (condition[1] < len(self.cuts) - 1)

    def describe(self, condition: Condition) -> str:
        low, high = (self.cuts[place] for place in condition)
        if high == np.inf:
            return f"{self.name} >= {low:.12g}"
        return f"{self.name} < {high:.12g}" if low == -np.inf else f"{low:.12g} <= {self.name} < {high:.12g}"

    def _range(self, low: int, high: int) -> Condition:
        low, high = max(low, 0), min(high, len(self.cuts) - 1)
        return (low, high) if 0 < high - low < len(self.cuts) - 1 else ANY


class Terms:
    """The cell holds all of some words or tags."""

    MOST = 3

    def __init__(self, name: str, terms: Sequence[str], cells: Sequence[Collection[str]]) -> None:
        self.name, self.terms = name, terms
        places = {term: place for place, term in enumerate(terms)}
        self._held = [sorted(places[term] for term in places.keys() & cell) for cell in cells]
        holders = np.zeros((len(terms), len(cells)), bool)
        for row, held in enumerate(self._held):
            holders[held, row] = True
        self._rows = [as_rows(flags) for flags in holders]

    def rows(self, condition: Condition) -> Rows:
        return reduce(and_, (self._rows[place] for place in condition))

    def around(self, row: int, rng: Random) -> Condition:
        return (rng.choice(self._held[row]),) if self._held[row] else ANY

    def vary(self, condition: Condition, row: int, rng: Random) -> Condition:
        kept = rng.sample(condition, min(len(condition) - rng.randrange(2), self.MOST - 1))
        return tuple(sorted({*kept, *(self.around(row, rng) if rng.random() < 0.7 else ())}))

    def size(self, condition: Condition) -> int:
        return len(condition)

    def describe(self, condition: Condition) -> str:
        return f"{self.name} has " + " and ".join(f'"{self.terms[place]}"' for place in condition)
