"""Actions that correct results."""

from dataclasses import replace
from typing import Any

from ckan import model
from ckan.plugins import toolkit as tk
from ckan.types import Context
from sqlalchemy.engine import Connection

from ckanext.autotag.database import engine, savepoint
from ckanext.autotag.extensions import amend, vocabulary
from ckanext.autotag.hooks import harmless
from ckanext.autotag.jobs.queueing import ask_for_committee, wake_workers
from ckanext.autotag.logic import dictize, schema
from ckanext.autotag.logic.access import allowed, existing_package
from ckanext.autotag.logic.history import verdicts_list
from ckanext.autotag.logic.resources import stored_resource
from ckanext.autotag.logic.restrictions import may_show
from ckanext.autotag.search.indexing import reindex
from ckanext.autotag.settings import country
from tagger.pipeline import curation
from tagger.pipeline.describer import Describer
from tagger.review.corrections import overruling
from tagger.review.verdicts import NO_TAG, Subject, Verdict, column_keys
from tagger.store.results import load_datasets
from tagger.store.verdicts import find_verdict, verdicts_on
from tagger.tagging.records import TaggedDataset
from tagger.tagging.results import TaggedColumn, TaggedTable
from tagger.tagging.vocabulary import Vocabulary


class OverruledError(tk.NotAuthorized):
    """An editor's verdict goes against a sysadmin's."""


@tk.validate_action_data(schema.verdict_create)
def autotag_verdict_create(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Accept or reject a dataset's subject, topic or tag, a column's tag, or a link. Return the verdict.

    Accepting a tag that is missing adds it, and on a column it replaces the one that was there.
    Only ``publish`` makes a table of people public: one ``column`` of it, or without that, all of it.
    Repeating a verdict changes nothing.
    For example: ``ckanapi action autotag_verdict_create id=wards verdict=reject tag=money``

    :param id: the dataset's id or name
    :type id: string
    :param verdict: ``accept``, ``reject`` or ``publish``
    :type verdict: string
    :param tag: the id of the subject, topic or tag; accept ``none`` to say that no tag fits a column
    :type tag: string
    :param resource_id: for a column, its resource
    :type resource_id: string
    :param table: for a column, its table's place in the resource (default: ``0``)
    :type table: int
    :param column: for a column, its header or its ``key``
    :type column: string
    :param other: for a link, the other dataset's id or name
    :type other: string
    :param kind: for a link, ``related``, ``series``, ``joinable`` or ``duplicate``
    :type kind: string
    """
    package = existing_package(data_dict["id"])
    tk.check_access("autotag_verdict_create", context, data_dict)
    curator = curation.Curator(context.get("user") or "", portal_wide=allowed("sysadmin", context))
    with engine().begin() as db:
        known = vocabulary(db)
        tagged = next(iter(load_datasets(db, [package.id], for_editor=True)), None)
        if tagged is None:
            raise _invalid("id", tk._("This dataset has not been tagged yet."))
        if data_dict["verdict"] == "publish":
            subject = _publication(_table(context, tagged, package, data_dict), data_dict)
        elif "other" in data_dict:
            subject = _link(context, package, data_dict)
        elif "column" in data_dict or "resource_id" in data_dict:
            subject = _column_tag(_table(context, tagged, package, data_dict), data_dict, known)
        else:
            subject = _dataset_tag(tagged, data_dict, known)
        hidden = tagged.dataset.private or package.private or package.state != "active"
        record = replace(tagged.dataset, publisher=package.owner_org or "", private=hidden)
        verdict = curation.new_verdict(record, subject, data_dict["verdict"] != "reject", curator)
        if overruling(verdict, verdicts_on(db, [package.id]), known):
            raise OverruledError(tk._("A sysadmin has decided otherwise, and only a sysadmin can undo that."))
        verdict, changed = curation.give_once(db, Describer(known, amend, country=country()), verdict)
    _publish(verdict, changed)
    return _listed(context, verdict)


@tk.validate_action_data(schema.by_id)
def autotag_verdict_delete(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Undo a verdict, and return it. If there is none, as after an earlier undo, only its ``id`` is returned.

    :param id: the verdict's id
    :type id: string
    """
    tk.check_access("autotag_verdict_delete", context, data_dict)
    with engine().begin() as db:
        known, verdict = vocabulary(db), find_verdict(db, data_dict["id"])
        if verdict is None:
            return {"id": data_dict["id"]}
        changed = curation.undo(db, Describer(known, amend, country=country()), verdict)
    _publish(verdict, changed)
    return dictize.verdict_dict(verdict, known)


@tk.side_effect_free
@tk.validate_action_data(schema.by_id)
def autotag_verdict_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return a verdict.

    :param id: the verdict's id
    :type id: string
    """
    tk.check_access("autotag_verdict_show", context, data_dict)
    with savepoint() as db:
        verdict = find_verdict(db, data_dict["id"])
    if verdict is None:
        raise tk.ObjectNotFound(tk._("Verdict not found"))
    return _listed(context, verdict)


@tk.side_effect_free
@tk.validate_action_data(schema.by_id)
def autotag_verdict_list(context: Context, data_dict: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the verdicts given on a dataset, oldest first, with who gave each and when.

    :param id: the dataset's id or name
    :type id: string
    """
    package = existing_package(data_dict["id"])
    tk.check_access("autotag_verdict_list", context, data_dict)
    with savepoint() as db:
        return _verdicts_list(db, context, package.id, verdicts_on(db, [package.id]))


def _verdicts_list(db: Connection, context: Context, dataset_id: str, verdicts: list[Verdict]) -> list[dict[str, Any]]:
    tagged = next(iter(load_datasets(db, [dataset_id], for_editor=True)), None)
    return verdicts_list(context, verdicts, tagged, vocabulary(db))


def _listed(context: Context, verdict: Verdict) -> dict[str, Any]:
    with savepoint() as db:
        return _verdicts_list(db, context, verdict.dataset_id, [verdict])[0]


def _publish(verdict: Verdict, ids: list[str]) -> None:
    if verdict.subject.kind == "link":
        ask_for_committee()
    if ids:
        # They are in the backlog too, so a worker indexes them if this fails.
        harmless(reindex)(ids)
        wake_workers()


def _dataset_tag(tagged: TaggedDataset, data_dict: dict[str, Any], known: Vocabulary) -> Subject:
    tag = data_dict.get("tag", "")
    if not known.concept(tag) and all(claim.id != tag for claim in tagged.summary.tags):
        raise _invalid("tag", tk._("There is no such subject, topic or tag."))
    return Subject("tag", tag, tag)


def _table(context: Context, tagged: TaggedDataset, package: model.Package, data_dict: dict[str, Any]) -> TaggedTable:
    resource = next((each for each in package.resources if each.id == data_dict.get("resource_id")), None)
    stored = resource and may_show(resource.id, context) and stored_resource(tagged, resource)
    if not stored or data_dict["table"] >= len(stored.tables):
        raise _invalid("resource_id", tk._("This dataset has no such table."))
    return stored.tables[data_dict["table"]]


def _column(table: TaggedTable, wanted: str | None) -> TaggedColumn:
    found = [column for key, column in zip(column_keys(table.columns), table.columns, strict=True) if key == wanted]
    found = found or [column for column in table.columns if wanted and column.header == wanted]
    if len(found) != 1:
        raise _invalid("column", tk._("This table has no such column, or has several."))
    return found[0]


def _column_tag(table: TaggedTable, data_dict: dict[str, Any], known: Vocabulary) -> Subject:
    tag = data_dict.get("tag", "")
    if tag not in known.tags and (tag, data_dict["verdict"]) != (NO_TAG, "accept"):
        raise _invalid("tag", tk._("There is no such tag."))
    return curation.column_subject(table, _column(table, data_dict.get("column")), tag)


def _publication(table: TaggedTable, data_dict: dict[str, Any]) -> Subject:
    if not table.personal:
        raise _invalid("table", tk._("Nothing of this table is held back."))
    return curation.publication_subject(table, _column(table, data_dict["column"]) if "column" in data_dict else None)


def _link(context: Context, package: model.Package, data_dict: dict[str, Any]) -> Subject:
    other = model.Package.get(data_dict["other"])
    if other is None or other is package or not allowed("package_show", context, other.id):
        raise _invalid("other", tk._("Dataset not found"))
    if "kind" not in data_dict:
        raise _invalid("kind", tk._("Missing value"))
    return Subject("link", other.id, data_dict["kind"])


def _invalid(field: str, message: str) -> Exception:
    return tk.ValidationError({field: [message]})
