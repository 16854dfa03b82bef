"""Giving the first release's datasets their series, so that they have them before they are tagged again."""

from collections import Counter
from dataclasses import replace

import msgspec
import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.store.links.lists import AT_ONCE
from tagger.store.links.schema import card
from tagger.store.model_versions import current_version
from tagger.tagging.records import Dataset
from tagger.tagging.results import Coverage


def find_series(db: Connection) -> None:
    if db.execute(sa.select(card.c.number).limit(1)).first() is None:
        return
    # Reading titles needs libraries that a new store can do without.
    from tagger.links.editions import edition_of
    from tagger.store.links.updating import load_descriptions, save_descriptions

    editions = {}
    for key, known in db.execute(sa.select(card.c.dataset_id, card.c.card)):
        record, coverage = Dataset(key, key, publisher=known.publisher), Coverage(*known.period or ())
        if edition := edition_of(record, known.title, coverage, known.layouts[0] if known.layouts else frozenset()):
            editions[key] = edition
    sizes = Counter(edition.series for edition in editions.values())
    ids = [key for key, edition in editions.items() if sizes[edition.series] > 1]
    for start in range(0, len(ids), AT_ONCE):
        stored = load_descriptions(db, ids[start : start + AT_ONCE]).values()
        dated = [replace(each, card=msgspec.structs.replace(each.card, edition=editions[each.id])) for each in stored]
        save_descriptions(db, dated, current_version(db).matcher)
