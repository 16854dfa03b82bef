"""Labelled pairs of listings: real titles and tables, listed again in the ways that portals do it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random

import pandas as pd

from tagger.links.duplicates import Listing
from tagger.links.sketch import sketch_accumulator
from tagger.links.words import words
from tagger.store.links.describing import describe
from tagger.tables.frames import table_from_frame
from tagger.tagging.description import describe_table
from tagger.tagging.disclosure import public_summary
from tagger.tagging.inspection import Inspected, Inspector
from tagger.tagging.model import Model
from tagger.tagging.records import Dataset, Resource, TaggedDataset, TaggedResource
from tagger.tagging.vocabulary import shipped_vocabulary

_TABLES = 120
_YEAR = re.compile(r"\b(?:19|20)\d\d(?!\d)")
_EDITIONS = [("January 2024", "February 2024"), ("Q1", "Q2"), ("north", "south"), ("part 1", "part 2")]


@dataclass(frozen=True)
class File:
    url: str
    content_hash: str | None = None
    inspected: Inspected | None = None


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    publisher: str
    files: tuple[File, ...] = ()

    def listing(self) -> Listing:
        vocabulary, resources, stored = shipped_vocabulary(), [], {}
        for file in self.files:
            tables: tuple = ()
            if file.inspected and file.content_hash:
                tables = (describe_table(file.inspected.observed[0], file.inspected.tagged[0]),)
                stored[file.content_hash] = file.inspected.observed
            resources.append(TaggedResource(Resource("", file.url), tables, None, file.content_hash))
        listed = tuple(each.resource for each in resources)
        dataset = Dataset("", "", self.title, self.description, self.publisher, resources=listed)
        summary = public_summary(resources, vocabulary)
        return describe(TaggedDataset(dataset, summary, tuple(resources), "", 0), stored).listing


@dataclass(frozen=True)
class Versions:
    """A table, the same with a few more rows, next year's figures, and other rows in the same layout."""

    first: File
    updated: File
    next_year: File
    other_rows: File


def labelled_pairs(corpus: Path, count: int, rng: Random) -> Iterator[tuple[str, bool, Entry, Entry]]:
    """Each pair's kind, and whether it is one dataset."""
    tables = list(_versions(corpus, rng))
    lines = (corpus / "topics/train.jsonl").read_text(encoding="utf-8").split("\n")
    records = [json.loads(line) for line in lines if line]
    entries = [Entry(each["title"], each["description"], each["portal"]) for each in records]
    for entry in rng.sample(entries, count):
        if rng.random() < 0.3:
            entry = replace(entry, description="")
        table, other = rng.sample(tables, 2)
        yield from _variations(replace(entry, files=(table.first,)), table, other.first, rng.choice(entries), rng)
    # Real datasets of one portal whose titles have the same words, or that have the same description.
    families = defaultdict(dict)
    for entry in entries:
        for shared in filter(None, (words(entry.title), entry.description)):
            families[entry.publisher, shared][entry.title.casefold()] = entry
    siblings = [pair for family in families.values() for pair in pairwise(family.values())]
    for left, right in rng.sample(siblings, min(count, len(siblings))):
        table = rng.choice(tables)
        files = rng.choice([(table.first, table.next_year), (table.first, table.other_rows), (File("a"), File("b"))])
        yield "real siblings", False, replace(left, files=files[:1]), replace(right, files=files[1:])


def _variations(
    entry: Entry, table: Versions, extra: File, stranger: Entry, rng: Random
) -> Iterator[tuple[str, bool, Entry, Entry]]:
    def holding(base: Entry, *files: File) -> Entry:
        return replace(base, files=files)

    first, again = table.first, _relisted(entry, rng)
    moved, resaved = replace(first, url="mirror"), replace(first, url="export", content_hash="resaved")
    yield "same file", True, entry, holding(again, rng.choice([first, moved]))
    yield "same file, new title", True, entry, holding(rng.choice([stranger, replace(entry, title="data 2")]), moved)
    yield "saved again", True, entry, holding(again, resaved, *rng.choice([(), (File("map"),)]))
    yield "saved again, new title", True, entry, holding(replace(again, title=stranger.title), resaved)
    yield "a few more rows", True, entry, holding(again, replace(table.updated, url=rng.choice([first.url, "mirror"])))
    yield "no table", True, holding(entry, File("report")), holding(again, File("report"))
    if len(entry.description) > 60:
        mirrored = replace(entry, publisher=again.publisher, files=rng.choice([(), (File("b"),), (first,)]))
        yield "no table, other address", True, holding(entry, File("a")), mirrored

    year = rng.randrange(2005, 2024)
    this, following = (replace(entry, title=f"{_YEAR.sub('', entry.title)} {each}") for each in (year, year + 1))
    yield "next year", False, this, holding(following, table.next_year)
    yield "next year, no table", False, holding(this, File("a")), holding(following, File("b"))
    yield "next year, little changed", False, this, holding(following, rng.choice([table.updated, moved]))
    yield "next year, same title", False, entry, holding(entry, rng.choice([table.next_year, table.other_rows]))
    dated = (replace(entry, description=f"Figures for {each}. {entry.description}") for each in (year, year + 1))
    yield (
        "next year, in the description",
        False,
        next(dated),
        holding(next(dated), rng.choice([table.next_year, File("b")])),
    )
    one, another = (replace(entry, title=f"{entry.title}, {part}") for part in rng.choice(_EDITIONS))
    yield "another part", False, one, holding(another, rng.choice([table.other_rows, table.next_year]))
    yield "another part, no table", False, holding(one, File("a")), holding(another, File("b"))
    yield "one file shared", False, holding(one, first, extra), holding(another, table.other_rows, extra)
    namesake = replace(stranger, title=entry.title, description=rng.choice(["", stranger.description]))
    yield "another publisher", False, entry, holding(namesake, rng.choice([table.other_rows, extra]))
    yield "another publisher, no table", False, holding(entry, File("a")), holding(namesake, File("b"))
    page = File("home page")
    others = rng.choice([(entry, replace(stranger, publisher=entry.publisher)), (one, another), (this, following)])
    yield "same web page", False, *(holding(each, page) for each in others)
    yield "same layout", False, entry, holding(stranger, rng.choice([table.other_rows, table.next_year]))


def _relisted(entry: Entry, rng: Random) -> Entry:
    title, text = entry.title, entry.description
    titles = [title, title, title, title.upper(), f"{title} (CSV)", f"Open data: {title}", title.rpartition(" ")[0]]
    texts = [text, text, "", text[:120], f"<p>{text}</p> Harvested from {entry.publisher}."]
    return Entry(rng.choice(titles) or title, rng.choice(texts), rng.choice([entry.publisher, "National hub"]))


def _versions(corpus: Path, rng: Random) -> Iterator[Versions]:
    inspector = Inspector(Model.load(), explain=False, sketcher=sketch_accumulator)
    paths = sorted((corpus / "columns/train").glob("*.csv"))
    frames = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in rng.sample(paths, 3 * _TABLES))
    usable = [frame for frame in frames if len(frame) >= 40 and not frame[:20].map(_a_year_on).equals(frame[:20])]
    for number, frame in enumerate(usable[:_TABLES]):
        half = len(frame) // 2
        parts = [frame[:half], frame[: half + half // 20 + 1], frame[:half].map(_a_year_on), frame[half:]]
        whole = inspector.tables([table_from_frame(part) for part in parts])
        names = [f"{number}-{version}" for version in range(len(parts))]
        each = (
            Inspected((observed,), (tagged,)) for observed, tagged in zip(whole.observed, whole.tagged, strict=True)
        )
        yield Versions(*map(File, names, names, each))


def _a_year_on(cell: str) -> str:
    if _YEAR.search(cell):
        return _YEAR.sub(lambda year: str(int(year[0]) + 1), cell)
    return f"{float(cell) * 1.07 + 1:.2f}" if re.fullmatch(r"\d+\.\d\d?", cell) else cell
