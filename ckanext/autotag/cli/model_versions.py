"""Changing the model, vocabulary or rules that the portal uses."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from sqlalchemy.engine import Connection

from ckanext.autotag.database import engine
from ckanext.autotag.jobs.queueing import queue
from tagger.store.backlog import Priority
from tagger.store.results import dataset_ids


@contextmanager
def switching() -> Iterator[Connection]:
    """A transaction after which every dataset is queued, to be tagged again from what was observed of it."""
    with engine().begin() as db:
        yield db
    # After the commit, so that a dataset which is not among them is left to a worker that sees the switch.
    with engine().connect() as db:
        ids = dataset_ids(db)
    queue(ids, Priority.BULK, check_files=False)
    click.echo(f"The workers will now retag {len(ids):,} datasets, without downloading.")
