"""The pairs that a curator might be asked about, the answers so far, and where those conflict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.duplicates import WIDE_REACH, Listing
from tagger.links.words import digest
from tagger.review.equivalence import Answer, Contradiction
from tagger.store.links.answers import LinkVerdict, duplicate_groups, link_verdicts
from tagger.store.links.schema import card, pair
from tagger.store.schema import dataset

# Only this many of the pairs nearest the threshold are weighed, so that a question costs the same on any portal.
_CONSIDERED = 60


@dataclass(frozen=True)
class Side:
    id: str
    name: str
    private: bool
    listing: Listing


@dataclass(frozen=True)
class ListedPair:
    """Where the curator may edit only one of the two, that is `left`."""

    left: Side
    right: Side

    @property
    def id(self) -> str:
        return _pair_id(self.left.id, self.right.id)


def open_pairs(db: Connection, publishers: Collection[str] | None, skipped: Collection[str] = ()) -> list[ListedPair]:
    """Doubtful pairs that no answers settle, for an editor of these publishers, or of all where None."""
    verdicts = _trusted(link_verdicts(db), publishers)
    known = duplicate_groups(verdicts)
    first, second = (sa.select(card.c.number, dataset).join_from(card, dataset).subquery() for _ in range(2))
    query = (
        sa.select(first.c.id, second.c.id, first.c.publisher)
        .select_from(pair.join(first, first.c.number == pair.c.first).join(second, second.c.number == pair.c.second))
        .order_by(pair.c.margin, pair.c.first, pair.c.second)
        # With room for those that turn out to be settled.
        .limit(_CONSIDERED + len(skipped) + WIDE_REACH * len(verdicts))
    )
    if publishers is not None:
        editable = [side.c.publisher.in_(publishers) for side in (first, second)]
        query = query.where(
            sa.or_(*editable), sa.or_(editable[0], ~first.c.private), sa.or_(editable[1], ~second.c.private)
        )
    unsettled = [
        (left, right) if publishers is None or publisher in publishers else (right, left)
        for left, right, publisher in db.execute(query)
        if known.infer(left, right) is None and _pair_id(left, right) not in skipped
    ][:_CONSIDERED]
    sides = _sides(db, {each for ids in unsettled for each in ids})
    return [ListedPair(sides[left], sides[right]) for left, right in unsettled if {left, right} <= sides.keys()]


def answered_pairs(db: Connection, most: int) -> list[tuple[ListedPair, bool]]:
    """The newest answers that stand, each pair once, and whether the two are the same."""
    verdicts = [each for each in link_verdicts(db) if each.kind == "duplicate"]
    known = duplicate_groups(verdicts)
    newest = {_pair_id(each.dataset_id, each.other): (each.dataset_id, each.other) for each in reversed(verdicts)}
    asked = list(newest.values())[:most]
    sides = _sides(db, {each for ids in asked for each in ids})
    return [
        (ListedPair(sides[left], sides[right]), bool(known.infer(left, right)))
        for left, right in asked
        if {left, right} <= sides.keys()
    ]


def contradictions(db: Connection, publishers: Collection[str] | None) -> list[Contradiction[Side]]:
    """Each answer that newer ones overrule, with those. Only datasets that such an editor may read are named."""
    found = duplicate_groups(_trusted(link_verdicts(db), publishers)).contradictions
    chains = [(each.answer, *each.earlier) for each in found]
    ids = {each for chain in chains for answer in chain for each in (answer.left, answer.right)}
    readable = [] if publishers is None else [sa.or_(~dataset.c.private, dataset.c.publisher.in_(publishers))]
    sides = _sides(db, ids, *readable)
    named = (
        [Answer(sides[answer.left], sides[answer.right], answer.same) for answer in chain]
        for chain in chains
        if all({answer.left, answer.right} <= sides.keys() for answer in chain)
    )
    return [Contradiction(chain[0], tuple(chain[1:])) for chain in named]


def _trusted(verdicts: Sequence[LinkVerdict], publishers: Collection[str] | None) -> list[LinkVerdict]:
    return [each for each in verdicts if publishers is None or each.portal_wide or each.publisher in publishers]


def _sides(db: Connection, ids: Collection[str], *conditions: sa.sql.ColumnElement) -> dict[str, Side]:
    query = sa.select(dataset.c.id, dataset.c.name, dataset.c.private, card.c.listing).join_from(card, dataset)
    return {row.id: Side(*row) for row in db.execute(query.where(dataset.c.id.in_(ids), *conditions))}


def _pair_id(left: str, right: str) -> str:
    return f"{digest(' '.join(sorted((left, right))), 40):x}"
