"""What linking knows of a dataset, and the links that it makes. Light enough for a web process to import."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from tagger.links.containment import Sketch

Kind = Literal["duplicate", "series", "joinable", "related"]
KINDS: tuple[Kind, ...] = ("duplicate", "series", "joinable", "related")


@dataclass(frozen=True)
class Link:
    other: str
    other_name: str
    other_title: str
    kind: Kind
    # From 0 to 1, comparable within a kind.
    score: float
    reason: str
    # For a join: the column of this dataset, and that of the other.
    column: str | None = None
    other_column: str | None = None


@dataclass(frozen=True)
class Finding:
    """Why two datasets belong together."""

    kind: Kind
    score: float
    reason: str
    column: str | None = None
    other_column: str | None = None


class Card(msgspec.Struct, frozen=True):
    title: str
    publisher: str
    publisher_title: str
    title_words: frozenset[str]
    # The column names of each different table, as `words.column_name` spells them.
    layouts: tuple[frozenset[str], ...]
    # ISO dates, or years from the title.
    period: tuple[str, str] | None
    # A digest of what the tables hold, however they were saved; empty without tables.
    content: str
    # What it may share with a related dataset.
    traits: dict[str, str]
    # Whose rows these are: the words in each column that names one organisation or area throughout.
    scope: dict[str, frozenset[str]]


class JoinColumn(msgspec.Struct, frozen=True):
    header: str
    # The words of the header that say what it identifies.
    subject: frozenset[str]
    tag: str
    sketch: Sketch
