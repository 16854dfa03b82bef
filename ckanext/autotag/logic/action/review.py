"""Actions for the review page."""

from typing import Any

from ckan.plugins import toolkit as tk
from ckan.types import Context
from sqlalchemy.engine import Connection

from ckanext.autotag.database import savepoint
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.jobs.queueing import ask_for_committee
from ckanext.autotag.logic import dictize, schema
from ckanext.autotag.logic.access import allowed, edited_publishers, readable, user_of
from ckanext.autotag.logic.restrictions import may_show, public_summaries
from tagger.store.column_questions import next_column_question
from tagger.store.links.committee import committee_is_current, next_duplicate_question
from tagger.store.links.duplicate_questions import Side, contradictions
from tagger.store.results import load_overview
from tagger.store.subject_questions import next_subject_question
from tagger.tagging.records import Summary

# How many questions in a row may turn out to be about datasets that have just left the user's care.
_MOST_STALE = 5


@tk.side_effect_free
@tk.validate_action_data(schema.question_show)
def autotag_question_show(context: Context, data_dict: dict[str, Any]) -> dict[str, Any] | None:
    """Return the question whose answer would teach the tagger most, or ``None`` if there is none.

    It is about a dataset that the caller may edit. Answer it with ``autotag_verdict_create``.

    :param kind: ``column`` (the default), ``subject`` or ``duplicate``
    :type kind: string
    :param skip: the ``id`` of each question to pass over, with commas between
    :type skip: string
    """
    tk.check_access("autotag_question_show", context, data_dict)
    ask = {"column": _column_question, "subject": _subject_question, "duplicate": _duplicate_question}[
        data_dict["kind"]
    ]
    publishers, skipped = edited_publishers(context), data_dict["skip"].split(",")
    with savepoint() as db:
        for _ in range(_MOST_STALE):
            question = ask(db, publishers, skipped)
            if question is None or _may_answer(context, question):
                return question
            skipped.append(question["id"])
    return None


@tk.side_effect_free
def autotag_contradiction_list(context: Context, data_dict: dict[str, Any]) -> list[dict[str, Any]]:
    """Return each answer about duplicates that is ``overruled``, with the ``newer`` ones that say otherwise."""
    tk.check_access("autotag_contradiction_list", context, data_dict)
    with savepoint() as db:
        chains = [(each.answer, *each.earlier) for each in contradictions(db, edited_publishers(context))]
    ids = {side.id for chain in chains for answer in chain for side in (answer.left, answer.right)}
    visible = readable(ids, user_of(context))
    shown = (
        [{"dataset": _side(answer.left), "other": _side(answer.right), "same": answer.same} for answer in chain]
        for chain in chains
        if all(answer.left.id in visible and answer.right.id in visible for answer in chain)
    )
    return [{"overruled": chain[0], "newer": chain[1:]} for chain in shown]


def _column_question(db: Connection, publishers: list[str] | None, skipped: list[str]) -> dict[str, Any] | None:
    question = next_column_question(db, publishers, skipped)
    if question is None:
        return None
    dataset, column = question.dataset, question.column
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
        "personal": load_overview(db, dataset.id).personal,
        "guesses": dictize.claims_list(column.guesses, vocabulary(db)),
    }


def _subject_question(db: Connection, publishers: list[str] | None, skipped: list[str]) -> dict[str, Any] | None:
    question = next_subject_question(db, publishers, skipped)
    if question is None:
        return None
    dataset, known = question.dataset, vocabulary(db)
    concept = known.concept(question.claim.id)
    named = {"id": dataset.id, "name": dataset.name, "title": dataset.title or dataset.name}
    return {
        "id": question.likeness,
        "dataset": {**named, "description": dataset.description, "columns": list(question.summary.column_names)},
        "subject": dictize.claims_list([question.claim], known)[0],
        "definition": tk._(concept.definition) if concept and concept.definition else "",
    }


def _duplicate_question(db: Connection, publishers: list[str] | None, skipped: list[str]) -> dict[str, Any] | None:
    if not committee_is_current(db):
        ask_for_committee()
    pair = next_duplicate_question(db, publishers, skipped)
    if pair is None:
        return None
    left, right = pair.left.listing, pair.right.listing
    same_data = bool(left.data) and left.data == right.data
    summaries = public_summaries(db, [pair.left.id, pair.right.id])
    dataset, other = (
        {**_side(side), "columns": list(summaries.get(side.id, Summary()).column_names)}
        for side in (pair.left, pair.right)
    )
    return {"id": pair.id, "dataset": dataset, "other": other, "same_data": same_data}


def _side(side: Side) -> dict[str, str]:
    shown = {name: getattr(side.listing, name) for name in ("title", "description", "publisher", "period")}
    return {"id": side.id, "name": side.name, **shown}


def _may_answer(context: Context, question: dict[str, Any]) -> bool:
    if "other" in question and not allowed("package_show", context, question["other"]["id"]):
        return False
    if "resource" in question and not may_show(question["resource"]["id"], context):
        return False
    return allowed("autotag_verdict_create", context, question["dataset"]["id"])
