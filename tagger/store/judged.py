"""The tables and subjects that curators have judged, to learn from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.evidence.observation import ColumnObservation
from tagger.review.reach import own_tables
from tagger.review.verdicts import Verdict, by_precedence, column_keys
from tagger.store.files import load_files
from tagger.store.schema import resource, verdict
from tagger.store.verdicts import select_verdicts
from tagger.tagging.vocabulary import Vocabulary


@dataclass(frozen=True)
class JudgedTable:
    columns: tuple[ColumnObservation, ...]
    # By column index, oldest first.
    verdicts: dict[int, list[Verdict]]


def subject_verdicts(db: Connection, vocabulary: Vocabulary) -> dict[str, dict[str, bool]]:
    """By dataset and subject: whether the verdict that prevails accepts it."""
    found: dict[str, dict[str, bool]] = defaultdict(dict)
    for each in by_precedence(select_verdicts(db, verdict.c.kind == "tag")):
        if vocabulary.subject(each.subject.value):
            found[each.dataset_id][each.subject.value] = each.accepted
    return dict(found)


def judged_tables(db: Connection) -> Iterator[JudgedTable]:
    """Each verdict appears once, on one table, however many files of a series it serves."""
    by_dataset = defaultdict(list)
    for each in select_verdicts(db, verdict.c.kind == "column"):
        by_dataset[each.dataset_id].append(each)
    for dataset_id, verdicts in by_dataset.items():
        hashes = db.execute(sa.select(resource.c.content_hash).where(resource.c.dataset_id == dataset_id)).scalars()
        tables = [table.columns for _, file in sorted(load_files(db, hashes).items()) for table in file.observed]
        layouts = list(map(column_keys, tables))
        said: dict[int, dict[int, list[Verdict]]] = defaultdict(dict)
        for each in verdicts:
            for number in own_tables(each.subject, layouts)[:1]:
                column = tables[number][layouts[number].index(each.subject.key)]
                said[number].setdefault(column.index, []).append(each)
        yield from (JudgedTable(tables[number], found) for number, found in said.items())
