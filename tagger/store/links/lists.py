"""Each dataset's ranked links, before verdicts. They follow from the index alone, so not from the order of arrival.

A change to the index drops every list that it could alter. Workers rank those again when they have nothing else to
do, and until then they are ranked when they are read.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.engine import Connection, Engine

from tagger.links.cards import Finding, Kind
from tagger.links.ranking import Neighbour, rank_links
from tagger.messages import Message
from tagger.store.database import insert_rows
from tagger.store.links.candidates import find_candidates
from tagger.store.links.pairs import lock_links
from tagger.store.links.schema import card, pair, ranked
from tagger.store.schema import dataset, pack

# Keeps a query's parameters within what SQLite allows, and other writers' wait short.
AT_ONCE = 100

_NUMBERS: Any = sa.bindparam("numbers", expanding=True)
_CARDS = (
    sa.select(card.c.number, card.c.dataset_id.label("id"), card.c.private, card.c.card)
    .add_columns(
        sa.case((card.c.number.in_(sa.bindparam("joining", expanding=True)), card.c.join_columns)).label("join_columns")
    )
    .where(card.c.number.in_(_NUMBERS))
)
_DUPLICATES = sa.select(pair.c.first, pair.c.second, pair.c.probability, pair.c.reason).where(
    pair.c.reason.is_not(None), sa.or_(pair.c.first.in_(_NUMBERS), pair.c.second.in_(_NUMBERS))
)
_UNRANKED = sa.select(card.c.number).where(~sa.exists().where(ranked.c.number == card.c.number))
# Like datasets have the same candidates, whose cards are then loaded once for many lists.
_IN_ORDER = _UNRANKED.join_from(card, dataset).order_by(dataset.c.publisher, card.c.series, dataset.c.name)


class Ranked(msgspec.Struct, array_like=True, frozen=True, gc=False):
    other: str
    title: str
    kind: Kind
    score: float
    # A stored Message, which is opened only if the link is shown.
    reason: bytes
    column: str | None
    other_column: str | None
    subject: str | None
    step: int


unpack_list = msgspec.msgpack.Decoder(list[Ranked]).decode


def rank_outdated(engine: Engine, interrupted: Callable[[], bool] = lambda: False) -> bool:
    """Store the lists that are missing, a few at a time, and say whether that was finished.

    Processes that do this at once share the work.
    """
    with engine.connect() as db:
        numbers = db.execute(_IN_ORDER).scalars().all()
    for start in range(0, len(numbers), AT_ONCE):
        if interrupted():
            return False
        with engine.begin() as db:
            lock_links(db, shared=True)
            some = _UNRANKED.where(card.c.number.in_(numbers[start : start + AT_ONCE]))
            held = db.execute(some.with_for_update(key_share=True, skip_locked=True)).scalars().all()
            # Asked again, since another process may have finished them as we took hold.
            wanted = db.execute(_UNRANKED.where(card.c.number.in_(held))).scalars().all()
            lists = rank(db, wanted, include_private=True).items()
            insert_rows(
                db, ranked, [{"number": n, "public": pack(one), "private": pack(two)} for n, (one, two) in lists]
            )
    return True


def rank(db: Connection, numbers: Collection[int], include_private: bool) -> dict[int, list[list[Ranked]]]:
    """Each dataset's links to public datasets and to private ones. Those are ranked apart, to take no other's place."""
    own = db.execute(_CARDS, {"numbers": list(numbers), "joining": list(numbers)}).all()
    if not own:
        return {}
    include_private = include_private and bool(db.execute(sa.select(sa.exists().where(card.c.private))).scalar())
    candidates = find_candidates(db, own, include_private)
    duplicates: defaultdict[int, dict[int, Finding]] = defaultdict(dict)
    for first, second, probability, reason in db.execute(_DUPLICATES, {"numbers": list(numbers)}):
        duplicates[first][second] = duplicates[second][first] = Finding("duplicate", probability, Message(reason))
    offered = [
        (found.alike | found.joining | duplicates[row.number].keys()) - {row.number}
        for row, found in zip(own, candidates, strict=True)
    ]
    joining = set[int]().union(*(found.joining for found in candidates))
    rows = db.execute(_CARDS, {"numbers": list(set[int]().union(*offered)), "joining": list(joining)})
    others = {number: rest for number, *rest in rows}

    lists = {}
    for row, found, wanted in zip(own, candidates, offered, strict=True):
        neighbours: tuple[list[Neighbour], ...] = ([], [])
        for number in wanted & others.keys():
            other, private, other_card, columns = others[number]
            columns = columns if number in found.joining else ()
            neighbours[private].append(Neighbour(other, other_card, columns, duplicates[row.number].get(number)))
        lists[row.number] = [
            [_ranked(*each) for each in rank_links(row.card, row.join_columns, found.rarities, scope)]
            for scope in neighbours
        ]
    return lists


def _ranked(other: Neighbour, found: Finding) -> Ranked:
    details = (found.column, found.other_column, found.subject, found.step)
    return Ranked(other.id, other.card.title, found.kind, round(found.score, 4), found.reason.stored(), *details)
