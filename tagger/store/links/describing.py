"""From a tagged dataset to what linking keeps of it. Nothing that is held back from the public gets in."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec
import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.coverage.extent import Extent
from tagger.evidence.observation import ColumnObservation
from tagger.links.cards import Card, JoinColumn
from tagger.links.containment import read_sketch
from tagger.links.duplicates import Listing
from tagger.links.editions import edition_of
from tagger.links.joins import best_columns, join_column
from tagger.links.traits import traits
from tagger.links.words import column_name, digest, printable, words
from tagger.store.files import address_of
from tagger.store.schema import Packed, file
from tagger.tagging.disclosure import is_open
from tagger.tagging.records import ObservedTable, TaggedDataset
from tagger.tagging.results import Coverage, TaggedTable
from tagger.tagging.vocabulary import Vocabulary, shipped_vocabulary

_MOST_LAYOUTS, _MOST_NAMES, _MOST_DIGESTS = 4, 200, 48
_MOST_OWNERS = 3
_TITLE_LENGTH, _TEXT_LENGTH = 300, 1000
_DATE = re.compile(r"(?<![\d,.£$€])(?:19|20)\d\d(?:-(?:0[1-9]|1[0-2])-[0-3]\d)?(?!\d)")


@dataclass(frozen=True)
class Description:
    id: str
    private: bool
    card: Card
    listing: Listing
    join_columns: tuple[JoinColumn, ...]


class _Column(msgspec.Struct, gc=False):
    index: int
    examples: tuple[str, ...]
    filled: int
    distinct: int


class _Table(msgspec.Struct):
    """The small part of an `ObservedTable` that linking reads, so that the rest is never decoded."""

    rows: int
    columns: tuple[_Column, ...]
    extents: dict[int, Extent] = {}
    sketches: dict[int, bytes] = {}


Observed = ObservedTable | _Table
_OBSERVED = sa.select(file.c.content_hash, sa.type_coerce(file.c.observed, Packed(tuple[_Table, ...])))


def load_observed(db: Connection, datasets: Iterable[TaggedDataset]) -> dict[str, Sequence[Observed]]:
    """The tables of these datasets' files, by content hash."""
    hashes = {each.content_hash for tagged in datasets for each in tagged.resources if each.content_hash}
    return {row[0]: row[1] for row in db.execute(_OBSERVED.where(file.c.content_hash.in_(hashes)))}


def describe(
    tagged: TaggedDataset, files: Mapping[str, Sequence[Observed]], vocabulary: Vocabulary | None = None
) -> Description:
    """`tagged` is the editor's view, which says what is held back. Such a table gives only a digest, to find copies."""
    dataset = tagged.dataset
    stored = [each for each in tagged.resources if not each.resource.restricted and each.content_hash in files]
    read = [pair for each in stored for pair in zip(each.tables, files[each.content_hash or ""], strict=False)]
    tables = sorted((pair for pair in read if is_open(pair[0])), key=lambda pair: -pair[0].rows)
    title = printable((dataset.title or dataset.name)[:_TITLE_LENGTH])
    layouts = _layouts([table for table, _ in tables])
    period = _period(title, tagged.summary.coverage)
    # A return that says only "nil" is the same every month, and so tells nothing.
    filled = [(table, observed) for table, observed in tables if observed.rows > 1]
    listing = Listing(
        title=title,
        description=dataset.description[:_TEXT_LENGTH],
        publisher=dataset.publisher_title or dataset.publisher,
        columns=" ".join(sorted(frozenset[str]().union(*layouts)))[:_TEXT_LENGTH],
        period=" to ".join(dict.fromkeys(period or ())),
        start=period[0] if period else "",
        edition=" ".join(sorted(_DATE.findall(title))),
        addresses=_digests(address_of(each) for each in dataset.resources if each.url and not each.restricted),
        files=_digests(each.content_hash or "" for each in stored if any(table.rows > 1 for table in each.tables)),
        data=_digests(_contents(observed) for _, observed in read if observed.rows > 1),
        values=_digests((value for _, observed in filled for value in _telling_values(observed)), bits=24),
    )
    card = Card(
        title=title,
        publisher=dataset.publisher,
        publisher_title=dataset.publisher_title,
        title_words=frozenset(words(title)),
        layouts=layouts,
        period=period,
        scope=_scope(*filled[0]) if len(filled) == 1 else {},
        content=_digests([listing.data]) if listing.data else "",
        edition=edition_of(dataset, title, tagged.summary.coverage, layouts[0] if layouts else frozenset()),
        place=tagged.summary.coverage.place.id if tagged.summary.coverage.place else "",
        traits=traits(
            dataset,
            tagged.summary,
            [column for table, _ in tables for column in table.columns],
            vocabulary or shipped_vocabulary(),
        ),
    )
    joining = [column for pair in tables for column in join_columns(*pair).values()]
    return Description(dataset.id, dataset.private, card, listing, best_columns(joining))


def _period(title: str, coverage: Coverage) -> tuple[str, str] | None:
    """What the title says, unless the tables say the same more closely."""
    named = sorted(_DATE.findall(title))
    if (
        coverage.start
        and coverage.end
        and (not named or (named[0] <= coverage.start and coverage.end[:4] <= named[-1]))
    ):
        return coverage.start, coverage.end
    return (named[0], named[-1]) if named else None


def _digests(texts: Iterable[str], bits: int = 63) -> str:
    """Where there are too many, the smallest, which are the same ones in any dataset that has them."""
    return " ".join(f"{each:x}" for each in sorted({digest(text, bits) for text in texts})[:_MOST_DIGESTS])


def _telling_values(observed: Observed) -> Iterator[str]:
    """The commonest values of the varied columns, most of which outlast a few new rows."""
    for seen in observed.columns:
        if 4 * seen.distinct > seen.filled:
            yield from seen.examples


def _scope(table: TaggedTable, observed: Observed) -> dict[str, frozenset[str]]:
    observations: Sequence[ColumnObservation | _Column] = observed.columns
    constant = [
        (column_name(column.header), frozenset(words(seen.examples[0])))
        for column, seen in zip(table.columns, observations, strict=False)
        if column.header and seen.distinct == len(seen.examples) == 1
        if any(claim.id in ("organisation", "area") for claim in column.tags)
    ]
    return dict(constant[:_MOST_OWNERS])


def _contents(table: Observed) -> str:
    """The same for one table however it was saved."""
    seen = [
        (column.examples, column.filled, column.distinct, table.extents.get(column.index)) for column in table.columns
    ]
    return msgspec.msgpack.encode((table.rows, seen, list(table.sketches.values()))).hex()


def _layouts(tables: Sequence[TaggedTable]) -> tuple[frozenset[str], ...]:
    headers = ([column.header for column in table.columns[:_MOST_NAMES] if column.header] for table in tables)
    layouts = (frozenset(map(column_name, each)) for each in headers if len(each) > 1)
    return tuple(dict.fromkeys(layouts))[:_MOST_LAYOUTS]


def join_columns(table: TaggedTable, observed: Observed) -> dict[int, JoinColumn]:
    """The columns that may join, by index."""
    found = {}
    for column in table.columns:
        # An editor may make a personal tag public, but that does not make the column a key.
        personal = table.personal and shipped_vocabulary().any_personal(claim.id for claim in column.tags)
        packed = None if personal else observed.sketches.get(column.index)
        if packed and (joining := join_column(column, read_sketch(packed))):
            found[column.index] = joining
    return found
