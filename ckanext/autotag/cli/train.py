"""ckan autotag train"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
import sqlalchemy as sa
from ckan.plugins import toolkit as tk
from sqlalchemy.engine import Connection

from ckanext.autotag.catalogue import PortalCatalogue, package, taggable
from ckanext.autotag.cli.model_versions import switching
from ckanext.autotag.database import engine
from ckanext.autotag.settings import suffix
from tagger.cli.options import EXISTING_FILE, seed_option
from tagger.errors import AutotagError
from tagger.evolve.matchers.portal import retune_duplicates
from tagger.languages import language_code
from tagger.store.judged import judged_tables, subject_verdicts
from tagger.store.links.pairs import judge_again
from tagger.store.model_versions import current_version, load_vocabulary, switch_version
from tagger.store.models import store_model, unpack_model
from tagger.store.results import load_summaries
from tagger.tagging.dataset_text import DatasetText, dataset_text
from tagger.tagging.model import Model, copy_learning, save_model
from tagger.tagging.records import Summary
from tagger.training.adaptation import adapt
from tagger.training.subjects.portal import learn_portal

_PAGE = 500


@click.command()
@click.argument("label_files", metavar="[LABELS]...", nargs=-1, type=EXISTING_FILE)
@click.option("--dry-run", is_flag=True, help="Report what would be gained, and change nothing.")
@seed_option
def train(label_files: tuple[Path, ...], dry_run: bool, seed: int) -> None:
    """Learn from the portal's verdicts, its public datasets' keywords and any label files."""
    with TemporaryDirectory() as folder:
        with engine().connect() as db:
            matcher = _retuned_matcher(db, seed)
            model = _trained_model(db, label_files, Path(folder), seed)
        if not (model or matcher):
            raise AutotagError("Nothing better was learnt, so nothing was changed.")
        if dry_run:
            return
        with switching() as db:
            if model:
                store_model(db, model)
            changes = {"model": model and model.id, "matcher": matcher}
            switch_version(db, "trained on the portal", **{name: value for name, value in changes.items() if value})
            if matcher:
                judge_again(db)
            click.echo("Switched. `ckan autotag rollback` undoes it.")


def _trained_model(db: Connection, label_files: tuple[Path, ...], folder: Path, seed: int) -> Model | None:
    version, new = current_version(db), folder / "new"
    current = unpack_model(db, version.model, folder / "current") if version.model else Model.load()
    save_model(new, vocabulary_text=version.vocabulary or "")
    copy_learning(_adapted_model(db, label_files, folder / "columns", seed) or current, new, ["columns"])
    verdicts = subject_verdicts(db, known := load_vocabulary(db, version))
    lessons = learn_portal(list(_public_datasets(db)), verdicts, known, new, seed=seed)
    click.echo("\n".join(lessons.lines()))
    model = Model.load(new)
    return None if model.id == current.id else model


def _public_datasets(db: Connection) -> Iterator[DatasetText]:
    """Oldest first, and as CKAN has them now: the store may not yet know that one has become private."""
    public = sa.select(package.c.id).where(taggable(), ~package.c.private)
    ids = db.execute(public.order_by(package.c.metadata_created, package.c.id)).scalars().all()
    language = language_code(tk.config["ckan.locale_default"] or "")
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        records, summaries = {each.id: each for each in PortalCatalogue().datasets(page)}, load_summaries(db, page)
        for record in (records[key] for key in page if key in records and not records[key].private):
            # Another portal's automatic keywords come with the datasets that are harvested from it.
            keywords = [each for each in record.keywords if not (suffix() and each.endswith(suffix()))]
            text = dataset_text(record, summaries.get(record.id, Summary()))
            yield replace(text, keywords=keywords, likely_language=language)


def _adapted_model(db: Connection, label_files: tuple[Path, ...], folder: Path, seed: int) -> Model | None:
    version, judged = current_version(db), list(judged_tables(db))
    if not (judged or label_files):
        click.echo("There are no verdicts on columns yet.")
        return None
    adaptation = adapt(Model.load(), judged, version.vocabulary or "", folder, seed, label_files)
    click.echo("\n".join(adaptation.lines()))
    if adaptation.worse:
        click.echo("The new model of columns is worse.")
    return None if adaptation.worse else Model.load(folder)


def _retuned_matcher(db: Connection, seed: int) -> str | None:
    if not (retuning := retune_duplicates(db, Random(seed))):
        click.echo("There are too few verdicts on duplicates to retune their finder.")
        return None
    click.echo(
        f"Learnt from {retuning.answers:,} answers about duplicates."
        f" On those held out, F1 was {retuning.before.f1:.2f} before and {retuning.after.f1:.2f} after."
    )
    return retuning.matcher
