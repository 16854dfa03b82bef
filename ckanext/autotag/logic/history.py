"""Verdicts as editors are shown them: with the other dataset of a link, and the source of an inherited one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ckan.types import Context
from sqlalchemy.engine import Connection

from ckanext.autotag.logic import dictize
from ckanext.autotag.logic.access import allowed, readable, user_of
from ckanext.autotag.logic.restrictions import public_summaries
from tagger.review.corrections import column_corrections, unpublished_acceptances
from tagger.review.reach import publications, verdicts_by_column
from tagger.review.verdicts import WHOLE_TABLE, Verdict, by_precedence, column_keys
from tagger.store.verdicts import series_verdicts, verdicts_on
from tagger.tagging.records import TaggedDataset, TaggedResource
from tagger.tagging.results import TaggedColumn
from tagger.tagging.vocabulary import Vocabulary


def verdicts_list(
    context: Context, verdicts: Sequence[Verdict], tagged: TaggedDataset | None, vocabulary: Vocabulary
) -> list[dict[str, Any]]:
    """`tagged` is the editor's view of their dataset."""
    others = readable({each.subject.key for each in verdicts if each.subject.kind == "link"}, user_of(context))
    held_back = unpublished_acceptances(verdicts, tagged.resources, vocabulary) if tagged else []
    listed = []
    for verdict in verdicts:
        found = {**dictize.verdict_dict(verdict, vocabulary), "held_back": verdict in held_back}
        if verdict.subject.kind == "link" and (other := others.get(verdict.subject.key)):
            found |= {"other_name": other.name, "other_title": other.title or other.name}
        listed.append(found)
    return listed


def add_verdicts(
    db: Connection,
    context: Context,
    shown: dict[str, Any],
    tagged: TaggedDataset,
    resource: TaggedResource,
    known: Vocabulary,
) -> None:
    """Give each table and column of a resource's dictionary the verdicts that bear on it, the prevailing one last."""
    own = by_precedence(verdicts_on(db, [tagged.dataset.id]))
    others = defaultdict(list)
    for verdict in series_verdicts(db, [tagged.dataset.publisher]):
        if verdict.dataset_id != tagged.dataset.id:
            others[verdict.subject.key].append(verdict)
    tables = [table for each in tagged.resources for table in each.tables]
    layouts = [column_keys(table.columns) for table in tables]
    reaching = verdicts_by_column(layouts, column_corrections(own), others, tagged.dataset.title)
    listed = {each["id"]: each for each in verdicts_list(context, own, tagged, known)}
    for table, described in zip(resource.tables, shown["tables"], strict=True):
        number = tables.index(table)
        published = publications(layouts[number], own) if table.personal else []
        described["verdicts"] = [listed[each.id] for each in published if each.subject.key == WHOLE_TABLE]
        for column, found in zip(table.columns, described["columns"], strict=True):
            said = [each for each in reaching.get((number, found["key"]), ()) if _bears_on(each, column, known)]
            said += [each for each in published if each.subject.key == found["key"]]
            found["verdicts"] = [listed.get(each.id) or _inherited(db, context, each, known) for each in said]


def _bears_on(verdict: Verdict, column: TaggedColumn, vocabulary: Vocabulary) -> bool:
    if verdict.subject.kind == "column":
        return True
    guessed = (tag for guess in column.guesses[:1] for tag in (guess.id, *vocabulary.broader(guess.id)))
    return not column.tags and verdict.subject.value in guessed


def _inherited(db: Connection, context: Context, verdict: Verdict, vocabulary: Vocabulary) -> dict[str, Any]:
    """Its dataset is named only to those who may know that it has this column."""
    source = readable([verdict.dataset_id], user_of(context)).get(verdict.dataset_id)
    if source and not allowed("autotag_verdict_list", context, source.id):
        summary = public_summaries(db, [source.id]).get(source.id)
        source = source if summary and verdict.subject.header in summary.column_names else None
    named = source and {"name": source.name, "title": source.title or source.name}
    found = {**dictize.verdict_dict(verdict, vocabulary), "inherited": True, "source": named}
    return found | {"dataset_id": source and source.id}
