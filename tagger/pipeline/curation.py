"""Giving and undoing verdicts, so that each takes effect in the transaction that records it."""

import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy.engine import Connection

from tagger.pipeline.describer import Describer
from tagger.review.verdicts import Subject, Verdict, column_keys
from tagger.store import backlog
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
    return Subject("column", keys[table.columns.index(column)], tag, column.header, keys)


def new_verdict(dataset: Dataset, subject: Subject, accepted: bool, curator: Curator) -> Verdict:
    who = (curator.portal_wide, curator.name, time.time())
    return Verdict(str(uuid.uuid4()), dataset.id, subject, accepted, *who, dataset.publisher, dataset.private)


def give(db: Connection, describer: Describer, verdicts: Sequence[Verdict]) -> list[str]:
    """Record verdicts, and say which datasets have been brought up to date. All that they reach are queued."""
    refreshed = _queue_reached(db, verdicts)
    save_verdicts(db, verdicts)
    describer.refresh(db, refreshed)
    return refreshed


def undo(db: Connection, describer: Describer, verdict: Verdict) -> list[str]:
    refreshed = _queue_reached(db, [verdict])
    delete_verdict(db, verdict.id)
    describer.refresh(db, refreshed)
    return refreshed


def queue_series(db: Connection, ids: Collection[str]) -> None:
    """Queue all that these datasets' verdicts may have begun or ceased to serve, now that the datasets have moved."""
    widest = (replace(verdict, private=False, portal_wide=True) for verdict in verdicts_on(db, ids))
    series = {dataset_id for verdict in widest for dataset_id in series_of(db, verdict)}
    backlog.enqueue(db, series, backlog.Priority.HARVEST, check_files=False)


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
