"""What a dataset is listed under in the index, the few others that it finds there, and those that find it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Literal, NamedTuple, Protocol

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.cards import Card, JoinColumn
from tagger.links.joins import join_terms, publishers_place
from tagger.links.layouts import layout_terms
from tagger.links.related import COMMON, rare_terms, rarity, subject_place, subject_terms
from tagger.links.series import series_terms
from tagger.links.words import digest
from tagger.store.links.index import END, START, Probe, Stretch, look_up, term_of
from tagger.store.links.schema import card

# How much of a term's list is read: from its start, or on each side of the dataset's own place.
_FIRST, _NEAREST = COMMON, 12
_MOST_BY_TRAIT, _MOST_BY_SUBJECT, _MOST_BY_VALUE, _MOST_BY_HEADER = 12, 28, 12, 24
# Beyond this many datasets, a catalogue's size has no bearing on what is rare.
_LARGE = 256

Use = Literal["trait", "value", "layout", "subject", "series", "header"]
_READ_FROM_START = ("trait", "value", "layout")


class Indexed(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def private(self) -> bool: ...
    @property
    def card(self) -> Card: ...
    @property
    def join_columns(self) -> Sequence[JoinColumn]: ...


class _Entry(NamedTuple):
    """A dataset that is listed under one term looks under the other, and the other way round."""

    use: Use
    listed: str
    sought: str
    place: int

    def probe(self, text: str, private: bool) -> Probe:
        return term_of(text, private), START if self.use in _READ_FROM_START else self.place


@dataclass(frozen=True)
class Candidates:
    rarities: dict[str, float]
    # Datasets by number.
    alike: set[int] = field(default_factory=set)
    joining: set[int] = field(default_factory=set)


def index_entries(dataset: Indexed) -> set[Probe]:
    return {(term_of(entry.listed, dataset.private), entry.place) for entry in _entries(dataset)}


def catalogue_size(db: Connection) -> int:
    """The public datasets, rounded up to a power of two so that one more seldom changes any link."""
    some = sa.select(card.c.number).where(~card.c.private).limit(_LARGE - 1).subquery()
    return 1 << db.execute(sa.select(sa.func.count()).select_from(some)).scalar_one().bit_length()


def find_candidates(db: Connection, datasets: Sequence[Indexed], include_private: bool) -> list[Candidates]:
    """Four queries, however many datasets."""
    scopes = (False, True) if include_private else (False,)
    entries = [sorted(set(_entries(each))) for each in datasets]
    sought = [[_by_use(own, private) for private in scopes] for own in entries]
    probes = {probe for own in sought for by_use in own for each in by_use.values() for probe in each}
    first = look_up(db, {probe for probe in probes if probe[1] == START}, "after", _FIRST)
    around = {probe for probe in probes if probe[1] != START}
    sides = [look_up(db, around, "after", _NEAREST), look_up(db, around, "before", _NEAREST)]
    size = catalogue_size(db)
    rarity_of = [rarity(holders, size) for holders in range(_FIRST + 1)]

    found = []
    for dataset, own, in_scopes in zip(datasets, entries, sought, strict=True):
        traits = [entry.sought for entry in own if entry.use == "trait"]
        in_public = [len(first[probe]) for probe in in_scopes[0]["trait"]]
        found.append(candidates := Candidates(dict(zip(traits, map(rarity_of.__getitem__, in_public), strict=True))))
        itself = {digest(dataset.id)}
        for by_use in in_scopes:
            # Tables with its own columns would otherwise fill the list of joins.
            same_layout = itself.union(*(first[probe] for probe in by_use["layout"]))
            holders = zip(map(first.__getitem__, by_use["trait"]), in_public, strict=True)
            rare = [numbers for numbers, public in holders if len(numbers) < COMMON and public < COMMON]
            candidates.alike.update(_best(_by_fewness(rare), itself, _MOST_BY_TRAIT))
            candidates.alike.update(_best(_by_nearness(sides, by_use["subject"]), itself, _MOST_BY_SUBJECT))
            candidates.alike.update(*(side[probe] for side in sides for probe in by_use["series"]))
            by_value = _by_fewness(first[probe] for probe in by_use["value"])
            candidates.joining.update(_best(by_value, same_layout, _MOST_BY_VALUE))
            candidates.joining.update(_best(_by_nearness(sides, by_use["header"]), itself, _MOST_BY_HEADER))
    return found


def stretches_reading(db: Connection, datasets: Iterable[Indexed]) -> set[Stretch]:
    """Where in the index those are listed whose look-ups reach these datasets, as the index now stands."""
    entries = [(each, entry, entry.probe(entry.listed, each.private)) for each in datasets for entry in _entries(each)]
    public = {entry.probe(entry.listed, False) for _, entry, _ in entries if entry.use == "trait"}
    first = look_up(db, public | {probe for *_, probe in entries if probe[1] == START}, "after", _FIRST)
    around = {probe for *_, probe in entries if probe[1] != START}
    before, after = (look_up(db, around, side, _NEAREST, "place") for side in ("before", "after"))
    stretches = set()
    for dataset, entry, probe in entries:
        if probe[1] != START:
            low = before[probe][-1] if len(before[probe]) == _NEAREST else START
            high = after[probe][-1] if len(after[probe]) == _NEAREST else END
            reach = [(low, entry.place - 1), (entry.place + 1, high)]
        else:
            is_read = (
                _is_rare(entry, dataset.private, first) if entry.use == "trait" else digest(dataset.id) in first[probe]
            )
            reach = [(START, END)] if is_read else []
        stretches |= {(term_of(entry.sought, private), *each) for each in reach for private in (False, True)}
    return stretches


def _entries(dataset: Indexed) -> Iterator[_Entry]:
    own, number = dataset.card, digest(dataset.id)
    by_subject, by_publisher = subject_place(own), publishers_place(own, dataset.id)
    yield from (_Entry("trait", term, term, number) for term in rare_terms(own))
    yield from (_Entry("layout", term, term, number) for term in layout_terms(own))
    yield from (_Entry("subject", term, term, by_subject) for term in subject_terms(own))
    if own.edition:
        yield from (_Entry("series", term, term, place) for term, place in series_terms(own.edition, dataset.id))
    for listed, sought, local in join_terms(own, dataset.join_columns):
        yield _Entry("header", listed, sought, by_publisher) if local else _Entry("value", listed, sought, number)


def _is_rare(trait: _Entry, private: bool, first: Mapping[Probe, list[int]]) -> bool:
    return all(len(first[trait.probe(trait.listed, scope)]) < COMMON for scope in (False, private))


def _by_use(entries: Iterable[_Entry], private: bool) -> defaultdict[Use, list[Probe]]:
    probes = defaultdict(list)
    for entry in entries:
        probes[entry.use].append(entry.probe(entry.sought, private))
    return probes


def _by_fewness(lists: Iterable[list[int]]) -> dict[int, float]:
    """What few datasets have is the better lead."""
    votes: dict[int, float] = {}
    for numbers in filter(None, lists):
        weight = 1 / len(numbers)
        for number in numbers:
            votes[number] = votes.get(number, 0.0) + weight
    return votes


def _by_nearness(sides: Sequence[Mapping[Probe, list[int]]], probes: Iterable[Probe]) -> dict[int, float]:
    votes: dict[int, float] = {}
    for probe in probes:
        for side in sides:
            for step, number in enumerate(side[probe], 1):
                votes[number] = votes.get(number, 0.0) + 1 / step
    return votes


def _best(votes: Mapping[int, float], passed_over: set[int], most: int) -> list[int]:
    return sorted(filterfalse(passed_over.__contains__, votes), key=votes.__getitem__, reverse=True)[:most]
