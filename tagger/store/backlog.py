"""The datasets waiting to be tagged, which any number of workers claim in batches."""

import logging
import threading
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from itertools import takewhile
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError

from tagger.store.database import upsert
from tagger.store.schema import backlog

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 6 * 3600
# A dataset that has killed this many workers is past the search for a file to blame, and waits as after an error.
_FATAL_ATTEMPTS = 5
# Between two readings of a table that is written to all the time.
_REST = 60


class Priority(IntEnum):
    EDIT = 0
    HARVEST = 1
    BULK = 2


@dataclass(frozen=True)
class Task:
    dataset_id: str
    claim: str
    generation: int
    check_after: float
    force: bool
    # Earlier claims that ended in a crash or an error.
    attempts: int


def enqueue(
    db: Connection, ids: Iterable[str], priority: Priority, *, check_files: bool = True, force: bool = False
) -> None:
    """Queue datasets. Without `check_files`, files that were read before are not asked for again."""
    now = time.time()
    task = {"priority": int(priority), "check_after": now if check_files else 0.0, "force": force, "due_at": now}
    upsert(db, backlog, [{"dataset_id": each, "generation": 0, "attempts": 0, **task} for each in set(ids)], _merged)


def note_new_rows(db: Connection, dataset_id: str) -> None:
    """Queue a dataset, but let a worker that holds it finish: a live feed would otherwise never be done."""
    now = time.time()
    task = {"priority": int(Priority.HARVEST), "check_after": now, "force": False, "due_at": now}
    row = {"dataset_id": dataset_id, "generation": 0, "attempts": 0, **task}
    soon = sa.case((backlog.c.due_at > now + _REST, now + _REST), else_=backlog.c.due_at)
    due_at = sa.case((backlog.c.claim.is_(None), soon), else_=backlog.c.due_at)
    upsert(db, backlog, [row], lambda new: {"check_after": new.check_after, "due_at": due_at})


def _merged(new: Any) -> dict[str, Any]:
    old = backlog.c
    return {
        "priority": sa.case((new.priority < old.priority, new.priority), else_=old.priority),
        "check_after": sa.case((new.check_after > old.check_after, new.check_after), else_=old.check_after),
        "force": sa.or_(old.force, new.force),
        "generation": old.generation + 1,
        # A worker that holds it keeps it, and hands it back on seeing the new generation.
        "due_at": sa.case((sa.and_(old.claim.is_(None), new.due_at < old.due_at), new.due_at), else_=old.due_at),
    }


def claim(db: Connection, most: int, lease: float) -> list[Task]:
    """Take the most urgent datasets for `lease` seconds. One that has failed before is taken alone."""
    now, token = time.time(), uuid.uuid4().hex
    order = (backlog.c.priority, backlog.c.due_at, backlog.c.dataset_id)
    due = backlog.select().where(backlog.c.due_at <= now).order_by(*order).limit(most)
    rows = db.execute(due.with_for_update(skip_locked=True)).all()
    fatal = [row for row in rows if row.claim and row.attempts >= _FATAL_ATTEMPTS]
    for row in fatal:
        fail(db, [_task(row, row.claim)], "Its worker stopped.")
    rows = [row for row in rows if row not in fatal]
    rows = list(takewhile(lambda row: not row.attempts and row.priority == rows[0].priority, rows)) or rows[:1]
    db.execute(
        backlog.update()
        .where(backlog.c.dataset_id.in_([row.dataset_id for row in rows]))
        .values(claim=token, due_at=now + lease, attempts=backlog.c.attempts + 1)
    )
    return [_task(row, token) for row in rows]


def _task(row: Any, token: str) -> Task:
    return Task(row.dataset_id, token, row.generation, row.check_after, row.force, row.attempts)


@contextmanager
def renewing(engine: Engine, token: str, lease: float) -> Iterator[None]:
    """Keep a claim for as long as this process lives and works on it."""
    ended = threading.Event()

    def keep() -> None:
        while not ended.wait(lease / 4):
            try:
                with engine.begin() as db:
                    renew(db, token, lease)
            except SQLAlchemyError as error:
                log.warning("Could not renew a claim: %s", type(error).__name__)

    thread = threading.Thread(target=keep, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def renew(db: Connection, token: str, lease: float) -> None:
    # Rows that are locked are being saved; waiting for them could deadlock with that.
    free = sa.select(backlog.c.dataset_id).where(backlog.c.claim == token).with_for_update(skip_locked=True)
    db.execute(backlog.update().where(backlog.c.dataset_id.in_(free)).values(due_at=time.time() + lease))


def still_current(db: Connection, tasks: Sequence[Task]) -> list[Task]:
    """Lock the tasks, and give those that were not queued again, purged or lost to another worker."""
    held = sa.select(backlog.c.dataset_id, backlog.c.generation).where(backlog.c.claim.in_({t.claim for t in tasks}))
    generations = {row.dataset_id: row.generation for row in db.execute(held.order_by("dataset_id").with_for_update())}
    return [task for task in tasks if generations.get(task.dataset_id) == task.generation]


def finish(db: Connection, tasks: Sequence[Task], retries: dict[str, tuple[float, str]]) -> list[str]:
    """End a claim, and say which datasets are done. `retries` gives when and why the others come back."""
    current = {task.dataset_id for task in still_current(db, tasks)}
    wanted = sa.select(backlog.c.dataset_id, backlog.c.check_after).where(backlog.c.dataset_id.in_(current))
    begun = {task.dataset_id: task.check_after for task in tasks}
    growing = (row.dataset_id for row in db.execute(wanted) if row.check_after > begun[row.dataset_id])
    retries = retries | dict.fromkeys(growing, (time.time() + _REST, ""))
    done = sorted(current - retries.keys())
    db.execute(backlog.delete().where(backlog.c.dataset_id.in_(done)))
    for task in tasks:
        if task.dataset_id not in done:
            due_at, note = retries[task.dataset_id] if task.dataset_id in current else (time.time(), None)
            _release(db, task, due_at=due_at, note=note, attempts=0)
    return done


def fail(db: Connection, tasks: Sequence[Task], reason: str) -> None:
    """Hand tasks back, each to be tried alone: at once, and then after ever longer pauses."""
    still_current(db, tasks)
    for task in tasks:
        pause = min(30 * 4 ** (task.attempts - 1), _LONGEST_PAUSE) if task.attempts else 0
        _release(db, task, due_at=time.time() + pause, note=reason)


def release(db: Connection, tasks: Sequence[Task]) -> None:
    """Hand tasks back as they were, behind those that are waiting."""
    still_current(db, tasks)
    for task in tasks:
        _release(db, task, due_at=time.time(), attempts=task.attempts)


def _release(db: Connection, task: Task, **values: Any) -> None:
    mine = sa.and_(backlog.c.dataset_id == task.dataset_id, backlog.c.claim == task.claim)
    db.execute(backlog.update().where(mine).values(claim=None, **values))


def next_due(db: Connection) -> float | None:
    """When there will next be something to claim, counting claims that may run out."""
    return db.execute(sa.select(sa.func.min(backlog.c.due_at))).scalar()


def size(db: Connection) -> int:
    return db.execute(sa.select(sa.func.count()).select_from(backlog)).scalar_one()
