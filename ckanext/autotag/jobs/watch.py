"""Each worker looks now and then for work that no job was queued for.

That is a retry come due, a dead worker's claim, or anything queued while Redis was down or since lost by it.
RQ's scheduler would not do: CKAN 2.11 runs none, and its timetable is in Redis.
"""

import logging
import os
import threading
import time
from contextlib import suppress
from functools import cache

import sqlalchemy as sa
from ckan.plugins import toolkit as tk

from ckanext.autotag.jobs.queueing import wake_workers
from tagger.store import backlog

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 5


@cache
def resume_backlog() -> None:
    """CKAN has no hook for a worker's start, so any process that starts on a backlog queues a job for it.

    The worker that takes the job begins to watch.
    """
    # Before `db upgrade` there is no table.
    with suppress(sa.exc.SQLAlchemyError), _database().connect() as db:
        if backlog.next_due(db) is not None:
            wake_workers()


@cache
def start_watch() -> None:
    # The worker forks only between looks, so a job inherits nothing half used.
    database = _database()
    looking = threading.Lock()
    os.register_at_fork(before=looking.acquire, after_in_parent=looking.release, after_in_child=looking.release)

    def watch() -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            with looking:
                _look(database)

    threading.Thread(target=watch, name="autotag-watch", daemon=True).start()


def _database() -> sa.engine.Engine:
    """It keeps no connection, so that none is shared with a forked process."""
    url = tk.config["sqlalchemy.url"]
    return sa.create_engine(url, poolclass=sa.pool.NullPool, connect_args={"connect_timeout": 10})


def _look(database: sa.engine.Engine) -> None:
    try:
        with database.connect() as db:
            due_at = backlog.next_due(db)
    except sa.exc.SQLAlchemyError as error:
        log.warning("Could not read the backlog: %s", str(error).splitlines()[0])
        return
    if due_at is not None and due_at <= time.time():
        wake_workers()
