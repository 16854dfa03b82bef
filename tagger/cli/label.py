"""`autotag label`: start a label file from the model's guesses."""

from pathlib import Path

import click

from tagger.cli.options import model_option
from tagger.cli.printing import printable


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="In place of FOLDER/labels.csv.")
@model_option
def label(folder: Path, out: Path | None, model_folder: Path | None) -> None:
    """Write an editable label file for a folder of tables.

    Run again, it adds the files that are new and keeps every row that is there.
    """
    from tagger.cli.console import progress_bars
    from tagger.tagging.model import Model
    from tagger.training.guessing import guess_labels, unlabelled_files
    from tagger.training.labels import UNSURE, read_label_rows, write_labels

    out = out or folder / "labels.csv"
    if out.suffix.lower() != ".csv":
        raise click.BadParameter("it must end in .csv.", param_hint="--out")
    model = Model.load(model_folder)
    kept = read_label_rows(out) if out.exists() else []
    with progress_bars() as progress:
        paths = progress.track(unlabelled_files(folder, out, kept), description="Guessing")
        guessed = [guess_labels(model, path, out) for path in paths]
    added = [guess for file in guessed for guess in file.labels]
    failed = [file for file in guessed if file.error]
    for file in failed:
        click.echo(printable(f"{file.path}: {file.error}"), err=True)
    if added:
        write_labels([*kept, *added], out)
        unsure = sum(guess.tag == UNSURE for guess in added)
        click.echo(
            f"Added {len(added):,} columns to {out}, {unsure:,} of them marked {UNSURE}. Correct its tag column."
        )
    elif kept:
        click.echo(f"{out} already covers every table in {folder}.")
    else:
        raise click.ClickException(f"{folder} holds no table that can be read.")
    if failed:
        raise SystemExit(1)
