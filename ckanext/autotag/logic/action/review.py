"""Actions for the review page and the administrator's page."""

from dataclasses import asdict
from typing import Any

from ckan.logic import validate
from ckan.plugins import toolkit as tk
from ckan.types import Context
from sqlalchemy.engine import Connection

from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic import dictize, schema
from ckanext.autotag.logic.access import allowed
from tagger.catalogue.questions import next_column_question
from tagger.catalogue.store.status import load_status
from tagger.review.verdicts import NO_TAG

# How many questions in a row may turn out to be about datasets that have just left the user's care.
_MOST_STALE = 5


@tk.side_effect_free
@validate(schema.question_show)
def autotag_question_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any] | None:
    """Return the question whose answer would teach the tagger most, or ``None`` if there is none.

    It is about a dataset that the caller may edit. Answer it with ``autotag_verdict_create``.

    :param kind: ``column`` (the default) or ``duplicate``
    :type kind: string
    :param skip: the ``id`` of each question to pass over, with commas between
    :type skip: string
    """
    tk.check_access("autotag_question_show", context, data_dict)
    publishers = None
    if not allowed("sysadmin", context):
        editable = tk.get_action("organization_list_for_user")(context, {"permission": "update_dataset"})
        publishers = [organization["id"] for organization in editable]
    skipped = data_dict["skip"].split(",")
    with savepoint() as db:
        for _ in range(_MOST_STALE):
            question = _column_question(db, publishers, skipped)
            if question is None or allowed("autotag_verdict_create", context, question["dataset"]["id"]):
                return question
            skipped.append(question["id"])
    return None


@tk.side_effect_free
def autotag_status_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any]:
    """Return the backlog, how much is tagged, the commonest tags, failures by reason, and the model in use."""
    tk.check_access("autotag_status_show", context, data_dict)
    with savepoint() as db:
        return asdict(load_status(db))


def _column_question(db: Connection, publishers: list[str] | None, skipped: list[str]) -> dict[str, Any] | None:
    question = next_column_question(db, publishers, skipped)
    if question is None:
        return None
    dataset, column = question.dataset, question.column
    guesses = [claim for claim in column.guesses if claim.id != NO_TAG]
    return {
        "id": question.likeness,
        "dataset": {"id": dataset.id, "name": dataset.name, "title": dataset.title or dataset.name},
        "resource": {"id": question.resource.id, "name": question.resource.name},
        "table": question.table_number,
        "table_name": question.table_name,
        "column": question.column_key,
        "index": column.index,
        "header": column.header,
        "primitive": column.primitive,
        "examples": list(question.examples),
        "neighbours": list(question.neighbours),
        "guesses": dictize.claims_list(guesses, vocabulary(db)),
    }
