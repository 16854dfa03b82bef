"""Sending changed results to Solr."""

from collections.abc import Collection

import sqlalchemy as sa
from ckan import model
from ckan.lib import search
from ckan.plugins import toolkit as tk

from ckanext.autotag.database import engine
from ckanext.autotag.search.fields import loaded_summaries
from tagger.catalogue.store.results import load_summaries


def reindex(ids: Collection[str]) -> None:
    """Index datasets with their committed results. Call it outside any transaction that has written to the store."""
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
        token = loaded_summaries.set(load_summaries(db, held))
        try:
            model.Session.expire_all()
            search.rebuild(package_ids=held)
        finally:
            loaded_summaries.reset(token)
    return held
