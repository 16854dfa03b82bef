"""Keeping the index and the duplicate pairs in step with the datasets."""

from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.words import digest
from tagger.store.database import insert_rows
from tagger.store.links import pairs
from tagger.store.links.candidates import catalogue_size, index_entries, stretches_reading
from tagger.store.links.describing import Description, describe, load_observed
from tagger.store.links.index import drop_lists, post
from tagger.store.links.schema import card, ranked
from tagger.store.model_versions import current_version
from tagger.store.results import load_datasets
from tagger.store.schema import dataset
from tagger.tagging.vocabulary import Vocabulary


def update_links(
    db: Connection, ids: Collection[str], matcher_text: str | None, vocabulary: Vocabulary | None = None
) -> None:
    """Index these datasets as they now stand in the store, which changes the links on both sides."""
    tagged = load_datasets(db, ids, for_editor=True)
    files = load_observed(db, tagged)
    described = [describe(each, files, vocabulary) for each in tagged]
    pairs.lock_links(db)
    # One may have been forgotten while we waited.
    kept = set(db.execute(sa.select(dataset.c.id).where(dataset.c.id.in_(ids))).scalars())
    save_descriptions(db, [each for each in described if each.id in kept], matcher_text)


def save_descriptions(db: Connection, described: Sequence[Description], matcher_text: str | None) -> None:
    stored = load_descriptions(db, [each.id for each in described])
    changed = [each for each in described if stored.get(each.id) != each]
    _replace(db, [stored[each.id] for each in changed if each.id in stored], changed, matcher_text)


def remove_links(db: Connection, ids: Collection[str]) -> None:
    """Take datasets out of the index, and compare those that they stood between."""
    pairs.lock_links(db)
    _replace(db, list(load_descriptions(db, ids).values()), [], current_version(db).matcher)


def load_descriptions(db: Connection, ids: Collection[str]) -> dict[str, Description]:
    query = sa.select(card.c.dataset_id, card.c.private, card.c.card, card.c.listing, card.c.join_columns)
    return {row.dataset_id: Description(*row) for row in db.execute(query.where(card.c.dataset_id.in_(list(ids))))}


def _replace(db: Connection, old: Sequence[Description], new: Sequence[Description], matcher_text: str | None) -> None:
    if not (old or new):
        return
    leaving, arriving = [digest(each.id) for each in old], {digest(each.id): each for each in new}
    # During a first harvest there are no lists to keep.
    any_lists = db.execute(sa.select(ranked.c.number).limit(1)).first() is not None
    if any_lists:
        size, reading = catalogue_size(db), stretches_reading(db, [*old, *new])
        _drop_lists_of(db, pairs.duplicates_of(db, leaving))
    unpaired = pairs.compared_with(db, leaving)
    db.execute(card.delete().where(card.c.number.in_(leaving)))
    insert_rows(db, card, [_row(number, each) for number, each in arriving.items()])
    post(db, {number: index_entries(each) | pairs.block_entries(each).keys() for number, each in arriving.items()})
    compared = unpaired | arriving.keys() | pairs.preceding(db, new)
    duplicates = pairs.duplicates_of(db, compared) if any_lists else set()
    pairs.update_pairs(db, compared, matcher_text)
    if any_lists:
        _drop_lists_of(db, duplicates ^ pairs.duplicates_of(db, compared))
        drop_lists(db, reading | stretches_reading(db, [*old, *new]))
        if catalogue_size(db) != size:
            db.execute(ranked.delete())


def _row(number: int, each: Description) -> dict[str, object]:
    keys = {"dataset_id": each.id, "number": number, "series": each.card.edition and each.card.edition.series}
    return keys | {name: value for name, value in vars(each).items() if name != "id"}


def _drop_lists_of(db: Connection, duplicates: Iterable[tuple[int, int]]) -> None:
    if numbers := {number for both in duplicates for number in both}:
        db.execute(ranked.delete().where(ranked.c.number.in_(numbers)))
