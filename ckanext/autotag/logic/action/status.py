"""Actions that say how tagging is going, and try again what failed."""

from dataclasses import asdict
from typing import Any

from ckan.plugins import toolkit as tk
from ckan.types import Context

from ckanext.autotag import wording
from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.jobs.queueing import queue
from ckanext.autotag.logic import dictize, schema
from ckanext.autotag.logic.access import edited_datasets
from ckanext.autotag.logic.restrictions import may_show
from tagger.review.corrections import unpublished_acceptances
from tagger.store import failures
from tagger.store.backlog import Priority
from tagger.store.results import datasets_about_people, load_datasets
from tagger.store.status import load_status
from tagger.store.verdicts import verdicts_on
from tagger.tagging.disclosure import is_open


@tk.side_effect_free
def autotag_status_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return the backlog, how much is tagged, the commonest tags, failures by reason, and the model in use."""
    tk.check_access("autotag_status_show", context, data_dict)
    with savepoint() as db:
        status, known = asdict(load_status(db)), vocabulary(db)
    return status | {"tags": [each | {"label": wording.label(each["name"], known)} for each in status["tags"]]}


@tk.side_effect_free
@tk.validate_action_data(schema.failure_list)
def autotag_failure_list(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return the files that could not be read and the datasets that are held up, among those that the caller may edit.

    Each has its dataset, resource, cause, attempts and next try. ``kinds`` counts them all by kind of cause.

    :param kind: only failures of this kind, such as ``not-found``
    :type kind: string
    :param limit: how many to return (default: ``50``)
    :type limit: int
    :param offset: how many to pass over (default: ``0``)
    :type offset: int
    """
    tk.check_access("autotag_failure_list", context, data_dict)
    edited, kind = edited_datasets(context), data_dict.get("kind")
    with savepoint() as db:
        kinds = failures.count_failures(db, edited)
        found = failures.list_failures(db, edited, kind, data_dict["limit"], data_dict["offset"])
    return {
        "count": kinds.get(kind, 0) if kind else sum(kinds.values()),
        "kinds": [{"kind": each, "label": wording.cause(each), "count": count} for each, count in kinds.items()],
        "results": [
            dictize.failure_dict(each) for each in found if not each.resource or may_show(each.resource.id, context)
        ],
    }


@tk.validate_action_data(schema.failure_list)
def autotag_failure_retry(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Queue every dataset that ``autotag_failure_list`` names, and return their ``count``.

    :param kind: only those with a failure of this kind
    :type kind: string
    """
    tk.check_access("autotag_failure_retry", context, data_dict)
    with savepoint() as db:
        ids = failures.failed_datasets(db, edited_datasets(context), data_dict.get("kind"))
    queue(ids, Priority.HARVEST, force=True)
    return {"count": len(ids)}


@tk.side_effect_free
@tk.validate_action_data(schema.page)
def autotag_personal_list(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return the datasets with a table of people that the caller may edit, those with accepted tags first.

    Each has its flagged ``resources``, and the tags that were ``accepted`` but are not published.

    :param limit: how many to return (default: ``50``)
    :type limit: int
    :param offset: how many to pass over (default: ``0``)
    :type offset: int
    """
    tk.check_access("autotag_personal_list", context, data_dict)
    with savepoint() as db:
        flagged = datasets_about_people(db, edited_datasets(context))
        ids = flagged[data_dict["offset"] :][: data_dict["limit"]]
        loaded, verdicts, known = load_datasets(db, ids, for_editor=True), verdicts_on(db, ids), vocabulary(db)
    results = []
    for tagged in sorted(loaded, key=lambda each: ids.index(each.dataset.id)):
        record = tagged.dataset
        shown = [each for each in tagged.resources if may_show(each.resource.id, context)]
        accepted = unpublished_acceptances([each for each in verdicts if each.dataset_id == record.id], shown, known)
        resources = [
            {"id": each.resource.id, "name": each.resource.name, "published": all(map(is_open, each.tables))}
            for each in shown
            if any(table.personal for table in each.tables)
        ]
        dataset = {"id": record.id, "name": record.name, "title": record.title or record.name}
        results.append(
            {**dataset, "resources": resources, "accepted": [dictize.verdict_dict(v, known) for v in accepted]}
        )
    return {"count": len(flagged), "results": results}
