"""Column tags in languages that the model has no labelled table of: python -m benchmarks.languages CORPUS

It trains on the English tables of train.csv and on tables invented from the language folders, and scores world.csv.
"""

import tempfile
from pathlib import Path

import click

from tagger.languages import ENGLISH
from tagger.tagging.model import Model, save_model
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.columns import train_columns
from tagger.training.evaluation import evaluate_model
from tagger.training.labelled import read_labelled


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--invent", default=2000, show_default=True, help="Tables to invent.")
def main(corpus: Path, invent: int) -> None:
    train, world = (
        read_labelled([corpus / f"columns/{name}.csv"], shipped_vocabulary()) for name in ("train", "world")
    )
    english = [table for table in train if all(label.language.startswith(ENGLISH) for label in table.labels.values())]
    with tempfile.TemporaryDirectory() as folder:
        save_model(Path(folder), columns=train_columns(english, sample=False, folds=2, invent=invent).classifier)
        evaluation = evaluate_model(Model.load(folder), world)
    scores = evaluation.by_language | {"money": evaluation.by_tag["money"], "all": evaluation.overall}
    for name, score in scores.items():
        click.echo(f"{name:6} {score.present:4} columns  precision {score.precision:.3f}  F1 {score.f1:.3f}")


if __name__ == "__main__":
    main()
