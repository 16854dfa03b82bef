"""Datasets put straight into a store with the tags that a test gives them, so that no model is involved."""

import hashlib
import itertools
import re
from functools import cache

import pyarrow as pa
import sqlalchemy as sa

from tagger.evidence.observation import ColumnObservation
from tagger.links.sketch import sketch_accumulator
from tagger.primitives.columns import column_type
from tagger.review.verdicts import Subject, Verdict
from tagger.store.files import Check, StoredFile, address_of, save_files
from tagger.store.links.lists import rank_outdated
from tagger.store.links.reading import load_links
from tagger.store.links.updating import update_links
from tagger.store.model_versions import current_version
from tagger.store.removal import forget
from tagger.store.saving import Result, save_listings, save_results
from tagger.store.verdicts import save_verdicts
from tagger.tagging.records import Dataset, ObservedTable, Resource, Summary, TaggedResource
from tagger.tagging.results import Claim, TaggedColumn, TaggedTable

WARDS = [f"E050{number:05}" for number in range(1200, 1240)]
_TYPES = {}


def observation(values, index=0, header=None):
    different = list(dict.fromkeys(filter(None, values)))
    # Typing a column is slow, and the tests' columns come in few shapes.
    shape = re.sub(r"\d+", "9", re.sub(r"[a-z]+", "a", values[0]))
    primitive = _TYPES.get(shape) or _TYPES.setdefault(shape, column_type(pa.array(values[:20])))
    return ColumnObservation(index, header, primitive, {}, tuple(different[:5]), sum(map(bool, values)), len(different))


@cache
def packed_sketch(values):
    cells = pa.array(values, pa.string())
    if accumulator := sketch_accumulator(observation(values), cells[:1000]):
        accumulator.add(cells)
        return accumulator.result()
    return None


def spending(seed):
    return {
        "Date": [f"2024-01-{day:02}" for day in range(1, 21)],
        "Supplier": [f"Firm {seed} {number % 7}" for number in range(20)],
        "Expense type": ["Rent", "Fuel"] * 10,
        "Expense area": ["Parks", "Roads"] * 10,
        "Transaction number": [f"T{seed}-{number}" for number in range(20)],
        "Amount": [f"{seed}{number}.50" for number in range(20)],
    }


def dataset(name, columns, *, tags=None, subject=None, personal=False, publisher="council", **fields):
    """`columns` and `tags` are by header."""
    cells = [tuple(map(str, values)) for values in columns.values()]
    content_hash = hashlib.sha256(repr(columns).encode()).hexdigest()
    claims = {header: tuple(Claim(each, 0.9) for each in tag.split()) for header, tag in (tags or {}).items()}
    tagged = tuple(
        TaggedColumn(index, header, "string", claims.get(header, ())) for index, header in enumerate(columns)
    )
    observed = ObservedTable(
        "",
        len(cells[0]),
        False,
        tuple(map(observation, cells, itertools.count(), columns)),
        sketches={index: packed for index, values in enumerate(cells) if (packed := packed_sketch(values))},
    )
    resource = Resource(name, f"https://data.example/{name}.csv")
    fields = {"title": name.replace("-", " ").capitalize(), "publisher_title": publisher.title(), **fields}
    record = Dataset(name, name, publisher=publisher, resources=(resource,), **fields)
    table = TaggedTable("", observed.rows, False, tagged, personal=personal)
    summary = Summary(subjects=(Claim(subject, 0.9),) if subject else ())
    result = Result(record, (TaggedResource(resource, (table,), None, content_hash),), (), summary, (), "test")
    return result, StoredFile("test", (observed,), "test", (tagged,))


class Shelf:
    def __init__(self, engine):
        self.engine, self._records, self._clock = engine, {}, itertools.count()

    def save(self, *datasets):
        results = [result for result, _ in datasets]
        self._records |= {result.record.id: result.record for result in results}
        checks = {address_of(r.resources[0].resource): Check(1, r.resources[0].content_hash) for r in results}
        with self.engine.begin() as db:
            save_listings(db, [result.record for result in results], checks)
            save_files(db, {result.resources[0].content_hash: file for result, file in datasets})
            save_results(db, results, dict.fromkeys(self._records))
        return [result.record.id for result in results]

    def link(self, ids, rank=True):
        with self.engine.begin() as db:
            update_links(db, ids, current_version(db).matcher)
        if rank:
            rank_outdated(self.engine)

    def add(self, *datasets):
        self.link(self.save(*datasets))

    def forget(self, *ids):
        with self.engine.begin() as db:
            forget(db, ids)

    def everything(self, **options):
        with self.engine.connect() as db:
            return load_links(db, sorted(self._records), **options)

    def links(self, name, kind=None, **options):
        with self.engine.connect() as db:
            found = load_links(db, [name], **options)[name]
        return {link.other: link for link in found if kind in (None, link.kind)}

    def count(self, table):
        with self.engine.connect() as db:
            return db.execute(sa.select(sa.func.count()).select_from(table)).scalar()

    def say(self, name, other, kind, accepted, *, sysadmin=False):
        record, now = self._records[name], next(self._clock)
        subject = Subject("link", other, kind)
        verdict = Verdict(str(now), name, subject, accepted, sysadmin, "editor", now, record.publisher, record.private)
        with self.engine.begin() as db:
            save_verdicts(db, [verdict])
