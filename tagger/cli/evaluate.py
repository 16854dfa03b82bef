"""`autotag evaluate`: score column tags against a label file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagger.cli.options import EXISTING_FILE, engine_option, format_option, invent_option, model_option, seed_option
from tagger.cli.printing import printable

if TYPE_CHECKING:
    from tagger.training.evaluation import Evaluation, Score

MISTAKES = 8


@click.command()
@click.argument("label_files", metavar="LABELS...", nargs=-1, required=True, type=EXISTING_FILE)
@click.option(
    "--folds", type=click.IntRange(2, 20), help="Cross-validate by source, training on the labels themselves."
)
@click.option("--graph", type=EXISTING_FILE, help="With --folds: the network to train, in place of the shipped one.")
@click.option("--hide-headers", is_flag=True, help="Tag from the values alone.")
@click.option(
    "--plots",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder in which to draw confusion.svg and reliability.svg.",
)
@invent_option
@model_option
@engine_option
@format_option()
@seed_option
def evaluate(
    label_files: tuple[Path, ...],
    folds: int | None,
    graph: Path | None,
    hide_headers: bool,
    plots: Path | None,
    invent: int,
    model_folder: Path | None,
    engine: str,
    output_format: str,
    seed: int,
) -> None:
    """Score a model against label files."""
    if (graph or invent) and not folds:
        raise click.UsageError("--graph and --invent need --folds.")
    if folds and engine != "exact":
        raise click.UsageError("--folds uses the exact engine.")
    from tagger.tagging.model import Model
    from tagger.training.evaluation import evaluate_held_out, evaluate_model
    from tagger.training.labelled import read_labelled

    model = Model.load(model_folder)
    tables = read_labelled(label_files, model.vocabulary)
    if hide_headers:
        tables = [table.without_headers() for table in tables]
    if folds:
        from tagger.training.columns import train_columns

        training = train_columns(
            tables,
            graph=graph,
            sample=False,
            folds=folds,
            seed=seed,
            invent=invent,
            report=lambda stage: click.echo(stage, err=True),
        )
        evaluation = evaluate_held_out(training, tables, model.vocabulary)
    else:
        evaluation = evaluate_model(model, tables, engine, seed)
    click.echo(json.dumps(_figures(evaluation)) if output_format == "json" else "\n".join(_lines(evaluation)))
    if plots:
        from tagger.bayes.figures import save_figure
        from tagger.training.evaluation_plots import confusion_figure, reliability_figure

        save_figure(confusion_figure(evaluation), plots / "confusion.svg")
        save_figure(reliability_figure(evaluation), plots / "reliability.svg")


def _figures(evaluation: "Evaluation") -> dict[str, object]:
    def figures(score: "Score") -> dict[str, float]:
        rates = {name: round(getattr(score, name), 4) for name in ("precision", "recall", "f1")}
        return rates | {"labelled": score.present}

    return figures(evaluation.overall) | {
        "macro_f1": round(evaluation.macro_f1, 4),
        "calibration_error": round(evaluation.calibration_error, 4),
        "tags": {tag: figures(score) for tag, score in evaluation.by_tag.items()},
        "languages": {language: figures(score) for language, score in evaluation.by_language.items()},
    }


def _lines(evaluation: "Evaluation") -> list[str]:
    def section(title: str, scores: Mapping[str, "Score"]) -> list[str]:
        rows = [
            f"{printable(name):20} {score.present:8,} {score.precision:10.3f} {score.recall:7.3f} {score.f1:6.3f}"
            for name, score in scores.items()
        ]
        return [f"{title:20} Labelled  Precision  Recall     F1", *rows, ""] if rows else []

    mistakes = [
        printable(f"{count:5,}  {truth} tagged as {tag}")
        for (truth, tag), count in evaluation.confusion.most_common()
        if truth != tag
    ]
    return [
        *section("Tag", evaluation.by_tag),
        *section("Language", evaluation.by_language),
        *(["Commonest mistakes", *mistakes[:MISTAKES], ""] if mistakes else []),
        *section("", {"All": evaluation.overall}),
        f"Macro F1 {evaluation.macro_f1:.3f}, calibration error {evaluation.calibration_error:.3f}",
    ]
