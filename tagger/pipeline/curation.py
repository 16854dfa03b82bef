"""Giving and undoing verdicts, so that each takes effect in the transaction that records it."""

import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy.engine import Connection

from tagger.pipeline.describer import Describer
from tagger.review.verdicts import WHOLE_TABLE, Subject, Verdict, column_keys
from tagger.store import backlog, schema
from tagger.store.links.updating import remove_links
from tagger.store.schema import question
from tagger.store.verdicts import delete_verdict, save_verdicts, series_of, verdicts_on
from tagger.tagging.records import Dataset
from tagger.tagging.results import TaggedColumn, TaggedTable

# More of a series than this would keep the curator waiting, so workers do the rest.
_SERIES_AT_ONCE = 12


@dataclass(frozen=True)
class Curator:
    name: str
    portal_wide: bool = False


def column_subject(table: TaggedTable, column: TaggedColumn, tag: str) -> Subject:
    keys = column_keys(table.columns)
    was = next((claim.id for claim in column.tags[:1] if claim.origin != "curator"), "")
    return Subject("column", keys[table.columns.index(column)], tag, column.header, keys, was)


def publication_subject(table: TaggedTable, column: TaggedColumn | None = None) -> Subject:
    """Of one column of a table of people, or else of all of it."""
    if column is None:
        return Subject("publication", WHOLE_TABLE, "public", None, column_keys(table.columns))
    return replace(column_subject(table, column, "public"), kind="publication")


def new_verdict(dataset: Dataset, subject: Subject, accepted: bool, curator: Curator) -> Verdict:
    if subject.kind == "column" and not subject.title:
        subject = replace(subject, title=dataset.title)
    # Any editor may take a publication back.
    who = (curator.portal_wide and subject.kind != "publication", curator.name, time.time())
    return Verdict(str(uuid.uuid4()), dataset.id, subject, accepted, *who, dataset.publisher, dataset.private)


def give(db: Connection, describer: Describer, verdicts: Sequence[Verdict]) -> list[str]:
    """Record verdicts, and say which datasets have been brought up to date. All that they reach are queued."""
    refreshed = _queue_reached(db, verdicts)
    save_verdicts(db, verdicts)
    _refresh(db, describer, refreshed)
    return refreshed


def give_once(db: Connection, describer: Describer, verdict: Verdict) -> tuple[Verdict, list[str]]:
    """As `give`, but a verdict that is the last word already is returned in place of its repetition."""
    refreshed = _queue_reached(db, [verdict])
    # The second of two clicks waits here until the first is committed.
    db.execute(schema.dataset.select().where(schema.dataset.c.id == verdict.dataset_id).with_for_update(key_share=True))
    earlier = verdicts_on(db, [verdict.dataset_id])
    if earlier and earlier[-1].repeats(verdict):
        return earlier[-1], []
    _delete_repetitions(db, verdict, earlier)
    save_verdicts(db, [verdict])
    _refresh(db, describer, refreshed)
    return verdict, refreshed


def undo(db: Connection, describer: Describer, verdict: Verdict) -> list[str]:
    refreshed = _queue_reached(db, [verdict])
    _delete_repetitions(db, verdict, verdicts_on(db, [verdict.dataset_id]))
    _refresh(db, describer, refreshed)
    return refreshed


def queue_series(db: Connection, ids: Collection[str]) -> None:
    """Queue all that these datasets' verdicts may have begun or ceased to serve, now that the datasets have moved."""
    widest = (replace(verdict, private=False, portal_wide=True) for verdict in verdicts_on(db, ids))
    series = {dataset_id for verdict in widest for dataset_id in series_of(db, verdict)}
    backlog.enqueue(db, series, backlog.Priority.HARVEST, check_files=False)


def _delete_repetitions(db: Connection, verdict: Verdict, stored: Sequence[Verdict]) -> None:
    for each in stored:
        if each.repeats(verdict):
            delete_verdict(db, each.id)


def _refresh(db: Connection, describer: Describer, ids: Collection[str]) -> None:
    # Links quote column names. Those of a table that is now held back cannot wait for a worker.
    if withdrawn := describer.refresh(db, ids):
        remove_links(db, withdrawn)


def _queue_reached(db: Connection, verdicts: Sequence[Verdict]) -> list[str]:
    """Have workers renew the topics and links, which need the model, and say which datasets not to leave to them.

    This comes before any other write because a worker locks the backlog first too.
    """
    # Links are judged as they are read.
    verdicts = [verdict for verdict in verdicts if verdict.subject.kind != "link"]
    own = {verdict.dataset_id for verdict in verdicts}
    reached = [(verdict.subject.key, series_of(db, verdict)) for verdict in verdicts]
    series = {dataset_id for _, ids in reached for dataset_id in ids} - own
    backlog.enqueue(db, own | series, backlog.Priority.EDIT, check_files=False)
    refreshed = [*own, *sorted(series)[:_SERIES_AT_ONCE]]
    for key, ids in reached:
        later = ids.difference(refreshed)
        db.execute(question.delete().where(question.c.dataset_id.in_(later), question.c.column_key == key))
    return refreshed
