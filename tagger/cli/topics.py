"""`autotag topics`: what listed datasets are about, or learn that from them."""

import json
from pathlib import Path

import click

from tagger.cli.listings import answer_text, listings_argument, quick_option, read_listings, report_errors, train_option
from tagger.cli.options import format_option, model_option, seed_option
from tagger.tagging.inference import About, Indexer
from tagger.tagging.listing import ListedDataset, read_datasets
from tagger.tagging.model import Model, check_destination, save_model
from tagger.tagging.results import percent


@click.command()
@listings_argument
@format_option()
@model_option
@click.option("--explain", is_flag=True, help="Say why each topic was given.")
@train_option("Learn from each line's topic instead, and write the network into this model folder.")
@quick_option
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
    datasets, errors = read_listings(listings)
    for dataset, about in zip(datasets, Indexer(model).about([each.as_text() for each in datasets]), strict=True):
        click.echo(_json(dataset, about) if output_format == "json" else _text(dataset, about, explain))
    report_errors(errors)


def _json(dataset: ListedDataset, about: About) -> str:
    likeliest = [claim.to_dict() for claim in about.likeliest_topics]
    return json.dumps({"id": dataset.id, "topics": likeliest, "published": [claim.id for claim in about.topics]})


def _text(dataset: ListedDataset, about: About, explain: bool) -> str:
    published = {claim.id for claim in about.topics}
    said = ", ".join(f"{claim.id} {percent(claim.probability)}" for claim in about.topics) or "no topic"
    others = [f"{c.id} {percent(c.probability)}" for c in about.likeliest_topics if c.id not in published]
    explained = [(claim.id, claim) for claim in about.topics if explain]
    return answer_text(dataset, f"{said} (not published: {', '.join(others)})", explained)


def _train(listings: tuple[Path, ...], model: Model, out: Path, quick: bool, seed: int) -> None:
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
