"""Sending changed results to Solr."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa
from ckan import model
from ckan.lib import search
from ckan.lib.search.common import make_connection
from ckan.plugins import toolkit as tk
from pysolr import SolrError

from ckanext.autotag.database import engine
from ckanext.autotag.logic.restrictions import public_summaries
from ckanext.autotag.search.documents import send_documents, this_site
from ckanext.autotag.search.fields import index_fields, loaded_summaries
from tagger.errors import AutotagError
from tagger.tagging.records import Summary

_BATCH = 100


def reindex(ids: Collection[str]) -> None:
    """Index datasets with their committed results. Call it after committing: it ends the session's transaction."""
    if not ids:
        return
    busy = set(ids) - _index_unless_edited(ids, wait=False)
    # Waiting for one row while holding others could deadlock with a save.
    for each in busy:
        _index_unless_edited([each], wait=True)
    if tk.config["ckan.search.solr_commit"]:
        search.commit()


def _index_unless_edited(ids: Collection[str], *, wait: bool) -> set[str]:
    """Saves wait for the lock taken here. Without it we might index as public a dataset just made private."""
    package = model.package_table
    with engine().begin() as db:
        wanted = sa.select(package.c.id).where(package.c.id.in_(ids), package.c.state != "deleted")
        held = set(db.execute(wanted.with_for_update(read=True, skip_locked=not wait)).scalars())
        model.Session.expire_all()
        token = loaded_summaries.set(public_summaries(db, held))
        try:
            send_documents(model.Session.query(model.Package).filter(model.Package.id.in_(held)).all())
        finally:
            loaded_summaries.reset(token)
            # Only reads were made, and a connection that the database has dropped must not be used again.
            model.Session.rollback()
    return held


def reindex_in_batches(ids: Sequence[str], report: Callable[[int], None] = lambda done: None) -> None:
    with _needing_solr():
        for start in range(0, len(ids), _BATCH):
            reindex(ids[start : start + _BATCH])
            report(min(start + _BATCH, len(ids)))


def tagged_in_index() -> list[str]:
    query = " OR ".join(f"{field}:[* TO *]" for field in index_fields(Summary()))
    with _needing_solr():
        found = make_connection().search(query, fq=this_site(), fl="id", rows=9999, sort="index_id asc", cursorMark="*")
        return [document["id"] for document in found]


@contextmanager
def _needing_solr() -> Iterator[None]:
    try:
        yield
    except (SolrError, search.SearchIndexError) as error:
        raise AutotagError("Search was not updated. Run this again when Solr answers.") from error
