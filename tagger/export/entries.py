"""What every export is made from: the public view of each dataset, with its links to other public ones."""

from collections.abc import Iterator, Sequence

from sqlalchemy.engine import Connection

from tagger.links.cards import MOST_LINKS
from tagger.store.links.reading import Link, load_links
from tagger.store.results import public_pages
from tagger.tagging.records import TaggedDataset

Entry = tuple[TaggedDataset, Sequence[Link]]


def public_entries(db: Connection, every_link: bool = False) -> Iterator[Entry]:
    for page in public_pages(db):
        links = load_links(db, [tagged.dataset.id for tagged in page], most=None if every_link else MOST_LINKS)
        for tagged in page:
            yield tagged, links[tagged.dataset.id]
