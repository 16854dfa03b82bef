"""Actions that show results."""

from typing import Any

from ckan import model
from ckan.plugins import toolkit as tk
from ckan.types import Context

from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.jobs.queueing import queue
from ckanext.autotag.logic import dictize, schema
from ckanext.autotag.logic.access import allowed, existing_package
from ckanext.autotag.logic.history import add_verdicts
from ckanext.autotag.logic.resources import is_replaced, stored_resource
from ckanext.autotag.logic.restrictions import may_show, newly_restricted
from ckanext.autotag.wording import timestamp
from tagger.store.backlog import Priority
from tagger.store.results import load_datasets, load_overview
from tagger.tagging.disclosure import readers_resource
from tagger.tagging.records import Summary


@tk.side_effect_free
@tk.validate_action_data(schema.by_id)
def autotag_dataset_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return a dataset's subjects, tags, topics and coverage, and the columns of the resources that one may show.

    Editors also get ``personal`` on each table, the columns that are held back, and ``verdicts``.
    For example: ``ckanapi action autotag_dataset_show id=spending-2026-01``

    :param id: the dataset's id or name
    :type id: string
    """
    package = existing_package(data_dict["id"])
    tk.check_access("autotag_dataset_show", context, data_dict)
    return _dataset_dict(context, package, [each for each in package.resources if each.state == "active"])


@tk.side_effect_free
@tk.validate_action_data(schema.by_id)
def autotag_resource_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return a resource's tables with each column's type, tags and reasons, or why it could not be read.

    :param id: the resource's id
    :type id: string
    """
    resource = model.Resource.get(data_dict["id"])
    if resource is None or resource.state != "active":
        raise tk.ObjectNotFound(tk._("Resource not found"))
    tk.check_access("autotag_resource_show", context, data_dict)
    return _dataset_dict(context, existing_package(resource.package_id), [resource])["resources"][0]


@tk.side_effect_free
def autotag_tag_list(context: Context, data_dict: dict[str, Any]) -> list[dict[str, Any]]:
    """Return every topic and tag of the vocabulary, with its label and definition."""
    tk.check_access("autotag_tag_list", context, data_dict)
    with savepoint() as db:
        return dictize.concepts_list(vocabulary(db))


@tk.validate_action_data(schema.dataset_retag)
def autotag_dataset_retag(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Queue a dataset to be tagged again, ahead of any bulk run.

    :param id: the dataset's id or name
    :type id: string
    :param force: download and read its files even if they have not changed (default: ``False``)
    :type force: bool
    """
    package = existing_package(data_dict["id"])
    tk.check_access("autotag_dataset_retag", context, data_dict)
    queue([package.id], Priority.EDIT, force=data_dict["force"])
    return {"id": package.id}


def _dataset_dict(context: Context, package: model.Package, resources: list[model.Resource]) -> dict[str, Any]:
    editor = allowed("autotag_verdict_list", context, package.id)
    with savepoint() as db:
        # All of it, since this user may be shown a resource that the public may not.
        tagged = next(iter(load_datasets(db, [package.id], for_editor=True)), None)
        overview, known = load_overview(db, package.id), vocabulary(db)
        summary = None if newly_restricted(db, [package.id]) else overview.summary
        described = []
        for resource in (each for each in resources if may_show(each.id, context)):
            stored = stored_resource(tagged, resource)
            if stored and overview.queued and is_replaced(stored, resource):
                stored = None
            seen = readers_resource(stored) if stored and not editor else stored
            described.append(found := dictize.resource_dict(resource.id, seen, known, for_editor=editor))
            if editor and tagged and stored:
                add_verdicts(db, context, found, tagged, stored, known)
    return {
        "id": package.id,
        "tagged": tagged and timestamp(tagged.tagged_at),
        "model": tagged and tagged.model,
        **dictize.summary_dict(summary or Summary(), known),
        "resources": described,
    }
