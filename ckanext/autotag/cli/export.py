"""ckan autotag export"""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

import click
from ckan import model
from ckan.plugins import toolkit as tk
from sqlalchemy.engine import Connection

from ckanext.autotag.database import engine
from ckanext.autotag.extensions import vocabulary
from ckanext.autotag.logic.access import linkable, readable
from ckanext.autotag.logic.restrictions import newly_restricted
from ckanext.autotag.settings import site_address, suffix
from tagger.export.entries import Entry, public_entries
from tagger.export.rdf.documents import BY_EXTENSION, SYNTAXES, write_catalogue
from tagger.export.rdf.listing import Catalogue, dataset_description
from tagger.export.rdf.publication import Publication
from tagger.formats import replacing
from tagger.store.links.series import public_series

_PAGE = 200


@click.command()
@click.option("--format", "syntax", type=click.Choice(list(SYNTAXES)), help="By default as --out ends, or turtle.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="A file, in place of standard output.")
def export(syntax: str | None, out: Path | None) -> None:
    """Write every public dataset, with its tags, columns and links, as one RDF document."""
    syntax = syntax or BY_EXTENSION.get(out.suffix[1:] if out else "", "turtle")
    title, site = tk.config["ckan.site_title"], site_address()
    catalogue = Catalogue(title, tk.config["ckan.site_description"] or "", title, site)
    writing = replacing(out) if out else nullcontext(sys.stdout)
    with engine().connect() as db, writing as file:
        series = public_series(db, lambda ids: linkable(db, ids, None))
        publication = Publication(vocabulary(db), suffix(), site).with_series(series)
        datasets = (dataset_description(*entry, publication) for entry in _open_to_all(db))
        write_catalogue(file.buffer, catalogue, datasets, publication, syntax)
        file.flush()


def _open_to_all(db: Connection) -> Iterator[Entry]:
    """CKAN has the last word: another plugin may hide a dataset that is not marked private."""
    entries = public_entries(db)
    while page := list(islice(entries, _PAGE)):
        ids = {tagged.dataset.id for tagged, _ in page} | {link.other for _, links in page for link in links}
        public = set(readable(ids - newly_restricted(db, ids), None))
        model.Session.remove()
        for tagged, links in page:
            if tagged.dataset.id in public:
                yield tagged, [link for link in links if link.other in public]
