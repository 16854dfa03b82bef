"""Draining the backlog from a command, which waits for its own datasets."""

import math
import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

import sqlalchemy as sa
from ckan import model

from ckanext.autotag.database import engine
from ckanext.autotag.jobs.draining import open_pipeline
from ckanext.autotag.jobs.queueing import preload
from ckanext.autotag.settings import option
from tagger.errors import AutotagError
from tagger.store.links.lists import rank_outdated
from tagger.store.schema import backlog

# A dataset due later than this is left to the workers.
_PATIENCE_SECONDS = 2
_MOST_FAILED_STARTS = 3
# In workers' batches. Larger ones cost less for each dataset, and no editor waits for these processes.
_LARGEST_BATCH = 4
_FORKING = multiprocessing.get_context("fork")


def drain_in_foreground(awaited: sa.sql.ColumnElement, most_processes: int, report: Callable[[int], None]) -> None:
    """Work until no backlog row that meets the condition is due or claimed, reporting how many are left.

    As in a worker, the work is done in child processes, so that a file which kills one does not end the run.
    """
    # Closed to end the children, which also notice if this process is killed.
    ended, running = _FORKING.Pipe(duplex=False)
    children: list[BaseProcess] = []
    processes, batch_size = shares(_count(awaited), most_processes, int(option("batch_size")))
    preload()
    try:
        while True:
            began = time.monotonic()
            # The database may be restarting.
            with suppress(sa.exc.OperationalError):
                report(left := _count(awaited))
                if not left:
                    rank_outdated(engine())
                    return
            pause = min(max(0.1, 50 * (time.monotonic() - began)), 2)
            if sum(child.exitcode == 1 for child in children) >= _MOST_FAILED_STARTS:
                raise AutotagError("Tagging keeps failing, as shown above. The datasets stay in the backlog.")
            missing = processes - sum(child.is_alive() for child in children)
            children += [_start(ended, running, batch_size) for _ in range(missing)]
            time.sleep(pause)
    finally:
        running.close()
        for child in children:
            child.join()


def shares(datasets: int, most_processes: int, usual_size: int) -> tuple[int, int]:
    """How many processes to start, and a size of batch that gives each the same number of batches."""
    processes = min(most_processes, datasets // usual_size + 1)
    rounds = math.ceil(datasets / (processes * usual_size * _LARGEST_BATCH)) or 1
    return processes, max(math.ceil(datasets / (processes * rounds)), usual_size)


def _count(awaited: sa.sql.ColumnElement) -> int:
    unsettled = sa.or_(backlog.c.claim.is_not(None), backlog.c.due_at <= time.time() + _PATIENCE_SECONDS)
    with engine().connect() as db:
        return db.execute(sa.select(sa.func.count()).where(awaited, unsettled)).scalar_one()


def _start(ended: Connection, running: Connection, batch_size: int) -> BaseProcess:
    # Connections must not be shared with the child.
    model.Session.remove()
    engine().dispose()
    child = _FORKING.Process(target=_work, args=(ended, running, batch_size))
    child.start()
    return child


def _work(ended: Connection, running: Connection, batch_size: int) -> None:
    running.close()
    with suppress(KeyboardInterrupt), open_pipeline(batch_size) as pipeline:
        pause = 0.0
        while not ended.poll(pause):
            pause = 1
            with suppress(sa.exc.OperationalError):
                pause = 0 if pipeline.run_batch() else 0.2
                if pause and not _count(sa.true()):
                    rank_outdated(engine(), ended.poll)
