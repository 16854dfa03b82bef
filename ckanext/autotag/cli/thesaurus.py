"""ckan autotag thesaurus"""

from pathlib import Path

import click

from ckanext.autotag.cli.model_versions import switching
from ckanext.autotag.database import engine
from tagger.cli.options import EXISTING_FILE
from tagger.errors import AutotagError
from tagger.languages import language_code
from tagger.store.model_versions import current_version, save_model_archive, switch_version
from tagger.tagging.subjects.thesaurus import read_thesaurus


@click.group()
def thesaurus() -> None:
    """A SKOS thesaurus whose concepts are given beside the shipped subjects."""


@thesaurus.command()
@click.argument("file", type=EXISTING_FILE)
@click.option("--language", "languages", multiple=True, metavar="CODE", help="Keep only these languages' labels.")
def load(file: Path, languages: tuple[str, ...]) -> None:
    """Use a SKOS file's concepts, in place of any that were loaded before. It needs no training."""
    concepts = read_thesaurus(file, {language_code(each) or each for each in languages})
    with engine().connect() as db:
        if current_version(db).thesaurus == concepts.id:
            click.echo("That thesaurus is in use already.")
            return
    with switching() as db:
        save_model_archive(db, concepts.id, concepts.packed)
        switch_version(db, f"a thesaurus of {len(concepts):,} concepts", thesaurus=concepts.id)
        click.echo(f"Loaded {len(concepts):,} concepts.")


@thesaurus.command()
def remove() -> None:
    """Stop giving the thesaurus's concepts."""
    with switching() as db:
        if not current_version(db).thesaurus:
            raise AutotagError("No thesaurus is loaded.")
        switch_version(db, "no thesaurus", thesaurus=None)
