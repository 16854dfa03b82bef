"""What an administrator asks of the store: what is waiting, stuck or failed, and why."""

import time
from dataclasses import dataclass, replace

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.store.failures import FAILED
from tagger.store.model_versions import current_version
from tagger.store.schema import backlog, dataset, resource, tag, verdict

STUCK_ATTEMPTS = 3
_LISTED = 20


@dataclass(frozen=True)
class Count:
    name: str
    count: int
    example: str = ""


@dataclass(frozen=True)
class Delay:
    dataset_id: str
    attempts: int
    due_at: float
    reason: str


@dataclass(frozen=True)
class Status:
    # Datasets in the backlog: due now, claimed by a worker, to be tried later, and failing again and again.
    waiting: int
    running: int
    later: int
    stuck: int
    longest_wait: float
    delays: tuple[Delay, ...]
    datasets: int
    datasets_with_tags: int
    personal_datasets: int
    files: int
    files_read: int
    files_failed: int
    # Such as a PDF or a map service.
    files_not_tables: int
    verdicts: int
    tags: tuple[Count, ...]
    failures: tuple[Count, ...]
    # How many datasets each model tagged, and the portal's own model if one is in use.
    models: tuple[Count, ...]
    own_model: str | None
    edition_note: str


def load_status(db: Connection) -> Status:
    now = time.time()

    def count(table: sa.Table, *conditions: sa.sql.ColumnElement) -> int:
        return db.execute(sa.select(sa.func.count()).select_from(table).where(*conditions)).scalar_one()

    due, held = backlog.c.due_at <= now, sa.and_(backlog.c.due_at > now, backlog.c.claim.is_not(None))
    stuck = sa.and_(backlog.c.attempts >= STUCK_ATTEMPTS, ~held)
    delayed = backlog.select().where(~held, sa.or_(backlog.c.attempts > 0, backlog.c.note != ""))
    version = current_version(db)
    return Status(
        waiting=count(backlog, due, ~stuck),
        running=count(backlog, held),
        later=count(backlog, ~due, ~held, ~stuck),
        stuck=count(backlog, stuck),
        longest_wait=now - (db.execute(sa.select(sa.func.min(backlog.c.due_at)).where(due)).scalar() or now),
        delays=tuple(
            Delay(row.dataset_id, row.attempts, row.due_at, "Its worker stopped." if row.claim else row.note or "")
            for row in db.execute(delayed.order_by(backlog.c.attempts.desc(), backlog.c.due_at).limit(_LISTED))
        ),
        datasets=count(dataset),
        datasets_with_tags=count(dataset, sa.exists().where(tag.c.dataset_id == dataset.c.id)),
        personal_datasets=count(dataset, dataset.c.personal),
        files=count(resource),
        files_read=count(resource, resource.c.content_hash.is_not(None), resource.c.failure_kind.is_(None)),
        files_failed=count(resource, FAILED),
        files_not_tables=count(resource, resource.c.failure_kind.is_not(None), ~FAILED),
        verdicts=count(verdict),
        tags=_commonest(db, tag.c.tag),
        failures=tuple(
            replace(c, example=_example(db, c.name)) for c in _commonest(db, resource.c.failure_kind, FAILED)
        ),
        models=_commonest(db, dataset.c.model),
        own_model=version.model,
        edition_note=version.note,
    )


def _commonest(db: Connection, column: sa.Column, *conditions: sa.sql.ColumnElement) -> tuple[Count, ...]:
    counts = sa.select(column, sa.func.count()).where(column.is_not(None), *conditions).group_by(column)
    return tuple(Count(*row) for row in db.execute(counts.order_by(sa.func.count().desc(), column).limit(_LISTED)))


def _example(db: Connection, kind: str) -> str:
    failure = db.execute(sa.select(resource.c.failure).where(resource.c.failure_kind == kind).limit(1)).scalar()
    return str(failure.message) if failure else ""
