"""What was observed of each file and how a model tagged it, by content hash, and where each file came from."""

import hashlib
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.store.database import upsert
from tagger.store.schema import dataset, file, resource
from tagger.tables.outcomes import Skipped
from tagger.tagging.records import Failure, ObservedTable, Resource
from tagger.tagging.results import TaggedColumn


@dataclass(frozen=True)
class StoredFile:
    observer: str
    observed: tuple[ObservedTable, ...] = ()
    model: str = ""
    tagged: tuple[tuple[TaggedColumn, ...], ...] = ()
    failure: Failure | None = None
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class Check:
    """The last try at an address. The hash is of the last file that came from it, even if this try failed."""

    checked_at: float = 0.0
    content_hash: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    failure: Failure | None = None
    # Failed tries in a row, and when the next is due.
    tries: int = 0
    retry_at: float | None = None
    # Which address the validators belong to, after redirects.
    origin: str | None = None
    # When the file was last known to be as its hash says.
    read_at: float | None = None


def address_of(listed: Resource) -> str:
    # A local file is known by its resource, so that naming its URL in another dataset finds nothing.
    name = f"remote {listed.url}" if listed.local_version is None else f"local {listed.id}"
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def last_checks(db: Connection, addresses: Collection[str]) -> dict[str, Check]:
    columns = [resource.c[name] for name in Check.__dataclass_fields__]
    rows = db.execute(
        sa.select(resource.c.address, *columns).where(resource.c.address.in_(addresses)).order_by("checked_at")
    )
    return {address: Check(*values) for address, *values in rows}


def busy_addresses(db: Connection) -> list[tuple[str, float]]:
    """The URLs whose server has asked any worker to wait, and until when."""
    asked = sa.select(dataset.c.record, resource.c.position, resource.c.retry_at).join_from(resource, dataset)
    rows = db.execute(asked.where(resource.c.failure_kind == "busy", resource.c.retry_at > time.time()))
    return [(record.resources[position].url, until) for record, position, until in rows]


def load_files(db: Connection, hashes: Iterable[str | None]) -> dict[str, StoredFile]:
    columns = [file.c[name] for name in StoredFile.__dataclass_fields__]
    rows = db.execute(
        sa.select(file.c.content_hash, *columns).where(file.c.content_hash.in_(set(filter(None, hashes))))
    )
    stored = {content_hash: StoredFile(*values) for content_hash, *values in rows}
    return {key: replace(each, skipped=each.skipped or ()) for key, each in stored.items()}


def save_files(db: Connection, files: Mapping[str, StoredFile]) -> None:
    upsert(db, file, [{"content_hash": content_hash, **vars(stored)} for content_hash, stored in files.items()])


def keep_files(db: Connection, files: Mapping[str, StoredFile]) -> None:
    """Hold files that were loaded earlier until the commit, and put back any that have been dropped since."""
    wanted = sa.select(file.c.content_hash).where(file.c.content_hash.in_(list(files)))
    held = set(db.execute(wanted.with_for_update(read=True, key_share=True)).scalars())
    save_files(db, {content_hash: stored for content_hash, stored in files.items() if content_hash not in held})


def drop_unlisted(db: Connection, hashes: Iterable[str | None]) -> None:
    """Delete those of these files that no dataset lists any longer."""
    listed = sa.exists().where(resource.c.content_hash == file.c.content_hash)
    unlisted = sa.select(file.c.content_hash).where(file.c.content_hash.in_(set(filter(None, hashes))), ~listed)
    # A locked one is about to be listed by another worker.
    if free := db.execute(unlisted.with_for_update(skip_locked=True)).scalars().all():
        db.execute(file.delete().where(file.c.content_hash.in_(free), ~listed))
