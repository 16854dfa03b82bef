"""`autotag topics`: what listed datasets are about, or learn that from them."""

import json
from pathlib import Path

import click

from tagger.cli.options import EXISTING_FILE, format_option, model_option, seed_option
from tagger.errors import AutotagError
from tagger.tagging.model import Model, check_destination, save_model
from tagger.tagging.results import Claim, percent
from tagger.tagging.topics.inference import infer_topics, published_topics
from tagger.tagging.topics.listing import ListedDataset, read_listing


@click.command()
@click.argument("listings", metavar="DATASETS.jsonl...", nargs=-1, required=True, type=EXISTING_FILE)
@format_option()
@model_option
@click.option("--explain", is_flag=True, help="Say why each topic was given.")
@click.option(
    "--train",
    "out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Learn from each line's topic instead, and write the network into this model folder.",
)
@click.option("--quick", is_flag=True, help="In training, approximate the posterior over the weights, without PyMC.")
@seed_option
def topics(
    listings: tuple[Path, ...],
    output_format: str,
    model_folder: Path | None,
    explain: bool,
    out: Path | None,
    quick: bool,
    seed: int,
) -> None:
    """Say what datasets are about, from their titles, descriptions and column names."""
    model = Model.load(model_folder)
    if out:
        _train(listings, model, out, quick, seed)
        return
    lines = [line for path in listings for line in read_listing(path)]
    datasets = [line for line in lines if isinstance(line, ListedDataset)]
    answers = zip(datasets, infer_topics(model, [each.as_input() for each in datasets]), strict=True)
    for dataset, claims in answers:
        click.echo(_json(dataset, claims) if output_format == "json" else _text(dataset, claims, explain))
    if errors := [line for line in lines if isinstance(line, AutotagError)]:
        click.echo("\n".join(map(str, errors)), err=True)
        raise click.exceptions.Exit(1)


def _json(dataset: ListedDataset, claims: tuple[Claim, ...]) -> str:
    published = [claim.id for claim in published_topics(claims)]
    return json.dumps({"id": dataset.id, "topics": [claim.to_dict() for claim in claims], "published": published})


def _text(dataset: ListedDataset, claims: tuple[Claim, ...], explain: bool) -> str:
    from tagger.cli.printing import printable

    published = published_topics(claims)
    said = ", ".join(f"{claim.id} {percent(claim.probability)}" for claim in published) or "no topic"
    others = ", ".join(f"{claim.id} {percent(claim.probability)}" for claim in claims[len(published) :])
    name = (dataset.title or "(no id)") if dataset.id is None else dataset.id
    reasons = [f"  {claim.id}: {'; '.join(claim.reasons)}" for claim in published if explain and claim.reasons]
    return "\n".join(map(printable, [f"{name}: {said} (not published: {others})", *reasons]))


def _train(listings: tuple[Path, ...], model: Model, out: Path, quick: bool, seed: int) -> None:
    from tagger.training.topics.cases import read_datasets
    from tagger.training.topics.network import train_topics

    check_destination(out)
    datasets = read_datasets(listings)
    training = train_topics(
        datasets, model, sample=not quick, seed=seed, report=lambda stage: click.echo(stage, err=True)
    )
    save_model(out, topics=training.classifier, vocabulary_text=model.vocabulary_text, seed=seed)
    click.echo(f"Learnt from {sum(bool(each.topic) for each in datasets):,} datasets, and wrote {out}.")
    click.echo(
        f"Cross-validated by portal: {training.accuracy:.3f} right first time, "
        f"{training.accuracy_of_surest_half:.3f} on the surest half."
    )
