"""Curators' verdicts as label files, in which `table` is a dataset's name.

A row that a person writes needs only `table`, `index` or `header`, and `tag`. An exported row says enough more
to restore the verdict whole, even where its dataset has not been tagged yet.
"""

import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from dateutil.parser import isoparse
from sqlalchemy.engine import Connection

from tagger.errors import AutotagError
from tagger.links.cards import KINDS
from tagger.pipeline.curation import Curator, column_subject, new_verdict
from tagger.review.verdicts import NO_TAG, Subject, Verdict
from tagger.store.results import load_datasets
from tagger.store.verdicts import select_verdicts
from tagger.tagging.records import Dataset
from tagger.tagging.vocabulary import Vocabulary
from tagger.training.labels import UNSURE, Label, read_label_rows, write_labels

# Finds a dataset by its id or its name.
Find = Callable[[str], Dataset | None]


def export_verdicts(db: Connection, path: Path, find: Find) -> int:
    def name(dataset_id: str) -> str:
        dataset = find(dataset_id)
        return dataset.name if dataset else dataset_id

    labels = [_label(verdict, name) for verdict in select_verdicts(db)]
    write_labels(labels, path)
    return len(labels)


def read_verdicts(
    db: Connection, path: Path, find: Find, vocabulary: Vocabulary, curator: Curator
) -> tuple[list[Verdict], list[str]]:
    """The verdicts in a label file, and why each other row gives none. `curator` signs those with no author."""
    verdicts, problems = [], []
    for number, label in enumerate(read_label_rows(path), 1):
        if label.tag == UNSURE and not (label.extra.get("accepted") or label.extra.get("rejected")):
            continue
        try:
            verdicts.append(_verdict(db, label, find, vocabulary, curator))
        except AutotagError as error:
            problems.append(f"{path}, label {number}: {error}")
    return verdicts, problems


def _label(verdict: Verdict, name: Callable[[str], str]) -> Label:
    subject = verdict.subject
    # Only a column's accepted tag is a label in the usual sense.
    is_label = subject.kind == "column" and verdict.accepted
    extra = {
        "about": subject.kind,
        "accepted": subject.value if verdict.accepted and not is_label else "",
        "rejected": "" if verdict.accepted else subject.value,
        "key": name(subject.key) if subject.kind == "link" else subject.key,
        "layout": " ".join(subject.layout),
        "was": subject.was,
        "title": subject.title,
        "reach": "portal" if verdict.portal_wide else "publisher",
        "author": verdict.author,
        "created": datetime.fromtimestamp(verdict.created_at, timezone.utc).isoformat(),
        "id": verdict.id,
    }
    index = subject.layout.index(subject.key) if subject.kind == "column" else 0
    tag = subject.value if is_label else UNSURE
    return Label(name(verdict.dataset_id), index, subject.header or "", tag, verdict.publisher, extra=extra)


def _verdict(db: Connection, label: Label, find: Find, vocabulary: Vocabulary, curator: Curator) -> Verdict:
    dataset, extra = _found(find, label.table), label.extra
    accepted = label.tag != UNSURE or not extra.get("rejected")
    value = label.tag if label.tag != UNSURE else extra.get("rejected") or extra["accepted"]
    about = extra.get("about") or "column"
    if about == "link" and value in KINDS:
        subject = Subject("link", _found(find, extra.get("key", "")).id, value)
    elif about == "publication" and accepted and extra.get("key") and extra.get("layout"):
        subject = Subject("publication", extra["key"], value, label.header or None, tuple(extra["layout"].split()))
    elif about == "tag":
        subject = Subject("tag", value, value)
    elif about != "column" or (value not in vocabulary.tags and value != NO_TAG):
        raise AutotagError(f"{value!r} is not known as a {about}'s tag.")
    elif extra.get("key") in (layout := tuple(extra.get("layout", "").split())):
        subject = Subject(
            "column", extra["key"], value, label.header or None, layout, extra.get("was", ""), extra.get("title", "")
        )
    else:
        subject = _stored_column(db, dataset, label, value)
    if extra.get("author"):
        curator = Curator(extra["author"], extra.get("reach") == "portal")
    verdict = new_verdict(dataset, subject, accepted, curator)
    # The same row gives the same id, so importing a file twice changes nothing.
    identifier = extra.get("id") or str(uuid.uuid5(uuid.NAMESPACE_OID, repr((dataset.id, subject, accepted))))
    return replace(verdict, id=identifier, created_at=_time(extra.get("created")) or verdict.created_at)


def _found(find: Find, reference: str) -> Dataset:
    dataset = find(reference)
    if dataset is None:
        raise AutotagError(f"there is no dataset {reference!r}.")
    return dataset


def _stored_column(db: Connection, dataset: Dataset, label: Label, tag: str) -> Subject:
    tagged = load_datasets(db, [dataset.id], for_editor=True)
    tables = [table for each in tagged for resource in each.resources for table in resource.tables]
    found = [
        (table, column)
        for table in tables
        for column in table.columns
        if label.sheet in ("", table.name)
        and (column.header == label.header if label.header else column.index == label.index)
    ]
    if not found:
        raise AutotagError(f"no tagged table of {dataset.name} has the column {label.header or label.index!r}.")
    return column_subject(*min(found, key=lambda place: place[1].index != label.index), tag)


def _time(text: str | None) -> float | None:
    try:
        moment = isoparse(text) if text else None
    except ValueError as error:
        raise AutotagError(f"{text!r} is not a time such as 2026-01-31T09:30:00.") from error
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() if moment else None
