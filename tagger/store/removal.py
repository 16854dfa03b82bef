"""Removing what is stored of datasets."""

from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.store.backlog import Priority, enqueue
from tagger.store.links.updating import remove_links
from tagger.store.saving import delete_datasets
from tagger.store.schema import backlog, metadata, model, model_version, verdict
from tagger.store.verdicts import series_of, verdicts_on


def forget(db: Connection, ids: Collection[str]) -> None:
    """Drop the results, cached files and links of datasets that are no longer listed. Their verdicts stay."""
    if ids:
        remove_links(db, ids)
        delete_datasets(db, ids)


def purge(db: Connection, ids: Collection[str]) -> None:
    """Drop every trace of these datasets."""
    served = {other for each in verdicts_on(db, ids) for other in series_of(db, each)}
    enqueue(db, served, Priority.EDIT, check_files=False)
    # Before the rest, so that a worker which holds one of them either has saved already or never will.
    db.execute(backlog.delete().where(backlog.c.dataset_id.in_(ids)))
    forget(db, ids)
    linked = sa.and_(verdict.c.kind == "link", verdict.c.key.in_(ids))
    db.execute(verdict.delete().where(sa.or_(verdict.c.dataset_id.in_(ids), linked)))


def clear(db: Connection, *, verdicts: bool = False) -> None:
    """Drop every result. What people made (verdicts, and the portal's models and rules) goes only with `verdicts`."""
    kept = set() if verdicts else {verdict, model_version, model}
    for table in (backlog, *reversed(metadata.sorted_tables)):
        if table not in kept:
            db.execute(table.delete())
