"""ckan autotag rollback"""

import click

from ckanext.autotag.cli.model_versions import switching
from tagger.store.links.pairs import judge_again
from tagger.store.model_versions import roll_back_version


@click.command()
def rollback() -> None:
    """Undo the last change of model, vocabulary or rules."""
    with switching() as db:
        version = roll_back_version(db)
        judge_again(db)
        click.echo(f"Now in use: {version.note or 'the shipped model'}.")
