"""The next column to ask a curator about."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.engine import Connection, Row

from tagger.review.questions import CANDIDATES, choose_column, likeness
from tagger.review.verdicts import column_keys, place_of
from tagger.store.files import StoredFile, load_files
from tagger.store.schema import dataset, question, resource, verdict
from tagger.tagging.records import Dataset, Resource
from tagger.tagging.results import TaggedColumn

# Only this many of the worthiest columns are grouped, so that the page costs the same on any portal.
_CONSIDERED = 500
_REMEMBERED = 10


@dataclass(frozen=True)
class ColumnQuestion:
    dataset: Dataset
    resource: Resource
    table_number: int
    table_name: str
    column: TaggedColumn
    column_key: str
    examples: tuple[str, ...]
    neighbours: tuple[str, ...]
    # Names this kind of column, for skipping it.
    likeness: str


def kind_of(column: TaggedColumn) -> str:
    """A name shared by like columns, short enough for a list of skipped ones to fit in a link."""
    return hashlib.sha256(likeness(column).encode()).hexdigest()[:10]


def next_column_question(
    db: Connection, publishers: Collection[str] | None, skipped: Collection[str] = ()
) -> ColumnQuestion | None:
    """Ask about a dataset of these publishers, or of any where None. It takes five queries."""
    allowed = [] if publishers is None else [dataset.c.publisher.in_(publishers)]
    place = sa.and_(resource.c.dataset_id == question.c.dataset_id, resource.c.position == question.c.position)
    trusted = [] if publishers is None else [verdict.c.publisher.in_(publishers)]
    subjects = db.execute(sa.select(verdict.c.subject).where(verdict.c.kind == "column", *trusted)).scalars()
    settled = {place_of(subject.key, subject.layout) for subject in subjects}
    open_questions = (
        sa.select(question, resource.c.content_hash)
        .select_from(question.join(dataset).join(resource, place))
        .where(question.c.likeness.not_in(skipped), question.c.place.not_in(settled), *allowed)
        .order_by(question.c.worth.desc(), question.c.dataset_id, question.c.column_index)
    )
    groups = defaultdict(list)
    for row in db.execute(open_questions.limit(_CONSIDERED)):
        groups[row.likeness].append(row)
    worths = {like: sum(row.worth for row in rows) for like, rows in groups.items()}
    rows = [groups[like][0] for like in sorted(worths, key=lambda like: -worths[like])[: 2 * CANDIDATES]]

    first_file = sa.select(sa.func.min(resource.c.content_hash)).where(resource.c.dataset_id == verdict.c.dataset_id)
    answers = sa.select(verdict.c.key, first_file.scalar_subquery()).where(verdict.c.kind == "column")
    answered = db.execute(answers.order_by(verdict.c.created_at.desc()).limit(_REMEMBERED)).all()
    files = load_files(db, [*(row.content_hash for row in rows), *(content_hash for _, content_hash in answered)])
    asked = [column for key, content_hash in answered for column in _columns_named(files.get(content_hash), key)]

    candidates = [(row, column) for row in rows if (column := _column_at(files.get(row.content_hash), row))]
    taught = set(map(kind_of, asked))
    candidates = ([each for each in candidates if each[0].likeness not in taught] or candidates)[:CANDIDATES]
    if not candidates:
        return None
    chosen = choose_column([column for _, column in candidates], asked, [worths[row.likeness] for row, _ in candidates])
    row, column = candidates[chosen]
    record = db.execute(sa.select(dataset.c.record).where(dataset.c.id == row.dataset_id)).scalar_one()
    table = files[row.content_hash].observed[row.table_number]
    examples = next(each.examples for each in table.columns if each.index == column.index)
    neighbours = tuple(each.header for each in table.columns if each.header and 0 < abs(each.index - column.index) <= 3)
    listed = record.resources[row.position]
    return ColumnQuestion(
        record, listed, row.table_number, table.name, column, row.column_key, examples, neighbours, row.likeness
    )


def _column_at(file: StoredFile | None, row: Row) -> TaggedColumn | None:
    columns: Sequence[TaggedColumn] = (
        file.tagged[row.table_number] if file and row.table_number < len(file.tagged) else ()
    )
    return next((column for column in columns if column.index == row.column_index), None)


def _columns_named(file: StoredFile | None, key: str) -> list[TaggedColumn]:
    tables = file.tagged if file else ()
    return [c for columns in tables for named, c in zip(column_keys(columns), columns, strict=True) if named == key][:1]
