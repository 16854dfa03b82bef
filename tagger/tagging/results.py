"""What the tagger says of columns, tables and datasets. Light enough for a web process to import."""

from dataclasses import dataclass
from typing import Any, Literal

from tagger.coverage.extent import Coverage as Coverage
from tagger.messages import Message
from tagger.tables.outcomes import CsvDialect

# A guess is a subject that the model is too unsure of to publish.
Origin = Literal["model", "rule", "curator", "plugin", "guess"]

_DIGITS = 4


def percent(probability: float) -> str:
    """Never "100%": rounding must not turn a model's claim into a certainty."""
    return f"{min(probability, 0.99):.0%}"


@dataclass(frozen=True)
class Claim:
    """A tag or topic of the vocabulary, and how sure we are of it."""

    id: str
    probability: float
    interval: tuple[float, float] | None = None
    reasons: tuple[Message, ...] = ()
    origin: Origin = "model"

    def to_dict(self) -> dict[str, Any]:
        interval = self.interval and [round(bound, _DIGITS) for bound in self.interval]
        claim = {"id": self.id, "probability": round(self.probability, _DIGITS), "interval": interval}
        return {**claim, "origin": self.origin, "reasons": list(map(str, self.reasons))}


@dataclass(frozen=True)
class TaggedColumn:
    index: int
    header: str | None
    primitive: str
    # What would be published: the narrowest tag first, then the broader ones that follow from it.
    tags: tuple[Claim, ...]
    # The likeliest few, best first, whether or not they pass the threshold.
    guesses: tuple[Claim, ...] = ()
    # What each member of the committee (a posterior draw) would publish; empty where they all agree.
    votes: tuple[str, ...] = ()
    # In a table about people: an editor chose to make its name and tags public.
    published: bool = False

    def to_dict(self) -> dict[str, Any]:
        tags = [claim.to_dict() for claim in self.tags]
        return {"index": self.index, "header": self.header, "primitive": self.primitive, "tags": tags}


@dataclass(frozen=True)
class TaggedTable:
    name: str
    rows: int
    truncated: bool
    columns: tuple[TaggedColumn, ...]
    coverage: Coverage = Coverage()
    # Seems to describe identifiable people. Only a dataset's editors may learn this.
    personal: bool = False
    # Only where the file itself is this one table, as delimited text.
    dialect: CsvDialect | None = None
    # Although it is about people, an editor chose to have it described publicly.
    published: bool = False

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        """The warning about personal data is for the caller to add."""
        table = {"name": self.name, "rows": self.rows, "truncated": self.truncated}
        return {
            **table,
            "columns": [column.to_dict() for column in self.columns],
            "coverage": self.coverage.to_dict(language),
        }
