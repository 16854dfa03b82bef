"""Writing datasets and their results, and forgetting them."""

import hashlib
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.review.verdicts import column_keys
from tagger.store import schema
from tagger.store.database import insert_rows, upsert
from tagger.store.files import Check, address_of, drop_unlisted
from tagger.store.schema import dataset, resource
from tagger.store.subject_questions import subject_rows
from tagger.tagging.records import Dataset, Summary, TaggedResource
from tagger.tagging.results import Claim


@dataclass(frozen=True)
class OpenQuestion:
    """A column that no verdict has settled, by its resource's position, its table's number and its index."""

    position: int
    table_number: int
    column_index: int
    column_key: str
    likeness: str
    worth: float
    place: str


@dataclass(frozen=True)
class Result:
    record: Dataset
    resources: tuple[TaggedResource, ...]
    inferred: tuple[Claim, ...]
    summary: Summary
    questions: tuple[OpenQuestion, ...]
    model: str


def with_new_access(db: Connection, datasets: Sequence[Dataset]) -> set[str]:
    """Those that are new to the store, or were last listed with another publisher or privacy."""
    stored = db.execute(sa.select(dataset.c.record).where(dataset.c.id.in_([each.id for each in datasets]))).scalars()
    before = {(each.id, each.publisher, each.private) for each in stored}
    return {each.id for each in datasets if (each.id, each.publisher, each.private) not in before}


def save_listings(db: Connection, datasets: Sequence[Dataset], checks: Mapping[str, Check]) -> None:
    """Record datasets as their catalogue now lists them, with the last try at each address."""
    ids = [each.id for each in datasets]
    before = _hashes_of(db, ids)
    access = [{"id": each.id, "publisher": each.publisher, "private": each.private} for each in datasets]
    upsert(db, dataset, [{**row, "name": d.name, "record": d} for row, d in zip(access, datasets, strict=True)])
    states = []
    for each in datasets:
        for position, address in enumerate(map(address_of, each.resources)):
            check = checks[address]
            kind = check.failure and check.failure.kind
            place = {"dataset_id": each.id, "position": position, "address": address}
            states.append({**place, **vars(check), "failure_kind": kind})
    upsert(db, resource, states)
    counts = {each.id: len(each.resources) for each in datasets}
    stored = sa.select(resource.c.dataset_id, sa.func.count()).where(resource.c.dataset_id.in_(ids))
    for dataset_id, count in db.execute(stored.group_by(resource.c.dataset_id)).all():
        if count > counts[dataset_id]:
            surplus = sa.and_(resource.c.dataset_id == dataset_id, resource.c.position >= counts[dataset_id])
            db.execute(resource.delete().where(surplus))
    mine = sa.select(dataset).where(dataset.c.id == schema.verdict.c.dataset_id)
    follow = {name: mine.with_only_columns(dataset.c[name]).scalar_subquery() for name in ("publisher", "private")}
    db.execute(schema.verdict.update().where(schema.verdict.c.dataset_id.in_(ids)).values(follow))
    drop_unlisted(db, before)


def save_results(db: Connection, results: Sequence[Result], digests: Mapping[str, str | None]) -> None:
    """Write those results whose digest is not the one already stored."""
    fresh = {r.record.id: hashlib.sha256(schema.pack(r)).hexdigest()[:32] for r in results}
    changed = [result for result in results if fresh[result.record.id] != digests[result.record.id]]
    if not changed:
        return
    rows, states, tags, layouts, questions = [], [], [], [], []
    for result in changed:
        owner = {"dataset_id": result.record.id}
        tables = [table for each in result.resources for table in each.tables]
        rows.append(
            {
                "of": result.record.id,
                **{name: getattr(result, name) for name in ("inferred", "summary", "model")},
                "personal": any(table.personal for table in tables),
                "tagged_at": time.time(),
                "digest": fresh[result.record.id],
                # Even if this is the result last published: a web process may have indexed another since.
                "published_digest": None,
            }
        )
        states += [
            {"of": result.record.id, "at": at, "tables": r.tables, "skipped": r.skipped}
            for at, r in enumerate(result.resources)
        ]
        tags += [{**owner, "tag": claim.id} for claim in result.summary.claims]
        shapes = {"\n".join(["", *sorted(column_keys(table.columns)), ""]) for table in tables}
        layouts += [{**owner, "columns": shape} for shape in shapes]
        questions += [{**owner, **vars(question)} for question in result.questions]
        questions += [{**owner, **row} for row in subject_rows(result.summary)]
    db.execute(dataset.update().where(dataset.c.id == sa.bindparam("of")), rows)
    if states:
        place = sa.and_(resource.c.dataset_id == sa.bindparam("of"), resource.c.position == sa.bindparam("at"))
        db.execute(resource.update().where(place), states)
    for table, new_rows in ((schema.tag, tags), (schema.layout, layouts), (schema.question, questions)):
        db.execute(table.delete().where(table.c.dataset_id.in_([row["of"] for row in rows])))
        insert_rows(db, table, new_rows)


def unpublished(db: Connection, ids: Collection[str], forced: Collection[str]) -> dict[str, str]:
    """The digests of those of these datasets that are forced, or have yet to reach the links and the search index."""
    behind = sa.or_(dataset.c.digest != sa.func.coalesce(dataset.c.published_digest, ""), dataset.c.id.in_(forced))
    rows = db.execute(sa.select(dataset.c.id, dataset.c.digest).where(dataset.c.id.in_(ids), behind))
    return {row.id: row.digest for row in rows}


def mark_published(db: Connection, digests: Mapping[str, str]) -> None:
    published = sa.case(dict(digests), value=dataset.c.id)
    # A locked one is being changed and queued again. Waiting for it could deadlock with a verdict on its series.
    free = sa.select(dataset.c.id).where(dataset.c.id.in_(digests)).with_for_update(key_share=True, skip_locked=True)
    db.execute(dataset.update().where(dataset.c.id.in_(free)).values(published_digest=published))


def hide(db: Connection, ids: Collection[str]) -> None:
    """Treat datasets as private at once, without waiting for a worker to see that they are."""
    db.execute(dataset.update().where(dataset.c.id.in_(ids)).values(private=True))
    db.execute(schema.verdict.update().where(schema.verdict.c.dataset_id.in_(ids)).values(private=True))


def delete_datasets(db: Connection, ids: Collection[str]) -> None:
    hashes = _hashes_of(db, ids)
    db.execute(dataset.delete().where(dataset.c.id.in_(ids)))
    drop_unlisted(db, hashes)


def _hashes_of(db: Connection, ids: Collection[str]) -> list[str | None]:
    return list(db.execute(sa.select(resource.c.content_hash).where(resource.c.dataset_id.in_(ids))).scalars())
