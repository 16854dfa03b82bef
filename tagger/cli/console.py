"""Output for people: results on standard output, progress on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def console(*, stderr: bool = False) -> Console:
    # Headers and cells are the user's text, so nothing in them is read as markup.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console(stderr=True)) as progress:
        yield progress
