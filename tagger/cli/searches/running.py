"""What the searches share: their options, their progress and their history."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tagger.cli.console import progress_bars
from tagger.cli.options import format_option, seed_option
from tagger.evolve.engine import Evolution, Generation, Settings
from tagger.evolve.selection import SELECTIONS

NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)
_ENDINGS = {
    "generations": "",
    "target": ", when it reached the target",
    "stalled": ", when progress stalled",
    "interrupted": ", when it was interrupted",
}

history_option = click.option("--history", type=NEW_FOLDER, help="A folder for the lineage and a plot of fitness.")


def engine_options(command: Callable) -> Callable:
    options = [
        click.option("--population", type=click.IntRange(2, 10_000), help="How many live at a time."),
        click.option("--generations", type=click.IntRange(1, 100_000), help="The most generations to breed."),
        click.option("--selection", type=click.Choice(list(SELECTIONS)), help="How parents are chosen."),
        click.option("--doomsday", type=click.IntRange(1), help="Restart after so many generations without progress."),
        click.option("--patience", type=click.IntRange(1), help="Stop after so many generations without progress."),
        click.option("--stop-at", type=float, help="Stop at this fitness."),
        seed_option,
        format_option(),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def chosen_settings(defaults: Settings, options: Mapping[str, Any]) -> Settings:
    return replace(defaults, **{name: value for name, value in options.items() if value is not None})


@contextmanager
def watched(settings: Settings, generations: int | None = None) -> Iterator[Settings]:
    with progress_bars() as progress:
        task = progress.add_task("Evolving", total=generations or settings.generations)

        def watch(generation: Generation) -> None:
            progress.update(task, advance=1, description=f"Best fitness {generation.best:.4f}")

        yield replace(settings, watch=watch)


def effort(stages: Sequence[Evolution]) -> str:
    generations, tried = sum(len(stage.generations) for stage in stages), sum(stage.evaluations for stage in stages)
    return f"The search ended after {generations:,} generations and {tried:,} evaluations{_ENDINGS[stages[-1].stop]}."


def make_room(out: Path | None, *inputs: Path | None) -> None:
    """Called before the work, so that a wrong path costs neither an input nor a curator's answers."""
    if out is None:
        return
    if out.exists() and any(path and out.samefile(path) for path in inputs):
        raise click.UsageError(f"{out} is one of the inputs, and would be overwritten.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.UsageError(f"{out} cannot be written: {error.strerror}.") from error
