"""The job that workers run."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ckan.plugins import toolkit as tk

from ckanext.autotag.catalogue import PortalCatalogue
from ckanext.autotag.database import engine
from ckanext.autotag.extensions import added_vocabulary, amend
from ckanext.autotag.jobs.queueing import wake_workers
from ckanext.autotag.jobs.scratch import scratch_folder
from ckanext.autotag.settings import country, download_settings, option
from tagger.garbage import collecting_rarely
from tagger.pipeline.catalogue import PipelineSettings
from tagger.pipeline.worker import Pipeline
from tagger.store import backlog, schema
from tagger.store.links.lists import rank_outdated

log = logging.getLogger(__name__)

# A job then hands over to a new one, so that the queue's other jobs get their turn.
TURN_SECONDS = 60
# During a harvest datasets arrive one by one. Waiting this long for more saves a fork and a Solr commit for each.
LINGER_SECONDS = 2


@contextmanager
def open_pipeline(batch_size: int) -> Iterator[Pipeline]:
    settings = PipelineSettings(
        download_settings(),
        engine=option("engine"),
        country=country(),
        language=tk.config["ckan.locale_default"] or "",
        amend=amend,
        vocabulary=added_vocabulary(),
        batch_size=batch_size,
        lease_seconds=int(option("lease_seconds")),
    )
    with collecting_rarely(), scratch_folder(), closing(Pipeline(engine(), PortalCatalogue(), settings)) as pipeline:
        yield pipeline


def drain() -> None:
    ends = time.time() + TURN_SECONDS
    with open_pipeline(int(option("batch_size"))) as pipeline:
        # Downloads that began in this turn are seen to their end, and other datasets are tagged meanwhile.
        while (pipeline.waiting_since or time.time()) < ends:
            if _more_than_a_batch(pipeline.settings.batch_size):
                # An idle worker takes this job and does the same, until all are at work.
                wake_workers()
            if (batch := pipeline.run_batch()) and (batch.claimed or batch.done):
                log.info("Took %d datasets: %d done, %d changed", batch.claimed, len(batch.done), len(batch.changed))
            idle = not pipeline.waiting_since and not _wait_for_more()
            if idle and rank_outdated(engine(), lambda: time.time() > ends or _overdue() >= 0):
                return
    wake_workers()


def _more_than_a_batch(size: int) -> bool:
    due = schema.backlog.select().where(schema.backlog.c.due_at <= time.time())
    with engine().connect() as db:
        return db.execute(due.offset(size).limit(1)).first() is not None


def _wait_for_more() -> bool:
    time.sleep(max(LINGER_SECONDS - max(_overdue(), 0), 0))
    return _overdue() >= 0


def _overdue() -> float:
    with engine().connect() as db:
        due_at = backlog.next_due(db)
    return -1 if due_at is None else time.time() - due_at
