"""Everything that can be worked out about a batch of tables, each part only when a node asks for it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tagger.evidence.bags import Bag, split
from tagger.evidence.formats import FORMATS
from tagger.evidence.forms import column_forms, column_gists
from tagger.evidence.gazetteer import NAMES, WORDS
from tagger.evidence.headers import Header, read_headers
from tagger.evidence.lookups import COMBINATIONS, Lookups
from tagger.evidence.numbers import NumberStatistics
from tagger.evidence.sample import places_in_groups, take_sample
from tagger.evidence.settling import settled_types
from tagger.evidence.words import Words
from tagger.languages import ENGLISH
from tagger.primitives.arrays import to_arrow
from tagger.primitives.columns import column_types
from tagger.tables.table import Table

_EXAMPLES = 12
SHARE_KINDS = {
    "formats": tuple(FORMATS),
    "known_values": NAMES,
    "known_words": WORDS,
    "wording": COMBINATIONS,
}


class Profile:
    """Lists and arrays have an item for each column of each table, in order."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.cells = [cells for table in tables for cells in table.sample]
        self.sample = take_sample(self.cells)
        self.written_headers = [header for table in tables for header in table.headers]
        ends = np.cumsum([len(table.headers) for table in tables]).tolist()
        self.tables = [slice(end - len(table.headers), end) for table, end in zip(tables, ends, strict=True)]

    def shares(self, node: str) -> np.ndarray:
        """A row for each column, and a column for each of `SHARE_KINDS[node]`."""
        return self._format_shares if node == "formats" else getattr(self._lookups, node)

    def share(self, node: str, kind: str) -> np.ndarray:
        return self.shares(node)[:, SHARE_KINDS[node].index(kind)]

    @cached_property
    def headers(self) -> list[Header | None]:
        return [header for table in self.tables for header in read_headers(self.written_headers[table])]

    @cached_property
    def languages(self) -> list[str]:
        return [
            language
            for table in self.tables
            for language in [next((header.language for header in self.headers[table] if header), ENGLISH)]
            for _ in self.headers[table]
        ]

    @cached_property
    def examples(self) -> list[Bag]:
        sample = self.sample
        chosen = np.flatnonzero(places_in_groups(sample.column) < _EXAMPLES)
        return split(sample.values.array.take(to_arrow(chosen)).to_pylist(), sample.column[chosen], len(sample))

    @cached_property
    def primitives(self) -> list[str]:
        return settled_types(column_types(self.sample.values, self.sample.mean), self.sample, self.headers, self.tables)

    @cached_property
    def numbers(self) -> NumberStatistics:
        return NumberStatistics(self.sample)

    @cached_property
    def words(self) -> Words:
        return Words(self.sample.values)

    @cached_property
    def forms(self) -> list[str]:
        return column_forms(self.sample, self.primitives, self.numbers, self.words)

    @cached_property
    def gists(self) -> list[str]:
        return column_gists(self.forms, self.numbers, self.share)

    @cached_property
    def _lookups(self) -> Lookups:
        return Lookups(self.sample, self.words, self.languages)

    @cached_property
    def _format_shares(self) -> np.ndarray:
        values = self.sample.values
        return self.sample.shares_flagged([values.matching(pattern) for pattern in FORMATS.values()])
