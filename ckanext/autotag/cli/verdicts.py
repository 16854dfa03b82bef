"""ckan autotag verdicts"""

from functools import cache
from pathlib import Path

import click
from ckan import model

from ckanext.autotag.catalogue import PortalCatalogue
from ckanext.autotag.database import engine
from ckanext.autotag.extensions import amend, vocabulary
from ckanext.autotag.jobs.queueing import wake_workers
from ckanext.autotag.search.indexing import reindex_in_batches
from ckanext.autotag.settings import country
from tagger.cli.options import EXISTING_FILE
from tagger.cli.printing import printable
from tagger.errors import AutotagError
from tagger.pipeline.curation import Curator, give
from tagger.pipeline.describer import Describer
from tagger.tagging.records import Dataset
from tagger.training.verdict_labels import export_verdicts, read_verdicts


@click.group()
def verdicts() -> None:
    """Move curators' verdicts in and out as a label file."""


@verdicts.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export(file: Path) -> None:
    """Write every verdict, those on private datasets too."""
    with engine().connect() as db:
        click.echo(f"Wrote {export_verdicts(db, file, cache(_find)):,} verdicts.")


@verdicts.command("import")
@click.argument("file", type=EXISTING_FILE)
def load(file: Path) -> None:
    """Put a label file's verdicts into effect. Importing one twice changes nothing."""
    with engine().begin() as db:
        known = vocabulary(db)
        found, problems = read_verdicts(db, file, cache(_find), known, Curator("import"))
        changed = give(db, Describer(known, amend, country=country()), found)
    wake_workers()
    reindex_in_batches(changed)
    click.echo(f"Imported {len(found):,} verdicts.")
    if problems:
        raise AutotagError("\n".join([f"{len(problems):,} rows were left out:", *map(printable, problems)]))


def _find(reference: str) -> Dataset | None:
    package = model.Package.get(reference)
    return next(iter(PortalCatalogue().datasets([package.id])), None) if package else None
