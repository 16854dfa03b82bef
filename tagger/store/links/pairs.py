"""Which datasets the duplicate matcher compares, and what it made of them.

Each dataset is compared with the next few in each of its blocks. That depends only on which datasets there are,
so the pairs are the same in whatever order they came, and a block of any size gives a few pairs a dataset.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.duplicates import WIDE_REACH, Listing, blocks, duplicate_place
from tagger.links.words import digest
from tagger.store.database import insert_rows
from tagger.store.links.index import Direction, Probe, look_up, term_of
from tagger.store.links.schema import card, pair, ranked
from tagger.store.model_versions import current_version

_LOCK = digest(pair.name)
_AT_ONCE = 500


class Listed(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def private(self) -> bool: ...
    @property
    def listing(self) -> Listing: ...


def lock_links(db: Connection, *, shared: bool = False) -> None:
    """Wait for other writers' transactions: two that ran together would each miss the other's datasets.

    Those that only need the index to stay as it is may share the lock.
    """
    if db.dialect.name == "postgresql":
        lock = sa.func.pg_advisory_xact_lock_shared if shared else sa.func.pg_advisory_xact_lock
        db.execute(sa.select(lock(_LOCK)))
    else:
        # SQLite locks at a transaction's first write.
        db.execute(pair.delete().where(sa.false()))


def block_entries(listed: Listed) -> dict[Probe, int]:
    """Each block is kept for all datasets and again for public ones, so that private ones never part two of those."""
    place = duplicate_place(listed.listing, listed.id)
    scopes = (True,) if listed.private else (True, False)
    return {(term_of(text, scope), place): reach for text, reach in blocks(listed.listing).items() for scope in scopes}


def preceding(db: Connection, datasets: Iterable[Listed]) -> set[int]:
    return {other for _, other in _within_reach(db, datasets, "before")}


def compared_with(db: Connection, numbers: Collection[int]) -> set[int]:
    return set(db.execute(sa.select(pair.c.first).where(pair.c.second.in_(list(numbers)))).scalars())


def duplicates_of(db: Connection, numbers: Collection[int]) -> set[tuple[int, int]]:
    either = sa.or_(pair.c.first.in_(list(numbers)), pair.c.second.in_(list(numbers)))
    return set(map(tuple, db.execute(sa.select(pair.c.first, pair.c.second).where(pair.c.reason.is_not(None), either))))


def update_pairs(db: Connection, numbers: Collection[int], matcher_text: str | None) -> None:
    """Bring up to date the pairs that these datasets are first in."""
    datasets = _load(db, numbers)
    wanted = _within_reach(db, datasets.values(), "after")
    rows = db.execute(sa.select(pair.c.first, pair.c.second).where(pair.c.first.in_(list(numbers))))
    stored = {(first, second) for first, second in rows}
    if parted := stored - wanted:
        one = pair.delete().where(pair.c.first == sa.bindparam("a"), pair.c.second == sa.bindparam("b"))
        db.execute(one, [{"a": first, "b": second} for first, second in sorted(parted)])
    if new := sorted(wanted - stored):
        datasets |= _load(db, {second for _, second in new} - datasets.keys())
        insert_rows(db, pair, _judged(new, datasets, matcher_text))


def judge_again(db: Connection) -> None:
    """Apply the matcher now in use to every pair, as is needed after a switch or a roll-back."""
    lock_links(db)
    db.execute(ranked.delete())
    matcher_text = current_version(db).matcher
    firsts = db.execute(sa.select(pair.c.first).distinct()).scalars().all()
    for start in range(0, len(firsts), _AT_ONCE):
        some = firsts[start : start + _AT_ONCE]
        db.execute(pair.delete().where(pair.c.first.in_(some)))
        update_pairs(db, some, matcher_text)


def _load(db: Connection, numbers: Collection[int]) -> dict[int, Any]:
    columns = sa.select(card.c.number, card.c.dataset_id.label("id"), card.c.private, card.c.listing)
    return {row.number: row for row in db.execute(columns.where(card.c.number.in_(list(numbers))))}


def _within_reach(db: Connection, datasets: Iterable[Listed], direction: Direction) -> set[tuple[int, int]]:
    entries = {digest(each.id): block_entries(each) for each in datasets}
    found = look_up(db, {probe for probes in entries.values() for probe in probes}, direction, WIDE_REACH)
    return {
        (number, other)
        for number, probes in entries.items()
        for probe, reach in probes.items()
        for other in found[probe][:reach]
    }


def _judged(new: list[tuple[int, int]], datasets: Mapping[int, Listed], matcher_text: str | None) -> list[dict]:
    # The comparators need SciPy, which a process that only shows links can do without.
    from tagger.links.duplicate_matcher import judge

    listings = [(datasets[first].listing, datasets[second].listing) for first, second in new]
    return [
        {"first": first, "second": second, **vars(ruling)}
        for (first, second), ruling in zip(new, judge(listings, matcher_text), strict=True)
    ]
