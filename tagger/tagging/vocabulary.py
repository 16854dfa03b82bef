"""The tags and topics that can be claimed, with their labels and hierarchy."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

import msgspec

from tagger.errors import AutotagError
from tagger.shipped import GRAPHS


@dataclass(frozen=True)
class Concept:
    label: str
    definition: str
    broader: str | None = None
    # IRIs of like concepts elsewhere, and of the RDF property that a column of this kind gives values of.
    close_matches: tuple[str, ...] = ()
    property: str | None = None
    # Worth putting on a dataset, because it helps someone to find it.
    findable: bool = True
    # Held back from the public in a table that describes identifiable people.
    personal: bool = False
    # A topic's EU data theme, such as "HEAL".
    theme: str | None = None
    # A regular expression that the values of a portal's own tag match in full.
    pattern: str | None = None


@dataclass(frozen=True)
class Vocabulary:
    tags: Mapping[str, Concept] = field(default_factory=dict)
    topics: Mapping[str, Concept] = field(default_factory=dict)

    def broader(self, tag: str) -> list[str]:
        """The tags that follow from this one, nearest first."""
        chain: list[str] = []
        while tag in self.tags and (parent := self.tags[tag].broader) and parent not in chain:
            chain.append(tag := parent)
        return chain

    def concept(self, identifier: str) -> Concept | None:
        return self.tags.get(identifier) or self.topics.get(identifier)

    def label(self, identifier: str) -> str:
        concept = self.concept(identifier)
        return concept.label if concept else identifier

    def any_personal(self, tags: Iterable[str]) -> bool:
        return any(self.tags[tag].personal for tag in tags if tag in self.tags)

    def __or__(self, other: "Vocabulary") -> "Vocabulary":
        return Vocabulary({**self.tags, **other.tags}, {**self.topics, **other.topics})


def parse_vocabulary(text: str, source: str) -> Vocabulary:
    try:
        return msgspec.convert(tomllib.loads(text), Vocabulary)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise AutotagError(f"{source}: {error}") from error


@cache
def shipped_vocabulary() -> Vocabulary:
    path = GRAPHS / "vocabulary.toml"
    return parse_vocabulary(path.read_text(encoding="utf-8"), path.name)
