"""Everything that can be worked out about a batch of tables, each part only when a node asks for it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tagger.evidence.figures import Figures
from tagger.evidence.formats import FORMATS
from tagger.evidence.forms import column_forms, column_gists
from tagger.evidence.gazetteer import NAMES, WORDS
from tagger.evidence.headers import Header, read_header
from tagger.evidence.knowledge import COMBINATIONS, Knowledge
from tagger.evidence.sample import take_sample
from tagger.evidence.settling import settled_types
from tagger.evidence.words import Words
from tagger.primitives.columns import column_types
from tagger.tables.table import Table

SHARE_KINDS = {
    "formats": tuple(FORMATS),
    "known_values": tuple(NAMES),
    "known_words": tuple(WORDS),
    "wording": tuple(COMBINATIONS),
}


class Survey:
    """Lists and arrays have an item for each column of each table, in order."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.sample = take_sample([cells for table in tables for cells in table.sample])
        self.written_headers = [header for table in tables for header in table.headers]
        ends = np.cumsum([len(table.headers) for table in tables]).tolist()
        self.tables = [slice(end - len(table.headers), end) for table, end in zip(tables, ends, strict=True)]

    def shares(self, node: str) -> np.ndarray:
        """A row for each column, and a column for each of `SHARE_KINDS[node]`."""
        return self._format_shares if node == "formats" else getattr(self._knowledge, node)

    def share(self, node: str, kind: str) -> np.ndarray:
        return self.shares(node)[:, SHARE_KINDS[node].index(kind)]

    @cached_property
    def headers(self) -> list[Header | None]:
        return [read_header(header) if header else None for header in self.written_headers]

    @cached_property
    def primitives(self) -> list[str]:
        return settled_types(column_types(self.sample.values, self.sample.mean), self.sample, self.headers, self.tables)

    @cached_property
    def figures(self) -> Figures:
        return Figures(self.sample)

    @cached_property
    def words(self) -> Words:
        return Words(self.sample.values)

    @cached_property
    def forms(self) -> list[str]:
        return column_forms(self)

    @cached_property
    def gists(self) -> list[str]:
        return column_gists(self)

    @cached_property
    def _knowledge(self) -> Knowledge:
        return Knowledge(self.sample, self.words)

    @cached_property
    def _format_shares(self) -> np.ndarray:
        values = self.sample.values
        return self.sample.shares_flagged([values.matching(pattern) for _, pattern in FORMATS.values()])
