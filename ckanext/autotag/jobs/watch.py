"""Each worker looks now and then for work that no job was queued for.

That is a retry come due, a dead worker's claim, or anything queued while Redis was down or since lost by it.
RQ's scheduler would not do: CKAN 2.11 runs none, and its timetable is in Redis.
"""

import logging
import os
import threading
import time
from functools import cache

import sqlalchemy as sa

from ckanext.autotag.database import engine
from ckanext.autotag.jobs.queueing import wake_workers
from tagger.store import backlog

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 5


@cache
def start_watch() -> None:
    # No connection is kept, and the worker forks only between looks, so a job inherits nothing half used.
    database = sa.create_engine(engine().url, poolclass=sa.pool.NullPool, connect_args={"connect_timeout": 10})
    looking = threading.Lock()
    os.register_at_fork(before=looking.acquire, after_in_parent=looking.release, after_in_child=looking.release)

    def watch() -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            with looking:
                _look(database)

    # The first look is in time for a worker that was told to leave once the queue is empty.
    _look(database)
    threading.Thread(target=watch, name="autotag-watch", daemon=True).start()


def _look(database: sa.engine.Engine) -> None:
    try:
        with database.connect() as db:
            due_at = backlog.next_due(db)
    except sa.exc.SQLAlchemyError as error:
        log.warning("Could not read the backlog: %s", str(error).splitlines()[0])
        return
    if due_at is not None and due_at <= time.time():
        wake_workers()
