"""Series, each made from those of its members that the reader may see."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby

import msgspec
import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.series import Edition, Series, assemble
from tagger.store.links.answers import LinkVerdict, link_verdicts
from tagger.store.links.schema import card
from tagger.store.schema import Packed, dataset

# Given datasets' ids, those that the reader may see.
Visible = Callable[[Collection[str]], Collection[str]]
_AT_ONCE = 200


class _Heading(msgspec.Struct):
    """The part of a card that a series needs."""

    title: str
    edition: Edition


_MEMBERS = sa.select(
    card.c.series, dataset.c.id, dataset.c.name, sa.type_coerce(card.c.card, Packed(_Heading)).label("heading")
).join_from(card, dataset)


def load_series(
    db: Connection, series_id: str, visible: Visible | None = None, *, include_private: bool = False
) -> Series | None:
    """None unless the reader may see two editions. With `include_private`, `visible` must say which."""
    if not series_id.isalnum():
        return None
    return next(_assembled(db, [series_id], visible, include_private), None)


def series_containing(
    db: Connection, dataset_id: str, visible: Visible | None = None, *, include_private: bool = False
) -> Series | None:
    series_id = db.execute(sa.select(card.c.series).where(card.c.dataset_id == dataset_id)).scalar()
    found = load_series(db, series_id, visible, include_private=include_private) if series_id else None
    return found if found and any(member.id == dataset_id for member in found.members) else None


def public_series(db: Connection, visible: Visible | None = None) -> Iterator[Series]:
    """Every series of public datasets, by id."""
    several = sa.select(card.c.series).where(card.c.series.is_not(None)).group_by(card.c.series)
    ids = sorted(db.execute(several.having(sa.func.count() > 1)).scalars())
    for start in range(0, len(ids), _AT_ONCE):
        yield from _assembled(db, ids[start : start + _AT_ONCE], visible, False)


def _assembled(db: Connection, ids: Sequence[str], visible: Visible | None, include_private: bool) -> Iterator[Series]:
    wanted = _MEMBERS.where(card.c.series.in_(ids), sa.true() if include_private else ~dataset.c.private)
    rows = sorted(db.execute(wanted), key=lambda row: row.series)
    if visible and rows:
        shown = set(visible([row.id for row in rows]))
        rows = [row for row in rows if row.id in shown]
    verdicts = defaultdict(list)
    for each in link_verdicts(db, kind="series") if rows else ():
        verdicts[each.dataset_id].append(each)
    for _, group in groupby(rows, lambda row: row.series):
        members = {row.id: (row.id, row.name, row.heading.title, row.heading.edition) for row in group}
        given = [each for member in members for each in verdicts.get(member, ())]
        series = assemble(members.values())
        if series and (left := _dismissed(series, given)):
            series = assemble(member for member in members.values() if member[0] not in left)
        if series:
            yield series


def _dismissed(series: Series, verdicts: Sequence[LinkVerdict]) -> set[str]:
    """A dataset leaves its series when its links to the members on each side of it are dismissed."""
    latest = {
        frozenset((each.dataset_id, each.other)): each.accepted
        for each in sorted(verdicts, key=lambda each: each.created_at)
    }
    rejected = {pair for pair, accepted in latest.items() if not accepted}
    inner, ends = set(), {}
    for member in series.members if rejected else ():
        beside = [each.id for each in (series.previous(member.id), series.next(member.id)) if each]
        if all(frozenset((member.id, other)) in rejected for other in beside):
            if beside[1:]:
                inner.add(member.id)
            else:
                ends[member.id] = beside[0]
    # The first or last has one neighbour, which may be the one that does not belong.
    return inner | {end for end, neighbour in ends.items() if neighbour not in inner}
