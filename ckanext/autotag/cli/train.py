"""ckan autotag train"""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
from sqlalchemy.engine import Connection

from ckanext.autotag.cli.model_versions import switching
from ckanext.autotag.database import engine
from tagger.cli.options import EXISTING_FILE, seed_option
from tagger.errors import AutotagError
from tagger.evolve.matchers.portal import retune_duplicates
from tagger.store.judged import judged_tables
from tagger.store.links.pairs import judge_again
from tagger.store.model_versions import current_version, switch_version
from tagger.store.models import store_model
from tagger.tagging.model import Model
from tagger.training.adaptation import adapt


@click.command()
@click.argument("label_files", metavar="[LABELS]...", nargs=-1, type=EXISTING_FILE)
@click.option("--dry-run", is_flag=True, help="Report what would be gained, and change nothing.")
@seed_option
def train(label_files: tuple[Path, ...], dry_run: bool, seed: int) -> None:
    """Add the portal's verdicts, and any label files, to the shipped model, and retune the duplicate finder."""
    with TemporaryDirectory() as folder:
        with engine().connect() as db:
            matcher = _retuned_matcher(db, seed)
            model = _adapted_model(db, label_files, Path(folder), seed)
        if not (model or matcher):
            raise AutotagError("Nothing better was learnt, so nothing was changed.")
        if dry_run:
            return
        with switching() as db:
            if model:
                store_model(db, model)
            changes = {"model": model and model.id, "matcher": matcher}
            switch_version(db, "trained on verdicts", **{name: value for name, value in changes.items() if value})
            if matcher:
                judge_again(db)
            click.echo("Switched. `ckan autotag rollback` undoes it.")


def _adapted_model(db: Connection, label_files: tuple[Path, ...], folder: Path, seed: int) -> Model | None:
    version, judged = current_version(db), list(judged_tables(db))
    if not (judged or label_files):
        click.echo("There are no verdicts on columns yet.")
        return None
    adaptation = adapt(Model.load(), judged, version.vocabulary or "", folder, seed, label_files)
    click.echo("\n".join(adaptation.lines()))
    model = Model.load(folder)
    if adaptation.worse or model.id == version.model:
        click.echo("The new model is worse." if adaptation.worse else "That model is in use already.")
        return None
    return model


def _retuned_matcher(db: Connection, seed: int) -> str | None:
    if not (retuning := retune_duplicates(db, Random(seed))):
        click.echo("There are too few verdicts on duplicates to retune their finder.")
        return None
    click.echo(
        f"Learnt from {retuning.answers:,} answers about duplicates."
        f" On those held out, F1 was {retuning.before.f1:.2f} before and {retuning.after.f1:.2f} after."
    )
    return retuning.matcher
