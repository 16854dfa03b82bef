"""What the tagger says of columns, tables and datasets. Light enough for a web process to import."""

from dataclasses import dataclass
from typing import Literal

Origin = Literal["model", "rule", "curator", "plugin"]


@dataclass(frozen=True)
class Claim:
    """A tag or topic of the vocabulary, and how sure we are of it."""

    id: str
    probability: float
    interval: tuple[float, float] | None = None
    reasons: tuple[str, ...] = ()
    origin: Origin = "model"


@dataclass(frozen=True)
class Coverage:
    """ISO dates, and west, south, east and north in WGS84 degrees."""

    start: str | None = None
    end: str | None = None
    bbox: tuple[float, float, float, float] | None = None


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
    # Has a personal tag in a table about people, which only editors see until one of them accepts it.
    held_back: bool = False


@dataclass(frozen=True)
class TaggedTable:
    name: str
    rows: int
    truncated: bool
    columns: tuple[TaggedColumn, ...]
    coverage: Coverage = Coverage()
    # Seems to describe identifiable people. Only a dataset's editors may learn this.
    personal: bool = False
