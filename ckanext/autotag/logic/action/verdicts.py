"""Actions that correct results."""

from dataclasses import replace
from typing import Any

from ckan import model
from ckan.logic import validate
from ckan.plugins import toolkit as tk
from ckan.types import Context

from ckanext.autotag.database import engine, savepoint
from ckanext.autotag.extensions import amend, vocabulary
from ckanext.autotag.hooks import harmless
from ckanext.autotag.jobs.queueing import wake_workers
from ckanext.autotag.logic import dictize, schema
from ckanext.autotag.logic.access import allowed, existing_package
from ckanext.autotag.logic.resources import stored_resource
from ckanext.autotag.search.indexing import reindex
from tagger.pipeline import curation
from tagger.pipeline.describer import Describer
from tagger.review.verdicts import NO_TAG, Subject, column_keys
from tagger.store.results import load_datasets
from tagger.store.verdicts import find_verdict, verdicts_on
from tagger.tagging.records import TaggedDataset
from tagger.tagging.vocabulary import Vocabulary


@validate(schema.verdict_create)
def autotag_verdict_create(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Accept or reject a dataset's tag or topic, a column's tag, or a link. Return the verdict.

    Accepting a tag that is missing adds it, and on a column it replaces the one that was there.
    For example: ``ckanapi action autotag_verdict_create id=wards verdict=reject tag=money``

    :param id: the dataset's id or name
    :type id: string
    :param verdict: ``accept`` or ``reject``
    :type verdict: string
    :param tag: the id of the tag or topic; accept ``none`` to say that no tag fits a column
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
        if "other" in data_dict:
            subject = _link(context, package, data_dict)
        elif "column" in data_dict or "resource_id" in data_dict:
            subject = _column(tagged, package, data_dict, known)
        else:
            subject = _dataset_tag(tagged, data_dict, known)
        hidden = tagged.dataset.private or package.private or package.state != "active"
        record = replace(tagged.dataset, publisher=package.owner_org or "", private=hidden)
        verdict = curation.new_verdict(record, subject, data_dict["verdict"] == "accept", curator)
        changed = curation.give(db, Describer(known, amend), [verdict])
    _publish(changed)
    return dictize.verdict_dict(verdict, known)


@validate(schema.by_id)
def autotag_verdict_delete(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Undo a verdict, and return it.

    :param id: the verdict's id
    :type id: string
    """
    tk.check_access("autotag_verdict_delete", context, data_dict)
    with engine().begin() as db:
        known, verdict = vocabulary(db), find_verdict(db, data_dict["id"])
        if verdict is None:
            raise tk.ObjectNotFound(tk._("Verdict not found"))
        changed = curation.undo(db, Describer(known, amend), verdict)
    _publish(changed)
    return dictize.verdict_dict(verdict, known)


@tk.side_effect_free
@validate(schema.by_id)
def autotag_verdict_list(context: Context, data_dict: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the verdicts given on a dataset, oldest first, with who gave each and when.

    :param id: the dataset's id or name
    :type id: string
    """
    package = existing_package(data_dict["id"])
    tk.check_access("autotag_verdict_list", context, data_dict)
    with savepoint() as db:
        known = vocabulary(db)
        return [dictize.verdict_dict(verdict, known) for verdict in verdicts_on(db, [package.id])]


def _publish(ids: list[str]) -> None:
    if ids:
        # They are in the backlog too, so a worker indexes them if this fails.
        harmless(reindex)(ids)
        wake_workers()


def _dataset_tag(tagged: TaggedDataset, data_dict: dict[str, Any], known: Vocabulary) -> Subject:
    tag = data_dict.get("tag", "")
    if not known.concept(tag) and all(claim.id != tag for claim in tagged.summary.tags):
        raise _invalid("tag", tk._("There is no such tag or topic."))
    return Subject("tag", tag, tag)


def _column(tagged: TaggedDataset, package: model.Package, data_dict: dict[str, Any], known: Vocabulary) -> Subject:
    tag, wanted = data_dict.get("tag", ""), data_dict.get("column")
    if tag not in known.tags and (tag, data_dict["verdict"]) != (NO_TAG, "accept"):
        raise _invalid("tag", tk._("There is no such tag."))
    resource = next((each for each in package.resources if each.id == data_dict.get("resource_id")), None)
    stored = resource and stored_resource(tagged, resource)
    if not stored or data_dict["table"] >= len(stored.tables):
        raise _invalid("resource_id", tk._("This dataset has no such table."))
    table = stored.tables[data_dict["table"]]
    keys = column_keys(table.columns)
    found = [column for key, column in zip(keys, table.columns, strict=True) if key == wanted]
    found = found or [column for column in table.columns if wanted and column.header == wanted]
    if len(found) != 1:
        raise _invalid("column", tk._("This table has no such column, or has several."))
    return curation.column_subject(table, found[0], tag)


def _link(context: Context, package: model.Package, data_dict: dict[str, Any]) -> Subject:
    other = model.Package.get(data_dict["other"])
    if other is None or other is package or not allowed("package_show", context, other.id):
        raise _invalid("other", tk._("Dataset not found"))
    if "kind" not in data_dict:
        raise _invalid("kind", tk._("Missing value"))
    return Subject("link", other.id, data_dict["kind"])


def _invalid(field: str, message: str) -> Exception:
    return tk.ValidationError({field: [message]})
