"""Sending changed results to Solr, as `ckan search-index rebuild` does, so that every plugin has its say."""

import json
import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa
from ckan import model
from ckan.lib import search
from ckan.plugins import toolkit as tk
from pysolr import SolrError
from sqlalchemy.engine import Connection

from ckanext.autotag.database import engine
from ckanext.autotag.logic.restrictions import public_summaries
from ckanext.autotag.search.fields import index_fields, loaded_summaries
from tagger.errors import AutotagError
from tagger.tagging.records import Summary

log = logging.getLogger(__name__)

_BATCH = 200
# A save of any of them waits until all are indexed.
_LOCKED_AT_ONCE = 50


def reindex(ids: Collection[str]) -> None:
    """Index datasets with their committed results. Call it after committing: it ends the session's transaction."""
    if not ids:
        return
    ids, busy = list(ids), set(ids)
    for start in range(0, len(ids), _LOCKED_AT_ONCE):
        busy -= _index_unless_edited(ids[start : start + _LOCKED_AT_ONCE], wait=False)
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
        token = loaded_summaries.set(public_summaries(db, held))
        try:
            # Joining or leaving a group does not wait for the lock, so we may have overwritten what that indexed.
            behind, after = held, _memberships(db, held)
            while behind:
                _rebuild(behind)
                before, after = after, _memberships(db, held)
                behind = {dataset_id for dataset_id, _ in before ^ after}
        finally:
            loaded_summaries.reset(token)
            # Only reads were made, and a connection that the database has dropped must not be used again.
            model.Session.rollback()
    return held


def _memberships(db: Connection, ids: Collection[str]) -> set[tuple[str, str]]:
    member = model.member_table.c
    query = sa.select(member.table_id, member.group_id).where(member.table_id.in_(ids), member.state == "active")
    return {(row.table_id, row.group_id) for row in db.execute(query)}


def _rebuild(ids: Collection[str]) -> None:
    """Raises if Solr or the database is down. A dataset that cannot be indexed is logged, and holds up no other."""
    model.Session.expire_all()
    # While this list lasts, the session has each dataset without a query of its own.
    packages = model.Session.query(model.Package).filter(model.Package.id.in_(ids)).all()
    try:
        search.rebuild(package_ids=[package.id for package in packages])
    except sa.exc.OperationalError:
        raise
    except Exception as error:
        # Solr answers 400 where the document is at fault.
        if isinstance(error, SolrError | search.SearchIndexError) and "(HTTP 400)" not in str(error):
            raise
        model.Session.rollback()
        if len(ids) == 1:
            log.exception("Dataset %s cannot be indexed, so search lacks its auto-tags", *ids)
            return
        for each in ids:
            _rebuild([each])


def reindex_in_batches(ids: Sequence[str], report: Callable[[int], None] = lambda done: None) -> None:
    with _needing_solr():
        for start in range(0, len(ids), _BATCH):
            reindex(ids[start : start + _BATCH])
            report(min(start + _BATCH, len(ids)))


def tagged_in_index() -> list[str]:
    """Asked of Solr itself, since another plugin may hide datasets from `package_search`."""
    query = " OR ".join(f"{field}:[* TO *]" for field in index_fields(Summary()))
    site = "site_id:" + json.dumps(tk.config["ckan.site_id"], ensure_ascii=False)
    with _needing_solr():
        found = search.make_connection().search(query, fq=site, fl="id", rows=9999, sort="index_id asc", cursorMark="*")
        return [document["id"] for document in found]


@contextmanager
def _needing_solr() -> Iterator[None]:
    try:
        yield
    except (SolrError, search.SearchIndexError) as error:
        raise AutotagError("Search was not updated. Run this again when Solr answers.") from error
