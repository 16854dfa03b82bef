"""`autotag evolve rules`."""

import json
from collections.abc import Iterable
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import click

from tagger.cli.options import EXISTING_FILE
from tagger.cli.printing import printable
from tagger.cli.searches import running
from tagger.errors import AutotagError
from tagger.evolve.history import write_history
from tagger.evolve.rules import tabular
from tagger.evolve.rules.genomes import RuleSet
from tagger.links.matching.linkage import field_name
from tagger.tables.records import read_records, write_csv


@click.command()
@click.argument("train", type=EXISTING_FILE)
@click.option("--target", required=True, help="The column to predict.")
@click.option("--test", type=EXISTING_FILE, help="Rows to predict. They are scored if they have the target column.")
@click.option("--predictions", type=running.NEW_FILE, help="The CSV file to write, one prediction a test row.")
@running.history_option
@running.engine_options
def rules(
    train: Path,
    target: str,
    test: Path | None,
    predictions: Path | None,
    history: Path | None,
    seed: int,
    output_format: str,
    **engine: Any,
) -> None:
    """Evolve up to ten readable rules that predict one column of TRAIN from the others."""
    if predictions and not test:
        raise click.UsageError("--predictions needs --test.")
    running.make_room(predictions, train, test)
    rng, columns = Random(seed), read_records(train, required=(target,))
    unseen = _named_like(columns, read_records(test)) if test else None
    problem = tabular.pose(columns, target, rng)
    with running.watched(running.chosen_settings(tabular.SETTINGS, engine)) as settings:
        stages = problem.search(settings, rng)
    best = stages[-1].best
    accuracy = {}
    if problem.held_out:
        accuracy["held_out"] = problem.accuracy(problem.held_out, stages[0].best)
        accuracy["commonest_value"] = problem.accuracy(problem.held_out, ())
    if unseen:
        if absent := [name for name in problem.columns_used(best) if name not in unseen]:
            raise AutotagError(f"{test} has no column {absent[0]!r}, which the rules test.")
        guesses = problem.predict(best, unseen)
        if hits := [guess == cell for guess, cell in zip(guesses, unseen.get(target, ()), strict=False) if cell]:
            accuracy["test"] = fmean(hits)
        if predictions:
            write_csv(predictions, (target,), [(guess,) for guess in guesses])
    if history:
        write_history(stages, history, lambda genome: list(map(problem.describe, genome)))
    _report(problem, best, accuracy, output_format)
    click.echo(running.effort(stages), err=output_format == "json")


def _named_like(names: Iterable[str], columns: dict[str, list[str]]) -> dict[str, list[str]]:
    spellings = {field_name(name): name for name in names}
    return {spellings.get(field_name(name), name): cells for name, cells in columns.items()}


def _report(problem: tabular.RuleProblem, best: RuleSet, accuracy: dict[str, float], output_format: str) -> None:
    ranked = sorted(best, key=lambda rule: (-rule.outcome, -problem.precision(rule)[1]))
    measured = [(problem.describe(rule), *problem.precision(rule)) for rule in ranked]
    if output_format == "json":
        listed = [dict(zip(("rule", "precision", "rows"), each, strict=True)) for each in measured]
        click.echo(json.dumps({"rules": listed, "otherwise": problem.outcomes[0], "accuracy": accuracy}))
        return
    for text, precision, rows in measured:
        click.echo(printable(f"{text}  ({precision:.0%} of {rows:,})"))
    click.echo(printable(f"otherwise -> {problem.outcomes[0]}") + "\n")
    if "held_out" in accuracy:
        baseline = f"always the commonest value: {accuracy['commonest_value']:.3f}"
        click.echo(f"Accuracy on training rows held out: {accuracy['held_out']:.3f} ({baseline}).")
    if "test" in accuracy:
        click.echo(f"Accuracy on the test rows: {accuracy['test']:.3f}.")
