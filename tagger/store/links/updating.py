"""Keeping the index and the duplicate pairs in step with the datasets."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.words import digest
from tagger.store.database import insert_rows
from tagger.store.files import load_files
from tagger.store.links import pairs
from tagger.store.links.candidates import index_entries
from tagger.store.links.describing import Description, describe
from tagger.store.links.index import post
from tagger.store.links.schema import card
from tagger.store.model_versions import current_version
from tagger.store.results import load_datasets
from tagger.store.schema import dataset


def update_links(db: Connection, ids: Collection[str], matcher_text: str | None) -> None:
    """Index these datasets as they now stand in the store, which changes the links on both sides."""
    tagged = load_datasets(db, ids, for_editor=True)
    files = load_files(db, (resource.content_hash for each in tagged for resource in each.resources))
    described = [describe(each, files) for each in tagged]
    pairs.take_turn(db)
    # One may have been forgotten while we waited.
    kept = set(db.execute(sa.select(dataset.c.id).where(dataset.c.id.in_(ids))).scalars())
    save_descriptions(db, [each for each in described if each.id in kept], matcher_text)


def save_descriptions(db: Connection, described: Sequence[Description], matcher_text: str | None) -> None:
    by_number = {digest(each.id): each for each in described}
    unpaired = _drop(db, by_number)
    rows = [
        {"dataset_id": each.id, "number": number} | {name: value for name, value in vars(each).items() if name != "id"}
        for number, each in by_number.items()
    ]
    insert_rows(db, card, rows)
    post(db, {number: index_entries(each) | pairs.block_entries(each).keys() for number, each in by_number.items()})
    pairs.update_pairs(db, unpaired | by_number.keys() | pairs.preceding(db, described), matcher_text)


def remove_links(db: Connection, ids: Collection[str]) -> None:
    """Take datasets out of the index, and compare those that they stood between."""
    pairs.take_turn(db)
    pairs.update_pairs(db, _drop(db, [digest(each) for each in ids]), current_version(db).matcher)


def _drop(db: Connection, numbers: Collection[int]) -> set[int]:
    """Delete datasets' rows, and say which others had been compared with them."""
    unpaired = pairs.compared_with(db, numbers)
    db.execute(card.delete().where(card.c.number.in_(list(numbers))))
    return unpaired
