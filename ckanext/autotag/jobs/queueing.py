"""Telling the workers that there is work."""

import logging
from collections.abc import Iterable
from importlib import import_module
from itertools import islice

from ckan.lib import jobs

from ckanext.autotag.database import engine
from ckanext.autotag.settings import option
from tagger.bayes.network.runtime import pymc_session
from tagger.store import backlog

log = logging.getLogger(__name__)

# By name, so that web processes never import the tagger.
DRAIN = "ckanext.autotag.jobs.draining.drain"
COMMITTEE = "ckanext.autotag.jobs.committee.renew_committee"
_A_DAY = 24 * 3600
_AT_ONCE = 2000


def queue(ids: Iterable[str], priority: backlog.Priority, *, check_files: bool = True, force: bool = False) -> None:
    """Add datasets to the backlog, in transactions of their own, and wake the workers."""
    remaining = iter(ids)
    # A few at a time, since saving one of them waits for its transaction.
    while some := list(islice(remaining, _AT_ONCE)):
        with engine().begin() as db:
            backlog.enqueue(db, some, priority, check_files=check_files, force=force)
    wake_workers()


def wake_workers() -> None:
    """If Redis is down, the workers' watch finds the work later."""
    _queue_job(DRAIN, "autotag")


def ask_for_committee() -> None:
    _queue_job(COMMITTEE, "autotag-committee")


def _queue_job(function: str, title: str) -> None:
    """Unless one like it is waiting."""
    try:
        line = jobs.get_queue(option("queue"))
        latest = f"{line.name}:{title}-job"
        waiting = line.connection.get(latest)
        if not waiting or line.get_job_position(waiting.decode()) is None:
            # The pipeline limits each file's time itself, and one large file may take longer than CKAN allows a job.
            job = line.enqueue_call(function, timeout=_A_DAY, result_ttl=0, failure_ttl=_A_DAY, meta={"title": title})
            line.connection.set(latest, job.id)
    except Exception as error:
        log.warning("Could not wake the workers: %s", error)


def preload() -> None:
    """Import in the worker what each of its jobs would otherwise import again. pyarrow loads pandas on first use."""
    for name in (DRAIN.rpartition(".")[0], "pandas"):
        import_module(name)
    if option("engine") == "pymc":
        with pymc_session():
            pass
