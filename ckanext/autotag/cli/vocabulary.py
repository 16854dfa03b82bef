"""ckan autotag vocabulary"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ckanext.autotag.cli.model_versions import switching
from ckanext.autotag.database import engine
from tagger.cli.options import EXISTING_FILE
from tagger.store.model_versions import current_version, switch_version
from tagger.store.models import store_model, unpack_model
from tagger.tables.text_files import read_text
from tagger.tagging.model import Model
from tagger.tagging.vocabulary import parse_vocabulary
from tagger.training.adaptation import adapt


@click.group()
def vocabulary() -> None:
    """The portal's own tags, as a TOML file."""


@vocabulary.command()
def show() -> None:
    """Print the portal's own tags."""
    with engine().connect() as db:
        click.echo(current_version(db).vocabulary or "", nl=False)


@vocabulary.command()
@click.argument("file", type=EXISTING_FILE)
def load(file: Path) -> None:
    """Use a file's tags in place of the portal's present ones.

    A tag with a pattern takes effect at once. Any other is learnt by `train`, once curators have given it to columns.
    """
    text = read_text(file)
    own = parse_vocabulary(text, str(file))
    with engine().connect() as db:
        version = current_version(db)
    if text == (version.vocabulary or ""):
        click.echo("That vocabulary is in use already.")
        return
    with TemporaryDirectory() as folder, switching() as db:
        base = unpack_model(db, version.model, Path(folder, "old")) if version.model else Model.load()
        dropped = base.vocabulary.tags.keys() - Model.load().vocabulary.tags.keys() - own.tags.keys()
        if dropped.intersection(base.columns.classes):
            click.echo("The portal's model had learnt a tag that is now gone. Run `ckan autotag train` for a new one.")
            base = Model.load()
        model_id = None
        if text != base.vocabulary_text:
            adapt(base, (), text, Path(folder, "new"))
            store_model(db, model := Model.load(Path(folder, "new")))
            model_id = model.id
        switch_version(db, f"{len(own.tags)} tags of the portal's own", model=model_id, vocabulary=text)
