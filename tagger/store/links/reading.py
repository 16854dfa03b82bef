"""Datasets' links, ranked from the index as it now stands, so that nothing depends on the order of arrival."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.cards import Finding, Link
from tagger.links.ranking import Neighbour, rank_links
from tagger.links.words import digest
from tagger.review.equivalence import Equivalence
from tagger.store.links.answers import LinkVerdict, link_verdicts, sameness
from tagger.store.links.candidates import find_candidates
from tagger.store.links.schema import card, pair
from tagger.store.schema import dataset

__all__ = ["Link", "load_links"]

# Keeps a query's parameters within what SQLite allows.
_AT_ONCE = 100

_NUMBERS: Any = sa.bindparam("numbers", expanding=True)
_CARDS = (
    sa.select(card.c.number, dataset.c.id, dataset.c.name, dataset.c.private, card.c.card)
    .add_columns(
        sa.case((card.c.number.in_(sa.bindparam("joining", expanding=True)), card.c.join_columns)).label("join_columns")
    )
    .join_from(card, dataset)
    .where(card.c.number.in_(_NUMBERS))
)
_DUPLICATES = sa.select(pair.c.first, pair.c.second, pair.c.probability, pair.c.reason).where(
    pair.c.reason.is_not(None), sa.or_(pair.c.first.in_(_NUMBERS), pair.c.second.in_(_NUMBERS))
)


def load_links(db: Connection, ids: Collection[str], *, include_private: bool = False) -> dict[str, list[Link]]:
    """Each dataset's links, by kind and then best first, in seven queries for up to 100 datasets.

    With `include_private`, the caller must drop the links to datasets that its viewer may not read.
    """
    links: dict[str, list[Link]] = {each: [] for each in ids}
    numbers = [digest(each) for each in links]
    for start in range(0, len(numbers), _AT_ONCE):
        links |= _links(db, numbers[start : start + _AT_ONCE], include_private)
    return links


def _links(db: Connection, numbers: list[int], include_private: bool) -> dict[str, list[Link]]:
    own = db.execute(_CARDS, {"numbers": numbers, "joining": numbers}).all()
    candidates = find_candidates(db, own, include_private)
    duplicates: defaultdict[int, dict[int, Finding]] = defaultdict(dict)
    for first, second, probability, reason in db.execute(_DUPLICATES, {"numbers": numbers}):
        duplicates[first][second] = duplicates[second][first] = Finding("duplicate", probability, reason)
    verdicts = link_verdicts(db, [row.id for row in own])
    said = [_Said(row, verdicts) for row in own]

    offered = [
        (found.alike | found.joining | duplicates[row.number].keys() | told.confirmed()) - {row.number}
        for row, found, told in zip(own, candidates, said, strict=True)
    ]
    joining = set[int]().union(*(found.joining for found in candidates))
    rows = db.execute(_CARDS, {"numbers": list(set[int]().union(*offered)), "joining": list(joining)})
    others = {number: rest for number, *rest in rows if include_private or not rest[2]}

    links = {}
    for row, found, told, wanted in zip(own, candidates, said, offered, strict=True):
        neighbours = []
        for number in wanted & others.keys():
            other, name, private, other_card, columns = others[number]
            columns = columns if number in found.joining else ()
            duplicate = duplicates[row.number].get(number)
            neighbours.append(Neighbour(other, name, private, other_card, columns, duplicate, told.about(other)))
        links[row.id] = rank_links(row.card, row.join_columns, found.weights, neighbours)
    return links


class _Said:
    """The verdicts that count on one dataset's page."""

    def __init__(self, row: Any, verdicts: Sequence[LinkVerdict]) -> None:
        self._id = row.id
        trusted = [each for each in verdicts if each.speaks_for(row.id, row.card.publisher)]
        self._sameness: Equivalence[str] = sameness(trusted)
        self._direct: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        for each in trusted:
            if each.kind != "duplicate" and row.id in (each.dataset_id, each.other):
                self._direct[each.other if each.dataset_id == row.id else each.dataset_id][each.kind] = each.accepted

    def confirmed(self) -> set[int]:
        accepted = [other for other, kinds in self._direct.items() if any(kinds.values())]
        return set(map(digest, accepted + self._sameness.group(self._id)))

    def about(self, other: str) -> dict[str, bool]:
        same = self._sameness.infer(self._id, other)
        return self._direct.get(other, {}) | ({} if same is None else {"duplicate": same})
