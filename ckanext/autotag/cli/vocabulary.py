"""ckan autotag vocabulary"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ckanext.autotag.cli.model_versions import switching
from ckanext.autotag.database import engine
from tagger.cli.options import EXISTING_FILE
from tagger.store.model_versions import current_version, load_vocabulary, switch_version
from tagger.store.models import store_model, unpack_model
from tagger.tables.text_files import read_text
from tagger.tagging.model import Model, copy_learning, save_model
from tagger.tagging.subjects.checks import check_subjects
from tagger.tagging.vocabulary import parse_vocabulary
from tagger.training.adaptation import adapt


@click.group()
def vocabulary() -> None:
    """The portal's own tags, subjects and terms, as a TOML file."""


@vocabulary.command()
def show() -> None:
    """Print the file that was loaded."""
    with engine().connect() as db:
        click.echo(current_version(db).vocabulary or "", nl=False)


@vocabulary.command()
@click.argument("file", type=EXISTING_FILE)
def load(file: Path) -> None:
    """Use a file's tags and subjects in place of the portal's present ones.

    Subjects, terms and a tag with a pattern take effect at once.
    Any other tag is learnt by `train`, once curators have given it to columns.
    """
    text = read_text(file)
    own = parse_vocabulary(text, str(file))
    with engine().connect() as db:
        version = current_version(db)
        check_subjects(text, str(file), load_vocabulary(db, replace(version, vocabulary=None)))
    if text == (version.vocabulary or ""):
        click.echo("That vocabulary is in use already.")
        return
    with TemporaryDirectory() as folder, switching() as db:
        new = Path(folder, "new")
        old = base = unpack_model(db, version.model, Path(folder, "old")) if version.model else Model.load()
        dropped = base.vocabulary.tags.keys() - Model.load().vocabulary.tags.keys() - own.tags.keys()
        if dropped.intersection(base.columns.classes):
            click.echo("The portal's model had learnt a tag that is now gone. Run `ckan autotag train` for a new one.")
            base = Model.load()
        if text == base.vocabulary_text:
            save_model(new)
        else:
            adapt(base, (), text, new)
        copy_learning(old, new)
        model = Model.load(new)
        if own_model := model.id != Model.load().id:
            store_model(db, model)
        note = f"{len(own.tags)} tags and {len(own.subjects)} subjects of the portal's own"
        switch_version(db, note, model=model.id if own_model else None, vocabulary=text)
