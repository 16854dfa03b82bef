"""The tags, topics and subjects that can be claimed, with their labels and hierarchy."""

import csv
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import msgspec
import tomli

from tagger.errors import AutotagError
from tagger.languages import ENGLISH, language_code, language_codes, language_file
from tagger.shipped import GRAPHS

# Begins the id of a subject that is one of the portal's own keywords.
KEYWORD = "keyword:"
EUROVOC = "http://eurovoc.europa.eu/"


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
    # The EU data theme of a topic or subject, such as "HEAL".
    theme: str | None = None
    # A regular expression that the values of a portal's own tag match in full.
    pattern: str | None = None


@dataclass(frozen=True)
class SubjectConcept(Concept):
    """Something that a dataset can be about. The shipped subjects' wording is in the language folders."""

    label: str = ""
    definition: str = ""
    topic: str | None = None
    # The IRI that stands for it in RDF: its EuroVoc concept, or its own in a thesaurus.
    uri: str | None = None
    # By language. A term makes the subject likely on its own, and a hint does not.
    labels: Mapping[str, str] = field(default_factory=dict)
    terms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    hints: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Switched off by an administrator: never given or offered.
    off: bool = False

    def amended(self, other: "SubjectConcept") -> "SubjectConcept":
        """With whatever the other says: its terms as well as these, and its other fields in place of these."""
        changes: dict[str, Any] = {name: value for name, value in vars(other).items() if value}
        changes["labels"] = {**self.labels, **other.labels}
        for name in ("terms", "hints"):
            old, new = getattr(self, name), getattr(other, name)
            changes[name] = {code: tuple(dict.fromkeys(old.get(code, ()) + new.get(code, ()))) for code in old | new}
        return replace(self, **changes)


@dataclass(frozen=True)
class Vocabulary:
    tags: Mapping[str, Concept] = field(default_factory=dict)
    topics: Mapping[str, Concept] = field(default_factory=dict)
    subjects: Mapping[str, SubjectConcept] = field(default_factory=dict)
    # More subjects, by IRI. There may be tens of thousands: look them up, but do not list them.
    thesaurus: Mapping[str, SubjectConcept] = field(default_factory=dict)

    def broader(self, tag: str) -> list[str]:
        """The tags that follow from this one, nearest first."""
        chain: list[str] = []
        while tag in self.tags and (parent := self.tags[tag].broader) and parent not in chain:
            chain.append(tag := parent)
        return chain

    def concept(self, identifier: str) -> Concept | None:
        return self.tags.get(identifier) or self.topics.get(identifier) or self.subject(identifier)

    def subject(self, identifier: str) -> SubjectConcept | None:
        """A shipped or added subject, a concept of the thesaurus, or one of the portal's keywords."""
        if identifier.startswith(KEYWORD) and identifier != KEYWORD:
            found: SubjectConcept | None = SubjectConcept(identifier.removeprefix(KEYWORD))
        else:
            found = self.thesaurus.get(identifier)
        # A portal's tag that is older than a subject of the same id stays a tag.
        if identifier not in self.subjects or identifier in self.tags or identifier in self.topics:
            return found
        return found.amended(self.subjects[identifier]) if found else self.subjects[identifier]

    def label(self, identifier: str, language: str = ENGLISH) -> str:
        """In a language such as "de" or "pt_BR" where there is one, and otherwise as the vocabulary gives it."""
        concept, code = self.concept(identifier), language_code(language)
        if isinstance(concept, SubjectConcept) and code in concept.labels:
            return concept.labels[code]
        if concept is None:
            return identifier
        return (code != ENGLISH and self._wording(identifier, code).get("label")) or concept.label or identifier

    def labels(self, identifier: str) -> dict[str, str]:
        """By language, for every language that has one. A keyword has none, as its language is not known."""
        found = {code: self.label(identifier, code) for code in language_codes() if self._wording(identifier, code)}
        return {**found, **subject.labels} if (subject := self.subject(identifier)) else found

    def terms(self, identifier: str, language: str | None = None) -> tuple[str, ...]:
        """The labels and terms of a subject or topic, in one language or in all."""
        subject = self.subject(identifier) or SubjectConcept()
        codes = [language_code(language)] if language else sorted({*language_codes(), *subject.labels, *subject.terms})
        found = []
        for code in codes:
            wording = self._wording(identifier, code)
            found += [subject.labels.get(code), wording.get("label"), *listed_terms(wording.get("terms", ""))]
            found += subject.terms.get(code, ())
        return tuple(dict.fromkeys(filter(None, [*found, subject.label if not language else None])))

    def any_personal(self, tags: Iterable[str]) -> bool:
        return any(self.tags[tag].personal for tag in tags if tag in self.tags)

    def _wording(self, identifier: str, code: str) -> Mapping[str, str]:
        if identifier in self.topics:
            return language_file(code, "language").get("topics", {}).get(identifier, {})
        known = identifier in self.subjects and identifier not in self.tags
        return language_file(code, "subjects").get(identifier, {}) if known else {}

    def __or__(self, other: "Vocabulary") -> "Vocabulary":
        mine = self.subjects
        subjects = {key: mine[key].amended(new) if key in mine else new for key, new in other.subjects.items()}
        return Vocabulary(
            {**self.tags, **other.tags},
            {**self.topics, **other.topics},
            {**mine, **subjects},
            other.thesaurus or self.thesaurus,
        )


def listed_terms(text: str) -> list[str]:
    """The terms of a language file's comma-separated list."""
    return list(filter(None, map(str.strip, text.split(","))))


def parse_vocabulary(text: str, source: str) -> Vocabulary:
    try:
        return msgspec.convert(tomli.loads(text), Vocabulary)
    except (tomli.TOMLDecodeError, msgspec.ValidationError) as error:
        raise AutotagError(f"{source}: {error}") from error


@cache
def shipped_vocabulary() -> Vocabulary:
    path = GRAPHS / "vocabulary.toml"
    english = language_file(ENGLISH, "subjects")
    subjects = {
        row["id"]: SubjectConcept(
            english[row["id"]]["label"],
            english[row["id"]]["definition"],
            theme=row["theme"] or None,
            topic=row["topic"],
            uri=EUROVOC + row["eurovoc"] if row["eurovoc"] else None,
        )
        for row in csv.DictReader((GRAPHS / "subjects.csv").read_text(encoding="utf-8").splitlines())
    }
    return replace(parse_vocabulary(path.read_text(encoding="utf-8"), path.name), subjects=subjects)
