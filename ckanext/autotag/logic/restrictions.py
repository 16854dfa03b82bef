"""Resources that another plugin shows only to some users, by guarding `resource_show`.

A worker notes which resources an anonymous visitor may not show, and `tagger.tagging.disclosure` leaves those out.
Until a worker has seen a new restriction, the dataset has no public result at all.
"""

import logging
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from ckan import plugins
from ckan.plugins import toolkit as tk
from ckan.types import Context
from sqlalchemy.engine import Connection

from tagger.store import schema
from tagger.store.results import load_datasets, load_summaries
from tagger.tagging.records import Summary, TaggedDataset

log = logging.getLogger(__name__)

_SHOW = "resource_show"


def may_show(resource_id: str, context: Context | None = None) -> bool:
    """For a user who may read the resource's dataset, or else for an anonymous visitor."""
    guard = _guard()
    if guard is None:
        return True
    context = context or Context()
    asker = Context(user=context.get("user") or "", ignore_auth=context.get("ignore_auth", False))
    try:
        if guard == "action":
            tk.get_action(_SHOW)(asker, {"id": resource_id})
        else:
            tk.check_access(_SHOW, asker, {"id": resource_id})
    except (tk.NotAuthorized, tk.ObjectNotFound):
        return False
    except Exception:
        log.exception("Resource %s is taken as restricted, since resource_show failed", resource_id)
        return False
    return True


def newly_restricted(db: Connection, ids: Collection[str], *, only_queued: bool = False) -> set[str]:
    """The datasets whose stored result describes a resource that is no longer open to all."""
    if not ids or _guard() is None:
        return set()
    query = sa.select(schema.dataset.c.record).where(schema.dataset.c.id.in_(ids))
    if only_queued:
        query = query.where(sa.exists().where(schema.backlog.c.dataset_id == schema.dataset.c.id))
    records = db.execute(query).scalars().all()
    return {each.id for each in records if not all(r.restricted or may_show(r.id) for r in each.resources)}


def public_summaries(db: Connection, ids: Collection[str]) -> dict[str, Summary]:
    return load_summaries(db, set(ids) - newly_restricted(db, ids))


def public_results(db: Connection, ids: Collection[str]) -> list[TaggedDataset]:
    return load_datasets(db, set(ids) - newly_restricted(db, ids))


def _guard() -> str | None:
    """Most portals have none, and asking about each resource would slow their pages and workers."""
    kinds = (plugins.IActions, plugins.IAuthFunctions)
    return _guard_among(*(tuple(plugins.PluginImplementations(kind)) for kind in kinds))


@lru_cache(maxsize=1)
def _guard_among(with_actions: tuple[Any, ...], with_auth: tuple[Any, ...]) -> str | None:
    if any(_SHOW in plugin.get_actions() for plugin in with_actions):
        return "action"
    return "auth" if any(_SHOW in plugin.get_auth_functions() for plugin in with_auth) else None
