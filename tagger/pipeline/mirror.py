"""A source's listing as the catalogue that the pipeline tags, kept in step with the store."""

import time
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.errors import NOT_TABLES
from tagger.sources.listing import Listing
from tagger.sources.names import with_safe_names
from tagger.store import schema
from tagger.store.backlog import Priority, enqueue
from tagger.store.countries import keep_places
from tagger.store.removal import purge
from tagger.tagging.records import Dataset, Resource

# A run taken up within this time does not ask again for the files that it already has.
RESUME_SECONDS = 24 * 3600
_AT_ONCE = 500


class Mirror:
    """For one process that has the store to itself."""

    def __init__(self, db: Connection, listing: Listing) -> None:
        """Forget what has left the source, and queue all that is in it."""
        held = {row.id: row.name for row in db.execute(sa.select(schema.dataset.c.id, schema.dataset.c.name))}
        self.removed = listing.removed(held)
        for start in range(0, len(self.removed), _AT_ONCE):
            purge(db, self.removed[start : start + _AT_ONCE])
        for identifier in self.removed:
            del held[identifier]
        stored = sa.select(schema.dataset.c.record).where(schema.dataset.c.id == sa.bindparam("id"))
        before = {each: db.execute(stored, {"id": each}).scalar() for each in listing.partial}
        datasets = [listing.completed(each, before.get(each.id)) for each in listing.datasets]
        self._listed = {each.id: each for each in with_safe_names(datasets, held)}
        self._paths = listing.paths
        keep_places(db, held.keys() - self._listed.keys())
        self._queue(db, cheap_to_check=listing.kind == "folder")

    def __len__(self) -> int:
        return len(self._listed)

    def datasets(self, ids: Collection[str]) -> Sequence[Dataset]:
        return [self._listed[each] for each in ids]

    def local_file(self, resource: Resource) -> AbstractContextManager[Path]:
        return nullcontext(self._paths[resource.id])

    def publish(self, ids: Collection[str]) -> None:
        """The files are written once, when all is tagged."""

    def retry_failed(self, db: Connection) -> None:
        """Download and read again every dataset that has a failed file, whatever the cause."""
        resource = schema.resource
        failed = db.execute(
            sa.select(resource.c.dataset_id).where(resource.c.failure_kind.not_in(NOT_TABLES))
        ).scalars()
        enqueue(db, self._listed.keys() & set(failed), Priority.BULK, force=True)

    def finish(self, db: Connection) -> list[str]:
        """Mark the run as ended, and say why any dataset could not be tagged."""
        backlog = schema.backlog
        stuck = db.execute(sa.select(backlog.c.dataset_id, backlog.c.note).where(backlog.c.attempts > 0)).all()
        db.execute(backlog.delete())
        return [f"{self._listed[identifier].name}: {note}" for identifier, note in stuck]

    def _queue(self, db: Connection, *, cheap_to_check: bool) -> None:
        backlog = schema.backlog
        left = db.execute(sa.select(backlog.c.dataset_id, backlog.c.check_after)).all()
        resuming = any(row.check_after > time.time() - RESUME_SECONDS for row in left) and not cheap_to_check
        if unlisted := [{"id": row.dataset_id} for row in left if row.dataset_id not in self._listed]:
            db.execute(backlog.delete().where(backlog.c.dataset_id == sa.bindparam("id")), unlisted)
        db.execute(backlog.update().values(claim=None))
        enqueue(db, self._listed, Priority.BULK, check_files=not resuming)
