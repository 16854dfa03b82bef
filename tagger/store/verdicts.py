"""Curators' verdicts, as stored."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.review.reach import in_series
from tagger.review.verdicts import Verdict
from tagger.store.database import upsert
from tagger.store.schema import dataset, layout, verdict


def select_verdicts(db: Connection, *conditions: sa.sql.ColumnElement) -> list[Verdict]:
    """Oldest first."""
    query = sa.select(*(verdict.c[name] for name in Verdict.__dataclass_fields__)).where(*conditions)
    return [Verdict(*row) for row in db.execute(query.order_by(verdict.c.created_at, verdict.c.id))]


def find_verdict(db: Connection, verdict_id: str) -> Verdict | None:
    return next(iter(select_verdicts(db, verdict.c.id == verdict_id)), None)


def verdicts_on(db: Connection, ids: Collection[str]) -> list[Verdict]:
    return select_verdicts(db, verdict.c.dataset_id.in_(ids))


def series_verdicts(db: Connection, publishers: Collection[str]) -> list[Verdict]:
    """The verdicts on columns that these publishers' datasets follow, where they are of the same series."""
    allowed = sa.or_(verdict.c.portal_wide, verdict.c.publisher.in_(set(publishers) - {""}))
    return select_verdicts(db, verdict.c.kind == "column", ~verdict.c.private, allowed)


def save_verdicts(db: Connection, verdicts: Sequence[Verdict]) -> None:
    upsert(db, verdict, [{**vars(each), "kind": each.subject.kind, "key": each.subject.key} for each in verdicts])


def delete_verdict(db: Connection, verdict_id: str) -> None:
    db.execute(verdict.delete().where(verdict.c.id == verdict_id))


def series_of(db: Connection, given: Verdict) -> set[str]:
    """The other datasets that a verdict serves."""
    if given.subject.kind != "column" or given.private or not (given.portal_wide or given.publisher):
        return set()
    query = sa.select(layout, dataset.c.record).join(dataset)
    query = query.where(layout.c["columns"].contains(f"\n{given.subject.key}\n", autoescape=True))
    if not given.portal_wide:
        query = query.where(dataset.c.publisher == given.publisher)
    found = {each for each, keys, record in db.execute(query) if in_series(given.subject, keys.split(), record.title)}
    return found - {given.dataset_id}
