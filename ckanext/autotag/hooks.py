"""Queueing datasets as they change.

A dataset joins the backlog in the transaction that saves it, so a crash cannot come between the two,
and the workers are woken after the commit. Nothing here may fail a save.
"""

import logging
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import sqlalchemy as sa
from ckan import model
from ckan.lib import search
from ckan.plugins import toolkit as tk
from sqlalchemy.engine import Connection
from sqlalchemy.orm import Session, SessionTransaction

from ckanext.autotag.database import engine, savepoint
from ckanext.autotag.jobs.queueing import wake_workers
from ckanext.autotag.local_files import is_only_a_table
from ckanext.autotag.settings import skipped_types
from tagger.store import backlog, schema
from tagger.store.backlog import Priority
from tagger.store.removal import purge
from tagger.store.saving import hide

log = logging.getLogger(__name__)

_CHANGED, _QUEUED = "autotag_changed", "autotag_queued"


def harmless(hook: Callable[..., object]) -> Callable[..., None]:
    @wraps(hook)
    def guarded(*arguments: Any, **named: Any) -> None:
        try:
            hook(*arguments, **named)
        except Exception:
            log.exception(
                "Went on without %s. If a change was missed, `ckan autotag retag --all` catches up", hook.__name__
            )

    return guarded


@harmless
def dataset_saved(context: dict[str, Any], reference: str) -> None:
    package = model.Package.get(reference)
    if package and package.type not in skipped_types():
        model.Session.info.setdefault(_CHANGED, {})[package.id] = _priority(context)


@harmless
def dataset_deleted(context: dict[str, Any], reference: str) -> None:
    # CKAN 2.12 takes it out of the index before it locks the row, which would let a worker put it back.
    package = model.package_table
    with savepoint() as db:
        db.execute(sa.select(package.c.id).where(package.c.id == model.Package.get(reference).id).with_for_update())
    dataset_saved(context, reference)


def listen() -> None:
    for target, name, listener in _LISTENERS:
        if not sa.event.contains(target, name, listener):
            sa.event.listen(target, name, listener)


def stop_listening() -> None:
    for target, name, listener in _LISTENERS:
        if sa.event.contains(target, name, listener):
            sa.event.remove(target, name, listener)


def subscriptions() -> dict[Any, list[dict[str, Any]]]:
    """The actions that change datasets without calling a dataset hook."""
    receivers = {
        **{f"datastore_{verb}": _rows_changed for verb in ("create", "upsert", "delete", "records_delete")},
        **{f"bulk_update_{change}": _changed_in_bulk for change in ("private", "public", "delete")},
        "package_owner_org_update": _moved,
        "harvest_source_clear": _source_cleared,
    }
    return {tk.signals.action_succeeded: [{"sender": name, "receiver": each} for name, each in receivers.items()]}


def purge_orphans(db: Connection) -> None:
    """Drop what is stored of datasets that were removed behind our back."""
    stored = sa.union(sa.select(schema.dataset.c.id), sa.select(schema.verdict.c.dataset_id)).subquery()
    orphans = sa.select(stored.c.id).where(~sa.exists().where(model.package_table.c.id == stored.c.id))
    purge(db, db.execute(orphans).scalars().all())


def _priority(context: dict[str, Any]) -> Priority:
    harvesters = {"harvest", tk.config["ckan.site_id"], tk.config.get("ckanext.harvest.user_name") or "harvest"}
    return Priority.HARVEST if context.get("user") in harvesters else Priority.EDIT


def _queue(db: Connection, ids: Iterable[str], priority: Priority) -> None:
    ids = list(ids)
    backlog.enqueue(db, ids, priority)
    package = model.package_table.c
    hidden = sa.select(package.id).where(package.id.in_(ids), sa.or_(package.private, package.state != "active"))
    if hidden_ids := db.execute(hidden).scalars().all():
        hide(db, hidden_ids)


def _queue_now(context: dict[str, Any], ids: Iterable[str]) -> None:
    with engine().begin() as db:
        _queue(db, ids, _priority(context))
    wake_workers()


def _before_commit(session: Session) -> None:
    if session.info.get(_CHANGED) and not session.in_nested_transaction():
        session.flush()
        _queue_changed(session)


@harmless
def _queue_changed(session: Session) -> None:
    changed = session.info.pop(_CHANGED)
    with savepoint() as db:
        _queue(db, changed, min(changed.values()))
    session.info[_QUEUED] = True


def _after_commit(session: Session) -> None:
    if session.info.pop(_QUEUED, False):
        wake_workers()


def _after_transaction(session: Session, transaction: SessionTransaction) -> None:
    if transaction.parent is None:
        session.info.pop(_CHANGED, None)


@harmless
def _purged(_mapper: Any, db: Connection, package: model.Package) -> None:
    with db.begin_nested():
        purge(db, [package.id])
    # CKAN did this before it locked the row, so a worker may have indexed the dataset since.
    search.clear(package.id)


@harmless
def _rows_changed(_action: str, result: dict[str, Any], **_: Any) -> None:
    resource = model.Resource.get(result["resource_id"])
    if resource and is_only_a_table(resource):
        with engine().begin() as db:
            backlog.note_new_rows(db, resource.package_id)
        wake_workers()


@harmless
def _changed_in_bulk(_action: str, context: dict[str, Any], data_dict: dict[str, Any], **_: Any) -> None:
    _queue_now(context, data_dict.get("datasets", []))


@harmless
def _moved(_action: str, context: dict[str, Any], data_dict: dict[str, Any], **_: Any) -> None:
    # Every save calls this action too, uncommitted, and is queued by its own hook.
    if not context.get("defer_commit"):
        _queue_now(context, [model.Package.get(data_dict["id"]).id])


@harmless
def _source_cleared(_action: str, **_: Any) -> None:
    with engine().begin() as db:
        purge_orphans(db)


_LISTENERS = (
    (model.Session, "before_commit", _before_commit),
    (model.Session, "after_commit", _after_commit),
    (model.Session, "after_transaction_end", _after_transaction),
    (model.Package, "after_delete", _purged),
)
