"""The result for one file or data frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tagger.tables.outcomes import Skipped
from tagger.tagging.results import Claim, Coverage, TaggedColumn, TaggedTable

if TYPE_CHECKING:
    import pandas as pd

_FRAME_COLUMNS = ("table", "index", "header", "primitive", "tag", "probability", "low", "high", "why")


@dataclass(frozen=True)
class TaggedFile:
    source: str
    tables: tuple[TaggedTable, ...]
    tags: tuple[Claim, ...]
    topics: tuple[Claim, ...]
    coverage: Coverage
    # The sheets, layers and members that gave no table, each with its cause.
    skipped: tuple[Skipped, ...] = ()
    # What it is about, surest first, and their labels by id.
    subjects: tuple[Claim, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    # Of the labels and the names of places.
    language: str = "en"

    def to_dict(self) -> dict[str, Any]:
        """What `autotag tag --format json` prints."""
        return {
            "source": self.source,
            "tables": [{**table.to_dict(self.language), "personal": table.personal} for table in self.tables],
            "tags": [claim.to_dict() for claim in self.tags],
            "subjects": [{"id": c.id, "label": self.labels.get(c.id, c.id), **c.to_dict()} for c in self.subjects],
            "topics": [claim.to_dict() for claim in self.topics],
            "coverage": self.coverage.to_dict(self.language),
            "skipped": [part.to_dict() for part in self.skipped],
        }

    def to_frame(self) -> "pd.DataFrame":
        """One row for each column, with its narrowest tag."""
        import pandas as pd

        rows = [(table.name, *_row(column)) for table in self.tables for column in table.columns]
        return pd.DataFrame(rows, columns=_FRAME_COLUMNS)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(index=False, na_rep="", float_format="{:.2f}".format)


def _row(column: TaggedColumn) -> tuple:
    place = (column.index, column.header, column.primitive)
    if not column.tags:
        return (*place, *[None] * 5)
    claim = column.tags[0]
    return (*place, claim.id, claim.probability, *(claim.interval or (None, None)), "; ".join(claim.reasons))
