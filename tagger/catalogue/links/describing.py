"""From a tagged dataset to what linking keeps of it. Nothing that is held back from the public gets in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from tagger.catalogue.records import ObservedTable, TaggedDataset
from tagger.catalogue.store.files import StoredFile, address_of
from tagger.linking.cards import Card, JoinColumn
from tagger.linking.containment import read_sketch
from tagger.linking.duplicates import Listing
from tagger.linking.joins import best_columns, join_column
from tagger.linking.related import traits
from tagger.linking.words import column_name, digest, words
from tagger.tagging.results import TaggedTable
from tagger.tagging.vocabulary import shipped_vocabulary

_MOST_LAYOUTS, _MOST_NAMES, _MOST_DIGESTS = 4, 200, 100
_TITLE_LENGTH, _TEXT_LENGTH = 300, 1000
_DATE = re.compile(r"(?<![\d,.£$€])(?:19|20)\d\d(?:-(?:0[1-9]|1[0-2])-[0-3]\d)?(?!\d)")


@dataclass(frozen=True)
class Description:
    id: str
    private: bool
    card: Card
    listing: Listing
    join_columns: tuple[JoinColumn, ...]


def describe(tagged: TaggedDataset, files: Mapping[str, StoredFile]) -> Description:
    """`tagged` is the editor's view, which says what is held back."""
    dataset = tagged.dataset
    stored = [(each, files[each.content_hash]) for each in tagged.resources if each.content_hash in files]
    tables = [pair for each, file in stored for pair in zip(each.tables, file.observed, strict=False)]
    tables.sort(key=lambda pair: -pair[0].rows)
    title = (dataset.title or dataset.name)[:_TITLE_LENGTH]
    layouts = _layouts([table for table, _ in tables])
    coverage = tagged.summary.coverage
    covered = (coverage.start, coverage.end) if coverage.start and coverage.end else None
    listing = Listing(
        title=title,
        description=dataset.description[:_TEXT_LENGTH],
        publisher=dataset.publisher_title or dataset.publisher,
        columns=" ".join(sorted(frozenset[str]().union(*layouts)))[:_TEXT_LENGTH],
        period=" ".join(covered or ()),
        addresses=_digests([address_of(each) for each in dataset.resources if each.url]),
        files=_digests([each.content_hash or "" for each, _ in stored if any(table.rows for table in each.tables)]),
        data=_digests([_contents(observed) for _, observed in tables if observed.rows]),
    )
    card = Card(
        title=title,
        publisher=dataset.publisher,
        publisher_title=dataset.publisher_title,
        title_words=frozenset(words(title)),
        layouts=layouts,
        period=_period(title, covered),
        content=_digests([listing.data]) if listing.data else "",
        traits=traits(
            (title, *sorted(dataset.keywords)),
            tagged.summary.topics,
            tagged.summary.tags,
            [column for table, _ in tables for column in table.columns],
        ),
    )
    return Description(dataset.id, dataset.private, card, listing, best_columns(list(_join_columns(tables))))


def _period(title: str, covered: tuple[str, str] | None) -> tuple[str, str] | None:
    """What the title says, unless the tables say the same more closely."""
    named = sorted(_DATE.findall(title))
    if not named or (covered and named[0] <= covered[0] and covered[1][:4] <= named[-1]):
        return covered
    return named[0], named[-1]


def _digests(texts: Sequence[str]) -> str:
    return " ".join(sorted({f"{digest(text):x}" for text in texts})[:_MOST_DIGESTS])


def _contents(table: ObservedTable) -> str:
    """The same for one table however it was saved."""
    seen = [
        (column.examples, column.filled, column.distinct, table.extents.get(column.index)) for column in table.columns
    ]
    return msgspec.msgpack.encode((table.rows, seen, list(table.sketches.values()))).hex()


def _layouts(tables: Sequence[TaggedTable]) -> tuple[frozenset[str], ...]:
    headers = ([column.header for column in table.columns[:_MOST_NAMES] if column.header] for table in tables)
    layouts = (frozenset(map(column_name, each)) for each in headers if len(each) > 1)
    return tuple(dict.fromkeys(layouts))[:_MOST_LAYOUTS]


def _join_columns(tables: Sequence[tuple[TaggedTable, ObservedTable]]) -> Iterator[JoinColumn]:
    vocabulary = shipped_vocabulary()
    for table, observed in tables:
        for column in table.columns:
            concepts = filter(None, (vocabulary.concept(claim.id) for claim in column.tags))
            # An editor may make a personal tag public, but that does not make the column a key.
            if column.index not in observed.sketches or (table.personal and any(each.personal for each in concepts)):
                continue
            if found := join_column(column, read_sketch(observed.sketches[column.index])):
                yield found
