"""ckan autotag rollback"""

import click

from ckanext.autotag.cli.editions import switching
from tagger.catalogue.links.pairs import judge_again
from tagger.catalogue.store.editions import roll_back_edition


@click.command()
def rollback() -> None:
    """Undo the last change of model, vocabulary or rules."""
    with switching() as db:
        edition = roll_back_edition(db)
        judge_again(db)
        click.echo(f"Now in use: {edition.note or 'the shipped model'}.")
