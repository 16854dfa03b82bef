"""What the commands that read datasets from JSON Lines share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import click

from tagger.cli.options import EXISTING_FILE
from tagger.errors import AutotagError
from tagger.tagging.listing import ListedDataset, read_listing
from tagger.tagging.results import Claim

listings_argument = click.argument("listings", metavar="DATASETS.jsonl...", nargs=-1, required=True, type=EXISTING_FILE)
quick_option = click.option(
    "--quick", is_flag=True, help="In training, approximate the posterior over the weights, without PyMC."
)


def train_option(text: str) -> Callable:
    return click.option("--train", "out", type=click.Path(file_okay=False, path_type=Path), help=text)


def read_listings(paths: Iterable[Path]) -> tuple[list[ListedDataset], list[AutotagError]]:
    lines = [line for path in paths for line in read_listing(path)]
    datasets = [line for line in lines if isinstance(line, ListedDataset)]
    return datasets, [line for line in lines if isinstance(line, AutotagError)]


def answer_text(dataset: ListedDataset, said: str, explained: Sequence[tuple[str, Claim]]) -> str:
    """A line for the dataset, and one for the reasons of each named claim."""
    from tagger.cli.printing import printable

    name = (dataset.title or "(no id)") if dataset.id is None else dataset.id
    reasons = [f"  {label}: {'; '.join(claim.reasons)}" for label, claim in explained if claim.reasons]
    return "\n".join(map(printable, [f"{name}: {said}", *reasons]))


def report_errors(errors: Sequence[AutotagError]) -> None:
    if errors:
        click.echo("\n".join(map(str, errors)), err=True)
        raise click.exceptions.Exit(1)
