"""What a dataset is listed under in the index, the few others that it finds there, and those that find it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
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
    probes = {entry.probe(entry.sought, private) for own in entries for entry in own for private in scopes}
    first = look_up(db, {probe for probe in probes if probe[1] == START}, "after", _FIRST)
    around = {probe for probe in probes if probe[1] != START}
    sides = [look_up(db, around, "after", _NEAREST), look_up(db, around, "before", _NEAREST)]
    size = catalogue_size(db)

    found = []
    for dataset, own in zip(datasets, entries, strict=True):
        traits = [entry for entry in own if entry.use == "trait"]
        rarities = {each.sought: rarity(len(first[each.probe(each.sought, False)]), size) for each in traits}
        found.append(candidates := Candidates(rarities))
        itself = {digest(dataset.id)}
        for private in scopes:
            by_use = defaultdict(list)
            for entry in own:
                by_use[entry.use].append(entry.probe(entry.sought, private))
            # Tables with its own columns would otherwise fill the list of joins.
            same_layout = itself.union(*(first[probe] for probe in by_use["layout"]))
            # What few datasets have is the better lead.
            rare = (first[each.probe(each.sought, private)] for each in traits if _is_rare(each, private, first))
            by_trait = ((holders, 1 / len(holders)) for holders in rare if holders)
            by_value = ((first[probe], 1 / len(first[probe])) for probe in by_use["value"] if first[probe])
            candidates.alike.update(_best(by_trait, itself, _MOST_BY_TRAIT))
            candidates.alike.update(_best(_nearest(sides, by_use["subject"]), itself, _MOST_BY_SUBJECT))
            candidates.alike.update(*(side[probe] for side in sides for probe in by_use["series"]))
            candidates.joining.update(_best(by_value, same_layout, _MOST_BY_VALUE))
            candidates.joining.update(_best(_nearest(sides, by_use["header"]), itself, _MOST_BY_HEADER))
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


def _nearest(sides: Sequence[Mapping[Probe, list[int]]], probes: Iterable[Probe]) -> Iterator[tuple[list[int], float]]:
    for probe in probes:
        for side in sides:
            yield from (([number], 1 / (1 + step)) for step, number in enumerate(side[probe]))


def _best(lists: Iterable[tuple[list[int], float]], passed_over: set[int], most: int) -> list[int]:
    votes: dict[int, float] = {}
    for numbers, weight in lists:
        for number in numbers:
            votes[number] = votes.get(number, 0.0) + weight
    return sorted((number for number in votes if number not in passed_over), key=votes.__getitem__, reverse=True)[:most]
