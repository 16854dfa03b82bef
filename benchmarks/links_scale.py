"""What linking one more dataset costs as a synthetic catalogue grows."""

import time
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import click
import msgspec
import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.engine import Engine

from tagger.evidence.observation import ColumnObservation
from tagger.links.cards import Card, JoinColumn
from tagger.links.containment import Sketch, read_sketch
from tagger.links.duplicates import Listing
from tagger.links.editions import edition_of
from tagger.links.sketch import sketch_accumulator
from tagger.links.traits import traits
from tagger.store.database import insert_rows, migrate, open_sqlite
from tagger.store.links.describing import Description
from tagger.store.links.lists import rank_outdated
from tagger.store.links.reading import load_links
from tagger.store.links.updating import save_descriptions
from tagger.store.schema import dataset
from tagger.tagging.records import Dataset, Summary
from tagger.tagging.results import Claim, Coverage, TaggedColumn
from tagger.tagging.vocabulary import shipped_vocabulary

# A few words, layouts, publishers and code lists are very common, and most are rare (Zipf's law).
_RANKS = range(20_000)
_POPULARITY = list(accumulate(1 / (rank + 1) for rank in _RANKS))
_LETTERS = str.maketrans("0123456789", "bcdfghjklm")
_ALONE = 15


@click.command()
@click.option("--size", "sizes", multiple=True, default=[5000, 50_000], help="A size at which to time. Repeat it.")
@click.option("--database", help="The URL of an empty PostgreSQL database on this Linux machine, in place of SQLite.")
def scale(sizes: list[int], database: str | None) -> None:
    """Time adding a dataset and reading its links, one at a time and in batches."""
    with TemporaryDirectory() as scratch:
        engine = sa.create_engine(database) if database else open_sqlite(Path(scratch, "autotag.db"))
        migrate(engine)
        count = 0
        for size in sizes:
            for start in range(count, size, 1000):
                _add(engine, [_synthetic(number) for number in range(start, min(start + 1000, size))])
            clock = _processor_clock(engine)
            began = clock()
            rank_outdated(engine)
            click.echo(f"{size:,} datasets: {1000 * (clock() - began) / (size - count):.2f} ms to rank each new one")
            alone = [_timed(engine, [number]) for number in range(size, size + _ALONE)]
            count = size + _ALONE + 100
            batched = [_timed(engine, list(range(n, n + 50))) for n in range(size + _ALONE, count, 50)]
            for label, timings in (("alone", alone), ("in fifties", batched)):
                adding, ranking, reading = map(median, zip(*timings, strict=True))
                click.echo(
                    f"{size:,} datasets, {label}: {adding:.1f} ms to add one, {ranking:.0f} ms to rank the lists "
                    f"that it touches, {reading:.2f} ms to read its links"
                )


def _timed(engine: Engine, numbers: list[int]) -> list[float]:
    clock = _processor_clock(engine)
    described = [_synthetic(number) for number in numbers]
    times = [clock()]
    _add(engine, described)
    times.append(clock())
    rank_outdated(engine)
    times.append(clock())
    with engine.connect() as db:
        load_links(db, [each.id for each in described])
    return [1000 * (end - start) / len(numbers) for start, end in pairwise([*times, clock()])]


def _processor_clock(engine: Engine) -> Callable[[], float]:
    """Seconds of processor time, those of PostgreSQL's process included, which other programs do not disturb."""
    if engine.dialect.name == "sqlite":
        return time.process_time
    with engine.connect() as db:
        statistics = Path(f"/proc/{db.execute(sa.select(sa.func.pg_backend_pid())).scalar()}/schedstat")
    return lambda: time.process_time() + int(statistics.read_text().split()[0]) / 1e9


def _add(engine: Engine, described: list[Description]) -> None:
    rows = [
        {
            "id": each.id,
            "name": each.id,
            "publisher": each.card.publisher,
            "private": False,
            "record": Dataset(each.id, each.id),
        }
        for each in described
    ]
    with engine.begin() as db:
        insert_rows(db, dataset, rows)
        save_descriptions(db, described, None)


def _synthetic(number: int) -> Description:
    # One in twenty repeats the one before, and half follow a shared layout.
    original = number - (number % 20 == 19)
    rng = Random(original)
    family = Random(f"family {_popular(rng, 1)}") if rng.random() < 0.5 else rng
    publisher, year = f"publisher {_popular(rng, 1)[0] % 500}", str(rng.randrange(2000, 2026))
    names, headers = _words(family, 4), _words(family, 12)
    title, text = f"{' '.join(names)} {year}", " ".join(_words(family, 30))
    record = Dataset("", "", title, text, publisher)
    summary = Summary(subjects=tuple(Claim(f"subject {rank % 277}", 0.9) for rank in _popular(family, 2)))
    shared = traits(record, summary, [TaggedColumn(0, each, "string", ()) for each in headers], shipped_vocabulary())
    edition = edition_of(record, title, Coverage(), frozenset(headers))
    content = f"{original:x}"
    card = Card(
        title, publisher, publisher, frozenset(names), (frozenset(headers),), (year, year), content, shared, {}, edition
    )
    listing = Listing(
        title, text, publisher, " ".join(headers), year, year, year, f"a{number}", content, content, content
    )
    columns = tuple(
        JoinColumn(
            header, frozenset([header]), "identifier", msgspec.structs.replace(_codes(rank % 2000), filled=filled)
        )
        for header, rank, filled in zip(headers, _popular(family, 3), (rng.choice([60, 600]), 600, 600), strict=False)
    )
    return Description(f"dataset-{number}", False, card, listing, columns)


def _popular(rng: Random, count: int) -> list[int]:
    return rng.choices(_RANKS, cum_weights=_POPULARITY, k=count)


def _words(rng: Random, count: int) -> list[str]:
    return [f"{rank:05}".translate(_LETTERS) for rank in _popular(rng, count)]


@cache
def _codes(code_list: int) -> Sketch:
    cells = pa.array([f"{str(code_list).translate(_LETTERS)}{number:06}" for number in range(60)])
    accumulator = sketch_accumulator(ColumnObservation(0, None, "string", {}, (), 60, 60), cells)
    assert accumulator
    accumulator.add(cells)
    return read_sketch(accumulator.result() or b"")
