"""Column tags in languages that the model has no labelled table of: python -m benchmarks.languages CORPUS

Each round trains on every label but those of some languages, and scores on those languages' tables of world.csv.
"""

import tempfile
from pathlib import Path

import click

from tagger.tagging.model import Model, save_model
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.training.columns import train_columns
from tagger.training.evaluation import Evaluation, Score, evaluate_model
from tagger.training.labelled import LabelledTable, read_labelled

# Close relatives are left out together, so that one cannot stand in for another.
FAMILIES = (("de", "nl", "pl", "fi"), ("no", "sv"), ("es", "pt", "it", "fr"))


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--invent", default=2000, show_default=True, help="Tables to invent from the language folders.")
def main(corpus: Path, invent: int) -> None:
    train, dev, world = (
        read_labelled([corpus / f"columns/{name}.csv"], shipped_vocabulary()) for name in ("train", "dev", "world")
    )
    outcomes = []
    for family in FAMILIES:
        others = [table for table in (*train, *dev, *world) if _language(table) not in family]
        with tempfile.TemporaryDirectory() as folder:
            save_model(Path(folder), columns=train_columns(others, sample=False, folds=2, invent=invent).classifier)
            unseen = [table for table in world if _language(table) in family]
            outcomes += evaluate_model(Model.load(folder), unseen).outcomes
    evaluation = Evaluation(outcomes)
    for name, score in (*evaluation.by_language.items(), ("money", evaluation.by_tag["money"])):
        _show(name, score)
    _show("all", evaluation.overall)


def _language(table: LabelledTable) -> str:
    return next(iter(table.labels.values())).language.partition("-")[0]


def _show(name: str, score: Score) -> None:
    click.echo(f"{name:6} {score.present:4} columns  precision {score.precision:.3f}  F1 {score.f1:.3f}")


if __name__ == "__main__":
    main()
