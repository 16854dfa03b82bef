"""The files that could not be read and the datasets that are held up, by name.

`among` selects the `id`, `name` and `title` of the datasets to look at, since the store may not know a new one yet.
"""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.engine import Connection, Row

from tagger.errors import NOT_TABLES
from tagger.messages import Message
from tagger.store.schema import backlog, dataset, resource
from tagger.tagging.records import Failure, Resource

# The kind of failure that is a whole dataset's, such as a search index that is down.
DELAYED = "delayed"
FAILED = sa.and_(resource.c.failure_kind.is_not(None), resource.c.failure_kind.not_in(sorted(NOT_TABLES)))


@dataclass(frozen=True)
class ListedFailure:
    dataset_id: str
    name: str
    title: str
    resource: Resource | None
    failure: Failure
    attempts: int
    # None where it is tried again only when its dataset changes or someone asks.
    retry_at: float | None


def count_failures(db: Connection, among: sa.sql.Select) -> dict[str, int]:
    """By kind, commonest first."""
    found = _failures(among, None)
    counts = sa.select(found.c.kind, sa.func.count()).group_by(found.c.kind)
    return {row.kind: row[1] for row in db.execute(counts.order_by(sa.func.count().desc(), found.c.kind))}


def list_failures(
    db: Connection, among: sa.sql.Select, kind: str | None = None, limit: int | None = None, offset: int = 0
) -> list[ListedFailure]:
    found = _failures(among, kind)
    file = sa.and_(resource.c.dataset_id == found.c.id, resource.c.position == found.c.position)
    joined = (
        found.outerjoin(resource, file)
        .outerjoin(dataset, dataset.c.id == found.c.id)
        .outerjoin(backlog, backlog.c.dataset_id == found.c.id)
    )
    tries = (resource.c[name] for name in ("failure", "tries", "retry_at", "checked_at"))
    task = (backlog.c[name] for name in ("attempts", "due_at", "check_after", "note"))
    query = sa.select(found, dataset.c.record, *tries, *task).select_from(joined)
    return list(map(_listed, db.execute(query.order_by(found.c.name, found.c.position).limit(limit).offset(offset))))


def failed_datasets(db: Connection, among: sa.sql.Select, kind: str | None = None) -> list[str]:
    return list(db.execute(sa.select(_failures(among, kind).c.id).distinct()).scalars())


def _failures(among: sa.sql.Select, kind: str | None) -> sa.sql.Subquery:
    named = among.subquery()
    files = sa.select(named, resource.c.position, resource.c.failure_kind.label("kind"))
    files = files.join_from(named, resource, resource.c.dataset_id == named.c.id).where(FAILED)
    # A dataset that only waits to try a file again is listed by that file.
    awaits_file = sa.exists().where(resource.c.dataset_id == named.c.id, resource.c.retry_at.is_not(None))
    # Claiming a task counts an attempt, which has not failed yet.
    failed_before = backlog.c.attempts > sa.case((backlog.c.claim.is_(None), 0), else_=1)
    delays = sa.select(named, sa.literal(-1).label("position"), sa.literal(DELAYED).label("kind"))
    delays = delays.join_from(named, backlog, backlog.c.dataset_id == named.c.id)
    delays = delays.where(sa.or_(failed_before, sa.and_(backlog.c.note != "", ~awaits_file)))
    both = sa.union_all(files, delays).subquery()
    return sa.select(both).where(both.c.kind == kind).subquery() if kind else both


def _listed(row: Row) -> ListedFailure:
    named = (row.id, row.name, row.title or row.name)
    if row.kind == DELAYED:
        failure = Failure(DELAYED, Message(row.note) if row.note else Message("Its worker stopped."))
        return ListedFailure(*named, None, failure, max(row.attempts, 1), row.due_at)
    asked_again = row.check_after is not None and row.check_after > row.checked_at
    retry_at = row.due_at if asked_again else row.retry_at
    return ListedFailure(*named, row.record.resources[row.position], row.failure, max(row.tries, 1), retry_at)
