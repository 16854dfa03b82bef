"""What linking knows of a dataset, and the links that it makes. Light enough for a web process to import."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import msgspec

from tagger.links.containment import Sketch
from tagger.links.series import Edition
from tagger.messages import Message

Kind = Literal["duplicate", "series", "joinable", "related"]
KINDS: tuple[Kind, ...] = ("duplicate", "series", "joinable", "related")
# What a page, the API and an export give of each kind, unless all are asked for.
MOST_LINKS: dict[Kind, int] = {"duplicate": 10, "series": 8, "joinable": 12, "related": 5}


@dataclass(frozen=True)
class Link:
    other: str
    other_name: str
    other_title: str
    kind: Kind
    # From 0 to 1, comparable within a kind.
    score: float
    reason: Message
    # For a join: the column of this dataset, and that of the other.
    column: str | None = None
    other_column: str | None = None
    # For related datasets: the id of the subject that the reason names.
    subject: str | None = None
    # In a series: how many editions later the other is, or earlier if negative.
    step: int = 0


class Finding(msgspec.Struct, frozen=True, gc=False):
    """Why two datasets belong together."""

    kind: Kind
    score: float
    reason: Message
    column: str | None = None
    other_column: str | None = None
    subject: str | None = None
    step: int = 0


class Card(msgspec.Struct, frozen=True, dict=True):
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
    edition: Edition | None = None
    # The id of the place that it covers.
    place: str = ""

    @cached_property
    def main_subject(self) -> str | None:
        return next((trait for trait in self.traits if trait.startswith("subject:")), None)

    @cached_property
    def trait_counts(self) -> Counter[str]:
        return Counter([trait.partition(":")[0] for trait in self.traits])


class JoinColumn(msgspec.Struct, frozen=True):
    header: str
    # The words of the header that say what it identifies.
    subject: frozenset[str]
    tag: str
    sketch: Sketch
