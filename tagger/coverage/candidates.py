"""The columns of a table that could hold times or positions: those with figures in them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import pyarrow as pa

from tagger.coverage.extent import Extent
from tagger.coverage.hints import Hints, table_hints
from tagger.evidence.observation import ColumnObservation

NUMBERS = ("integer", "float")
DIGIT = re.compile(r"\d")
_LOOKED_AT = 5


class Accumulator(Protocol):
    def add(self, cells: pa.StringArray) -> None: ...
    def result(self) -> Extent | None: ...


@dataclass(frozen=True)
class Candidate:
    position: int
    primitive: str
    header: Hints
    # Its commonest values.
    examples: tuple[str, ...]

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Most columns are turned away by their first three values."""
        first = self.examples[:_LOOKED_AT]
        return any(map(test, first[:3])) and 2 * sum(map(bool, map(test, first))) >= len(first)


def candidates(observed: Sequence[ColumnObservation]) -> list[Candidate]:
    headers = table_hints([column.header for column in observed])
    return [
        Candidate(position, column.primitive, header, column.examples)
        for position, (column, header) in enumerate(zip(observed, headers, strict=True))
        if DIGIT.search("".join(column.examples[:_LOOKED_AT]))
    ]
