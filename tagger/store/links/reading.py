"""Datasets' links as a reader gets them: the ranked lists, with curators' verdicts applied."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.cards import KINDS, MOST_LINKS, Kind, Link
from tagger.links.words import digest
from tagger.messages import Message, unpacked
from tagger.store.links.answers import LinkVerdict, duplicate_groups, link_verdicts
from tagger.store.links.lists import AT_ONCE, Ranked, rank, unpack_list
from tagger.store.links.schema import card, ranked
from tagger.store.schema import dataset, verdict

__all__ = ["Link", "load_links"]

_CONFIRMED = Message("Confirmed by an editor").stored()

_IDS: Any = sa.bindparam("ids", expanding=True)
_JUDGED = sa.or_(
    *(
        sa.exists().where(side == dataset.c.id, verdict.c.kind == "link")
        for side in (verdict.c.dataset_id, verdict.c.key)
    )
)
_LISTS = (
    sa.select(dataset.c.id, dataset.c.publisher, _JUDGED.label("judged"), ranked.c.public, ranked.c.private)
    .select_from(card.join(dataset).outerjoin(ranked))
    .where(card.c.dataset_id.in_(_IDS))
)
_NAMES = sa.select(dataset.c.id, dataset.c.name, dataset.c.private).where(dataset.c.id.in_(_IDS))


def load_links(
    db: Connection, ids: Collection[str], *, include_private: bool = False, most: Mapping[Kind, int] | None = MOST_LINKS
) -> dict[str, list[Link]]:
    """Each dataset's links, by kind and then best first: `most` of each kind, or all. Two queries for 100 datasets.

    With `include_private`, the caller must drop the links to datasets that its viewer may not read.
    """
    links: dict[str, list[Link]] = {each: [] for each in ids}
    wanted = list(links)
    for start in range(0, len(wanted), AT_ONCE):
        links |= _links(db, wanted[start : start + AT_ONCE], include_private, most)
    return links


def _links(
    db: Connection, ids: list[str], include_private: bool, most: Mapping[Kind, int] | None
) -> dict[str, list[Link]]:
    rows = db.execute(_LISTS, {"ids": ids}).all()
    late = [digest(row.id) for row in rows if row.public is None]
    fresh = rank(db, late, include_private) if late else {}
    judged = [row.id for row in rows if row.judged]
    verdicts = link_verdicts(db, judged) if judged else []
    chosen = {}
    for row in rows:
        lists = fresh.get(digest(row.id), []) if row.public is None else map(unpack_list, (row.public, row.private))
        scopes = list(lists)[: 1 + include_private]
        if row.judged:
            scopes = _Verdicts(row.id, row.publisher, verdicts).applied(db, scopes)
        own = [each for scope in scopes for each in _best(scope, most)]
        chosen[row.id] = sorted(own, key=_order) if scopes[1:] else own
    others = {each.other for own in chosen.values() for each in own}
    # A dataset is private from the moment that it is hidden, before any list knows.
    listed = db.execute(_NAMES, {"ids": list(others)}).all() if others else ()
    names = {other: name for other, name, private in listed if include_private or not private}
    return {key: [_link(each, names[each.other]) for each in own if each.other in names] for key, own in chosen.items()}


def _best(links: Sequence[Ranked], most: Mapping[Kind, int] | None) -> Iterator[Ranked]:
    room, seen = dict(most or dict.fromkeys(KINDS, len(links))), set()
    for each in links:
        if room[each.kind] and each.other not in seen:
            room[each.kind] -= 1
            seen.add(each.other)
            yield each


def _order(link: Ranked) -> tuple[int, float]:
    return KINDS.index(link.kind), -link.score


def _link(each: Ranked, name: str) -> Link:
    details = (each.column, each.other_column, each.subject, each.step)
    return Link(each.other, name, each.title, each.kind, each.score, unpacked(each.reason), *details)


class _Verdicts:
    """Those that count on one dataset's page."""

    def __init__(self, dataset_id: str, publisher: str, verdicts: Sequence[LinkVerdict]) -> None:
        self._id = dataset_id
        trusted = [each for each in verdicts if each.applies_to(dataset_id, publisher)]
        self._duplicates = duplicate_groups(trusted)
        self._direct: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        for each in trusted:
            if each.kind != "duplicate" and dataset_id in (each.dataset_id, each.other):
                other = each.other if each.dataset_id == dataset_id else each.dataset_id
                self._direct[other][each.kind] = each.accepted

    def applied(self, db: Connection, scopes: Sequence[Sequence[Ranked]]) -> list[list[Ranked]]:
        confirmed: dict[str, Kind] = {
            other: kind for other, said in self._direct.items() for kind in reversed(KINDS) if said.get(kind)
        }
        confirmed |= {other: "duplicate" for other in self._duplicates.group(self._id) if other != self._id}
        found = {(each.other, each.kind): each for scope in scopes for each in scope}
        kept = [[each for each in scope if each.other not in confirmed and self._stands(each)] for scope in scopes]
        query = sa.select(card.c.dataset_id, card.c.private, card.c.card).where(card.c.dataset_id.in_(confirmed))
        for other, private, known in db.execute(query.order_by(card.c.dataset_id)) if confirmed else ():
            blank = Ranked(other, known.title, confirmed[other], 1.0, _CONFIRMED, None, None, None, 0)
            if private < len(kept):
                kept[private].insert(0, msgspec.structs.replace(found.get((other, blank.kind), blank), score=1.0))
        return [sorted(scope, key=_order) for scope in kept]

    def _stands(self, link: Ranked) -> bool:
        """A dismissed link does not return as another kind, but what is no duplicate may still be another edition."""
        if link.kind == "duplicate":
            return self._duplicates.infer(self._id, link.other) is not False
        return all(self._direct.get(link.other, {}).values())
