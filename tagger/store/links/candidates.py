"""What a dataset is listed under in the index, and the few others that the index offers for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from sqlalchemy.engine import Connection

from tagger.links.cards import Card, JoinColumn
from tagger.links.joins import join_terms
from tagger.links.related import trait_weight
from tagger.links.series import series_place, series_terms, sibling_terms
from tagger.links.words import digest
from tagger.store.links.index import START, Probe, look_up, term_of

# How much of a term's list is read: from its start, or on each side of the dataset's own place.
_FIRST, _NEAREST = 24, 12
_MOST_RELATED, _MOST_SERIES, _MOST_BY_VALUE, _MOST_BY_HEADER = 16, 18, 12, 24
_MOST_TRAITS = 16
_EVERY_DATASET = "dataset"


class Indexed(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def private(self) -> bool: ...
    @property
    def card(self) -> Card: ...
    @property
    def join_columns(self) -> Sequence[JoinColumn]: ...


@dataclass(frozen=True)
class Candidates:
    weights: dict[str, float]
    # Datasets by number.
    alike: set[int] = field(default_factory=set)
    joining: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Probes:
    traits: dict[str, Probe]
    values: set[Probe]
    siblings: set[Probe]
    headers: set[Probe]
    layouts: set[Probe]


def index_entries(dataset: Indexed) -> set[Probe]:
    number, place = digest(dataset.id), series_place(dataset.card, dataset.id)
    entries = [(text, number) for text in (_EVERY_DATASET, *dataset.card.traits, *sibling_terms(dataset.card))]
    entries += [(text, place) for text in series_terms(dataset.card)]
    entries += [(text, place if own else number) for text, _, own in join_terms(dataset.card, dataset.join_columns)]
    return {(term_of(text, dataset.private), at) for text, at in entries}


def find_candidates(db: Connection, datasets: Sequence[Indexed], include_private: bool) -> list[Candidates]:
    """Three queries, however many datasets."""
    probes = [_probes(each, include_private) for each in datasets]
    every = [scope for scopes in probes for scope in scopes]
    everyone = (term_of(_EVERY_DATASET), START)
    from_start = {everyone}.union(
        *(scope.traits.values() for scope in every), *(scope.values | scope.siblings for scope in every)
    )
    around = set[Probe]().union(*(scope.headers | scope.layouts for scope in every))
    first = look_up(db, from_start, "after", _FIRST)
    sides = [look_up(db, around, "after", _NEAREST), look_up(db, around, "before", _NEAREST)]
    size = _holders(first[everyone])

    found = []
    for dataset, scopes in zip(datasets, probes, strict=True):
        public = scopes[0].traits
        weights = {trait: trait_weight(trait, _holders(first[probe]), size) for trait, probe in public.items()}
        found.append(candidates := Candidates(weights))
        own = {digest(dataset.id)}
        for scope in scopes:
            # Its own series would otherwise fill every list.
            siblings = own.union(*(first[probe] for probe in scope.siblings))
            shared = (trait for trait, probe in scope.traits.items() if not siblings.issuperset(first[probe]))
            telling = sorted(shared, key=weights.__getitem__, reverse=True)[:_MOST_TRAITS]
            by_trait = ((first[scope.traits[trait]], weights[trait]) for trait in telling)
            # A value that few datasets have is the better lead.
            by_value = ((first[probe], 1 / len(first[probe])) for probe in sorted(scope.values) if first[probe])
            candidates.alike.update(_best(by_trait, siblings, _MOST_RELATED))
            candidates.alike.update(_best(_nearest(sides, scope.layouts), own, _MOST_SERIES))
            candidates.joining.update(_best(by_value, siblings, _MOST_BY_VALUE))
            candidates.joining.update(_best(_nearest(sides, scope.headers), own, _MOST_BY_HEADER))
    return found


def _probes(dataset: Indexed, include_private: bool) -> list[_Probes]:
    place = series_place(dataset.card, dataset.id)
    joins = list(join_terms(dataset.card, dataset.join_columns))
    layouts = list(series_terms(dataset.card))
    return [
        _Probes(
            traits={trait: (term_of(trait, private), START) for trait in dataset.card.traits},
            values={(term_of(text, private), START) for _, text, own in joins if not own},
            siblings={(term_of(text, private), START) for text in sibling_terms(dataset.card)},
            headers={(term_of(text, private), place) for _, text, own in joins if own},
            layouts={(term_of(text, private), place) for text in layouts},
        )
        for private in ((False, True) if include_private else (False,))
    ]


def _holders(first: Sequence[int]) -> float:
    """How many datasets have a term. Numbers are evenly spread, so the first few tell without a count."""
    return len(first) if len(first) < _FIRST else max(_FIRST, (_FIRST - 1) * 2**63 / first[-1])


def _nearest(sides: Sequence[Mapping[Probe, list[int]]], probes: set[Probe]) -> Iterator[tuple[list[int], float]]:
    for probe in sorted(probes):
        for side in sides:
            yield from (([number], 1 / (1 + step)) for step, number in enumerate(side[probe]))


def _best(lists: Iterable[tuple[list[int], float]], passed_over: set[int], most: int) -> list[int]:
    votes: dict[int, float] = {}
    for numbers, weight in lists:
        for number in numbers:
            votes[number] = votes.get(number, 0.0) + weight
    return sorted((number for number in votes if number not in passed_over), key=votes.__getitem__, reverse=True)[:most]
