"""`autotag subjects`: what listed datasets are about, in the shipped subjects, a thesaurus or a portal's keywords."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from tagger.cli.listings import answer_text, listings_argument, quick_option, read_listings, report_errors, train_option
from tagger.cli.options import EXISTING_FILE, format_option, model_option, seed_option
from tagger.errors import AutotagError
from tagger.tagging.inference import Indexer
from tagger.tagging.listing import ListedDataset, read_datasets
from tagger.tagging.model import Model, check_destination, save_model
from tagger.tagging.results import Claim, percent
from tagger.tagging.vocabulary import Vocabulary


@click.command()
@listings_argument
@click.option("--learn", "catalogue", type=EXISTING_FILE, help="Give the keywords that this listing's datasets use.")
@click.option("--vocabulary", "skos", type=EXISTING_FILE, help="Give the concepts of this SKOS file.")
@click.option("--language", default="", metavar="CODE", help="For labels, and the likeliest where a line states none.")
@click.option("--explain", is_flag=True, help="Say why each subject was given.")
@format_option()
@model_option
@train_option("Learn from each line's subjects instead, and write the networks into this model folder.")
@quick_option
@seed_option
def subjects(
    listings: tuple[Path, ...],
    catalogue: Path | None,
    skos: Path | None,
    language: str,
    explain: bool,
    output_format: str,
    model_folder: Path | None,
    out: Path | None,
    quick: bool,
    seed: int,
) -> None:
    """Give datasets their subjects, from their titles, descriptions and column names."""
    if sum(map(bool, (catalogue, skos, out))) > 1:
        raise click.UsageError("Give only one of --learn, --vocabulary and --train.")
    model = Model.load(model_folder)
    if out:
        _train(listings, model, out, quick, seed)
        return
    datasets, errors = read_listings(listings)
    texts, known = [each.as_text() for each in datasets], model.vocabulary
    if catalogue:
        from tagger.tagging.subjects.keywords import learn_keywords

        examples, more_errors = read_listings([catalogue])
        errors += more_errors
        keywords = learn_keywords([each.as_text(language) for each in examples if not each.private])
        if not keywords.spellings:
            raise AutotagError(
                "\n".join([*map(str, errors), f"No two public datasets of {catalogue} share a keyword."])
            )
        answers, known = Indexer(model, language=language, keywords=keywords).keywords(texts), Vocabulary()
    elif skos:
        from tagger.tagging.subjects.thesaurus import read_thesaurus

        known = Vocabulary(thesaurus=read_thesaurus(skos))
        answers = Indexer(model, known, language=language).concepts(texts)
    else:
        answers = [each.subjects for each in Indexer(model, language=language).about(texts)]
    for dataset, text, claims in zip(datasets, texts, answers, strict=True):
        wanted = language or (skos and text.language) or "en"
        labelled = [(known.label(claim.id, wanted), claim) for claim in claims]
        click.echo(_json(dataset, labelled) if output_format == "json" else _text(dataset, labelled, explain))
    report_errors(errors)


def _json(dataset: ListedDataset, labelled: Sequence[tuple[str, Claim]]) -> str:
    found = [{"id": claim.id, "label": label, **claim.to_dict()} for label, claim in labelled]
    return json.dumps({"id": dataset.id, "subjects": found})


def _text(dataset: ListedDataset, labelled: Sequence[tuple[str, Claim]], explain: bool) -> str:
    said = ", ".join(f"{label} {percent(claim.probability)}" for label, claim in labelled) or "no subject"
    return answer_text(dataset, said, labelled if explain else ())


def _train(listings: tuple[Path, ...], model: Model, out: Path, quick: bool, seed: int) -> None:
    from tagger.training.subjects.networks import train_subjects

    check_destination(out)
    training = train_subjects(
        read_datasets(listings), model, sample=not quick, seed=seed, report=lambda stage: click.echo(stage, err=True)
    )
    save_model(out, parts=training.classifiers, vocabulary_text=model.vocabulary_text, seed=seed)
    click.echo(f"Wrote {', '.join(training.classifiers)} into {out}.")
    for name, (precision, found) in training.figures.items():
        click.echo(f"Cross-validated by portal, {name}: precision {precision:.3f}, found for {found:.3f} of datasets.")
