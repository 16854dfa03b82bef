"""Datasets as their catalogue lists them, and what the tagger makes of them."""

from dataclasses import dataclass, field

from tagger.coverage.extent import Extent
from tagger.coverage.places.clues import Clue
from tagger.evidence.observation import ColumnObservation
from tagger.messages import Message
from tagger.tables.outcomes import CsvDialect, Skipped
from tagger.tagging.results import Claim, Coverage, TaggedTable


@dataclass(frozen=True)
class Resource:
    id: str
    url: str
    name: str = ""
    format: str = ""
    # Set where the catalogue itself holds the file, to any text that changes when the file does.
    # Such a file is asked of the catalogue, and its URL is never fetched.
    local_version: str | None = None
    # In a DCAT catalogue: its IRI or its `_:label` among the dataset's statements, and whether it gave no download URL.
    node: str = ""
    access_only: bool = False
    # The catalogue does not show it to everyone.
    restricted: bool = False


@dataclass(frozen=True)
class Translation:
    language: str
    title: str = ""
    description: str = ""
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    id: str
    name: str
    title: str = ""
    description: str = ""
    publisher: str = ""
    publisher_title: str = ""
    private: bool = False
    keywords: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    landing_page: str = ""
    licence: str = ""
    # The publisher's own, which ours never replace.
    themes: tuple[str, ...] = ()
    coverage: Coverage = Coverage()
    # Places that the publisher gave by name or IRI, not as a box.
    places: tuple[str, ...] = ()
    # All that a DCAT catalogue said of it, in N-Triples.
    statements: str = ""
    # The two-letter code of the language that it states. Without one, its language is detected.
    language: str = ""
    # On a portal in several languages. The fields above are those of one of them.
    translations: tuple[Translation, ...] = ()


@dataclass(frozen=True)
class ObservedTable:
    """All that is needed to tag and link a table again. Extents and sketches are by column index."""

    name: str
    rows: int
    truncated: bool
    columns: tuple[ColumnObservation, ...]
    extents: dict[int, Extent] = field(default_factory=dict)
    sketches: dict[int, bytes] = field(default_factory=dict)
    dialect: CsvDialect | None = None
    clues: tuple[Clue, ...] = ()


@dataclass(frozen=True)
class Failure:
    kind: str
    message: Message


@dataclass(frozen=True)
class TaggedResource:
    """A resource with both tables and a failure could be read once, but not at the last try."""

    resource: Resource
    tables: tuple[TaggedTable, ...] = ()
    failure: Failure | None = None
    content_hash: str | None = None
    skipped: tuple[Skipped, ...] = ()
    # Seconds since the epoch, when the tables were last known to be the file's.
    read_at: float | None = None


@dataclass(frozen=True)
class Summary:
    """What anyone who may read a dataset is told of it, in pages, search and RDF."""

    tags: tuple[Claim, ...] = ()
    topics: tuple[Claim, ...] = ()
    coverage: Coverage = Coverage()
    column_names: tuple[str, ...] = ()
    column_tags: tuple[str, ...] = ()
    # What it is about, surest first.
    subjects: tuple[Claim, ...] = ()
    # Subjects too unsure to publish, on which no verdict has been given. They are for curators only.
    doubtful: tuple[Claim, ...] = ()

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (*self.tags, *self.topics, *self.subjects)


@dataclass(frozen=True)
class TaggedDataset:
    dataset: Dataset
    summary: Summary
    resources: tuple[TaggedResource, ...]
    model: str
    # Seconds since the epoch, when the result last changed.
    tagged_at: float
