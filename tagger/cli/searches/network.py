"""`autotag evolve features` and `autotag evolve structure`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import click

from tagger.cli.options import EXISTING_FILE
from tagger.cli.printing import printable
from tagger.cli.searches import running
from tagger.evolve.engine import Settings
from tagger.evolve.history import write_history
from tagger.formats import replacing
from tagger.shipped import GRAPHS
from tagger.tables.text_files import read_text


def graph_options(command: Callable) -> Callable:
    options = [
        click.argument("label_files", metavar="LABELS...", nargs=-1, required=True, type=EXISTING_FILE),
        click.option("--out", required=True, type=running.NEW_FOLDER, help="A folder for the graph and the history."),
        click.option("--graph", type=EXISTING_FILE, help="The network to start from, in place of the shipped one."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@graph_options
@click.option("--keep", "-k", type=click.IntRange(1), help="How many evidence nodes to keep; half, unless given.")
@running.engine_options
def features(keep: int | None, **options: Any) -> None:
    """Choose the evidence nodes that are most worth observing."""
    from tagger.evolve.networks.features import SETTINGS
    from tagger.evolve.networks.searches import feature_search

    _search(partial(feature_search, keep=keep), SETTINGS, **options)


@click.command()
@graph_options
@running.engine_options
def structure(**options: Any) -> None:
    """Search for the network's edges."""
    from tagger.evolve.networks.searches import structure_search
    from tagger.evolve.networks.structure import SETTINGS

    _search(structure_search, SETTINGS, **options)


def _search(
    pose: Callable,
    defaults: Settings,
    label_files: tuple[Path, ...],
    out: Path,
    graph: Path | None,
    seed: int,
    output_format: str,
    **engine: Any,
) -> None:
    from tagger.bayes.language.parser import read_graph
    from tagger.bayes.language.writer import write_graph
    from tagger.evolve.networks.trial import split_by_source, try_graph
    from tagger.tagging.vocabulary import shipped_vocabulary
    from tagger.training.labelled import read_labelled

    result, graph = out / "columns.graph", graph or GRAPHS / "columns.graph"
    running.make_room(result, graph)
    rng, start = Random(seed), read_graph(graph, read_text)
    seen, unseen = split_by_source(read_labelled(label_files, shipped_vocabulary()), rng)
    click.echo(f"Training the starting graph on {len(seen):,} tables, with {len(unseen):,} held out", err=True)
    trials = {"starting": asdict(try_graph(start, seen, unseen, seed))}
    search = pose(start, seen, rng)
    with running.watched(running.chosen_settings(defaults, engine)) as settings:
        found = search.run(settings, rng)
    evolved = search.network_of(found.best)
    with replacing(result) as file:
        file.write(write_graph(evolved))
    write_history([found], out, search.describe)
    click.echo(f"{running.effort([found])} Wrote {result}, for `autotag train --graph`.", err=True)
    if found.stop != "interrupted":
        rivals = {"evolved": evolved, "random": search.at_random(found.evaluations, rng)}
        for name, network in rivals.items():
            click.echo(f"Training the {name} graph", err=True)
            trials[name] = asdict(try_graph(network, seen, unseen, seed))
    _report(search.describe(found.best), trials, output_format)


def _report(chosen: list[str], trials: dict[str, dict[str, float]], output_format: str) -> None:
    if output_format == "json":
        click.echo(json.dumps({"chosen": chosen, "held_out": trials}))
        return
    click.echo("\n".join(map(printable, chosen)))
    click.echo(f"\n{'Held out':16}     F1  Without headers  ms a table")
    for name, trial in trials.items():
        click.echo("{:16} {:6.3f} {:16.3f} {:11.2f}".format(f"{name} graph", *trial.values()))
