"""Reading what the tagger has said. None of this knows who may see a private dataset: callers check."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import ClassVar

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.store.schema import Packed, backlog, dataset, resource, verdict
from tagger.tagging.disclosure import public_dataset
from tagger.tagging.records import Summary, TaggedDataset, TaggedResource
from tagger.tagging.results import TaggedColumn, TaggedTable

_PAGE = 200
_OVERVIEW = sa.select(
    sa.select(dataset.c.summary).where(dataset.c.id == sa.bindparam("id")).scalar_subquery(),
    sa.exists().where(dataset.c.id == sa.bindparam("id"), dataset.c.personal),
    sa.exists().where(backlog.c.dataset_id == sa.bindparam("id"), backlog.c.check_after > 0),
)


@dataclass(frozen=True)
class _ShownColumn(TaggedColumn):
    """Guesses are half of a stored table, and the public view drops them, so for that they are not decoded."""

    guesses: ClassVar[tuple[()]] = ()  # type: ignore[misc]


@dataclass(frozen=True)
class _ShownTable(TaggedTable):
    columns: tuple[_ShownColumn, ...]


_TAGGED = (
    sa.select(dataset.c.id, dataset.c.record, dataset.c.summary, dataset.c.model, dataset.c.tagged_at)
    .where(dataset.c.summary.is_not(None))
    .order_by(dataset.c.id)
)
# By whether they are for an editor.
_RESOURCES = {
    for_editor: sa.select(resource.c.dataset_id, sa.type_coerce(resource.c.tables, Packed(shape)).label("tables"))
    .add_columns(resource.c.failure, resource.c.content_hash, resource.c.skipped, resource.c.read_at)
    .order_by(resource.c.position)
    for for_editor, shape in ((True, tuple[TaggedTable, ...]), (False, tuple[_ShownTable, ...]))
}


def load_summaries(db: Connection, ids: Collection[str]) -> dict[str, Summary]:
    rows = db.execute(sa.select(dataset.c.id, dataset.c.summary).where(dataset.c.id.in_(ids)))
    return {row.id: row.summary for row in rows if row.summary}


@dataclass(frozen=True)
class Overview:
    # None until the dataset is first tagged.
    summary: Summary | None
    # Whether a table of it describes people, which only its editors may be told.
    personal: bool
    # Whether it waits for a worker to look at its files.
    queued: bool


def load_overview(db: Connection, dataset_id: str) -> Overview:
    """In one query, for a dataset's page."""
    return Overview(*db.execute(_OVERVIEW, {"id": dataset_id}).one())


def datasets_about_people(db: Connection, among: sa.sql.Select) -> list[str]:
    """Those with an accepted tag first. `among` selects the `id` of the datasets to look at."""
    said = (verdict.c.dataset_id == dataset.c.id, verdict.c.accepted, verdict.c.kind.in_(["column", "tag"]))
    query = sa.select(dataset.c.id).where(dataset.c.personal, dataset.c.id.in_(sa.select(among.subquery().c.id)))
    return list(db.execute(query.order_by(~sa.exists().where(*said), dataset.c.name)).scalars())


def load_datasets(db: Connection, ids: Collection[str], *, for_editor: bool = False) -> list[TaggedDataset]:
    """The tagged ones among these datasets. `for_editor` gives what is held back from the public too."""
    states = defaultdict(list)
    for row in db.execute(_RESOURCES[for_editor].where(resource.c.dataset_id.in_(ids))):
        states[row.dataset_id].append(row)
    rows = db.execute(_TAGGED.where(dataset.c.id.in_(ids)))
    tagged = []
    for row in rows:
        resources = (
            TaggedResource(
                listed, state.tables or (), state.failure, state.content_hash, state.skipped or (), state.read_at
            )
            for listed, state in zip(row.record.resources, states[row.id], strict=False)
        )
        tagged.append(TaggedDataset(row.record, row.summary, tuple(resources), row.model, row.tagged_at))
    return tagged if for_editor else list(map(public_dataset, tagged))


def public_pages(db: Connection) -> Iterator[list[TaggedDataset]]:
    """Every dataset that was public when it was tagged, a page at a time, in flat memory."""
    last = ""
    following = sa.select(dataset.c.id).where(~dataset.c.private).order_by(dataset.c.id).limit(_PAGE)
    while ids := db.execute(following.where(dataset.c.id > last)).scalars().all():
        yield load_datasets(db, ids)
        last = ids[-1]


def dataset_ids(db: Connection) -> list[str]:
    return list(db.execute(sa.select(dataset.c.id)).scalars())
