"""`autotag train`: learn a column model from label files."""

from pathlib import Path

import click

from tagger.cli.options import EXISTING_FILE, invent_option, model_option, seed_option

FEW_COLUMNS = 1000


@click.command()
@click.argument("label_files", metavar="LABELS...", nargs=-1, required=True, type=EXISTING_FILE)
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The model folder to write."
)
@click.option("--graph", type=EXISTING_FILE, help="The network to train, in place of the shipped one.")
@click.option("--update", is_flag=True, help="Add the labels to what the shipped model, or --model, has learnt.")
@click.option("--vocabulary", "own_tags", type=EXISTING_FILE, help="A TOML file of tags to add.")
@click.option("--quick", is_flag=True, help="Approximate the posterior over the weights, without PyMC.")
@invent_option
@model_option
@seed_option
def train(
    label_files: tuple[Path, ...],
    out: Path,
    graph: Path | None,
    update: bool,
    own_tags: Path | None,
    quick: bool,
    invent: int,
    model_folder: Path | None,
    seed: int,
) -> None:
    """Learn a model from label files."""
    if update and graph:
        raise click.UsageError("An update keeps the model's own graph, so --update cannot go with --graph.")
    from tagger.tables.text_files import read_text
    from tagger.tagging.model import Model, check_destination, copy_learning, save_model
    from tagger.tagging.vocabulary import parse_vocabulary, shipped_vocabulary
    from tagger.training.columns import train_columns
    from tagger.training.evaluation import evaluate_held_out
    from tagger.training.labelled import read_labelled

    check_destination(out)
    start = Model.load(model_folder)
    own_text = read_text(own_tags) if own_tags else start.vocabulary_text
    vocabulary = shipped_vocabulary() | parse_vocabulary(own_text, str(own_tags))
    tables = read_labelled(label_files, vocabulary)
    training = train_columns(
        tables,
        graph=graph,
        base=start.columns if update else None,
        sample=not quick,
        seed=seed,
        invent=invent,
        report=lambda stage: click.echo(stage, err=True),
    )
    save_model(out, columns=training.classifier, vocabulary_text=own_text, seed=seed)
    copy_learning(start, out)
    evaluation = evaluate_held_out(training, tables, vocabulary)
    click.echo(f"Learnt from {len(evaluation.outcomes):,} columns of {len(tables):,} tables, and wrote {out}.")
    score = evaluation.overall
    click.echo(f"Cross-validated: precision {score.precision:.3f}, recall {score.recall:.3f}, F1 {score.f1:.3f}.")
    if training.convergence:
        click.echo(f"PyMC converged: {training.convergence}.")
    if not update and len(evaluation.outcomes) < FEW_COLUMNS:
        click.echo("This model knows these few columns alone. With --update it keeps what the shipped one knows.")
