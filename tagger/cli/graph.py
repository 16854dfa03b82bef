"""`autotag graph`: a graph file's CPTs, its drawing and its PyMC source."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tagger.cli.graph_options import cases_option, given_option, graph_argument, load_graph
from tagger.cli.options import format_option, model_option
from tagger.cli.printing import printable
from tagger.errors import AutotagError

if TYPE_CHECKING:
    from tagger.bayes.network.listing import ListedRow

# A row of more states than this shows only its likeliest.
SHOWN_STATES = 6
OUT = click.Path(dir_okay=False, path_type=Path)


@click.group()
def graph() -> None:
    """Show, draw or generate the network in a graph file."""


@graph.command()
@graph_argument
@click.argument("nodes", metavar="[NODE]...", nargs=-1)
@cases_option
@model_option
@format_option()
def show(
    graph_file: Path, nodes: tuple[str, ...], cases: Path | None, model_folder: Path | None, output_format: str
) -> None:
    """Print the CPT of every node, or of these: probabilities, with counts in brackets."""
    from tagger.bayes.network.listing import listed_rows
    from tagger.bayes.network.query import check_nodes
    from tagger.training.parameters import find_parameters

    network = load_graph(graph_file)
    check_nodes(network, nodes)
    found = find_parameters(network, cases, model_folder)
    trained = found.classifier
    weights = dict(zip(trained.family_names, trained.weights.mode.tolist(), strict=False)) if trained else {}
    for name in nodes or found.distributions:
        kind, parents, weight = network.node(name).kind, network.parents(name), weights.get(name)
        known = found.distributions[name].counts.any()
        rows = list(listed_rows(network, found.distributions, name)) if known else []
        if output_format == "json":
            listed = list(map(asdict, rows))
            click.echo(json.dumps({"node": name, "kind": kind, "parents": parents, "weight": weight, "rows": listed}))
            continue
        heading = f"P({name}{' | ' if parents else ''}{', '.join(parents)}): {kind}"
        click.secho(printable(heading if weight is None else f"{heading}, weight {weight:.2f}"), bold=True)
        click.echo(
            "\n".join(
                _row_lines(rows)
                if rows
                else ["  Not learnt. Give its rows, --cases, or a --model trained on this graph."]
            )
        )
        click.echo()
    if output_format == "text" and not nodes:
        for family in (name for name in weights if name not in network):
            click.echo(f"{family.strip('()')}: weight {weights[family]:.2f}")


@graph.command()
@graph_argument
@click.option("--out", type=OUT, help="An .svg or .png file, in place of GRAPH's name with .svg in this folder.")
def draw(graph_file: Path, out: Path | None) -> None:
    """Draw the network."""
    from tagger.bayes.drawing import network_figure
    from tagger.bayes.figures import FORMATS, save_figure

    out = out or Path(f"{graph_file.stem}.svg")
    if out.suffix[1:].lower() not in FORMATS:
        raise click.BadParameter("it must end in .svg or .png.", param_hint="--out")
    save_figure(network_figure(load_graph(graph_file)), out)
    click.echo(printable(f"Wrote {out}."))


@graph.command()
@graph_argument
@given_option
@cases_option
@model_option
@click.option("--out", type=OUT, help="A .py file to write, with large CPTs in an .npz file beside it.")
def generate(
    graph_file: Path, given: dict[str, str], cases: Path | None, model_folder: Path | None, out: Path | None
) -> None:
    """Write the network as PyMC source."""
    import numpy as np

    from tagger.bayes.classifier.generator import classifier_tables, generate_classifier
    from tagger.bayes.network.generator import generate_network, observed_values
    from tagger.bayes.network.query import check_known, pose
    from tagger.training.parameters import find_parameters

    if out and out.suffix != ".py":
        raise click.BadParameter("it must end in .py.", param_hint="--out")
    network = load_graph(graph_file)
    found = find_parameters(network, cases, model_folder)
    check_known(found.distributions)
    observed = observed_values(pose(network, found.distributions, (), given))
    generated = generate_network(network, found.distributions, observed)
    source, trained = generated.source, found.classifier
    if trained:
        source += "\n" + generate_classifier(trained.families)
    if not out:
        click.echo(source, nl=False)
        if generated.large:
            click.echo("Some CPTs are too large to print. With --out they are saved beside the source.", err=True)
        return
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(source, encoding="utf-8")
        if generated.large:
            np.savez_compressed(out.with_suffix(".npz"), *(generated.tables[name] for name in generated.large))
        if trained:
            np.savez_compressed(out.with_suffix(".tables.npz"), allow_pickle=False, **classifier_tables(trained))
    except OSError as error:
        raise AutotagError(f"Cannot write {out}: {error.strerror}.") from error
    click.echo(printable(f"Wrote {out}."))


def _row_lines(rows: Sequence["ListedRow"]) -> Iterator[str]:
    table = [[*(f"{parent}={state}" for parent, state in row.given.items()), *_cells(row)] for row in rows]
    if not rows[0].given and len(table[0]) > SHOWN_STATES:
        table = [[cell] for cell in table[0]]
    widths = [max(len(cells[at]) for cells in table if at < len(cells)) for at in range(max(map(len, table)))]
    return (printable("  " + "  ".join(map(str.ljust, cells, widths))).rstrip() for cells in table)


def _cells(row: "ListedRow") -> list[str]:
    if row.moments:
        return [f"mean {row.moments[0]:.5g}", f"deviation {row.moments[1]:.5g}", f"({row.cases:,.0f})"]
    states = list(row.probabilities)
    if row.given and len(states) > SHOWN_STATES:
        states = sorted(states, key=row.probabilities.__getitem__, reverse=True)[:SHOWN_STATES]
    counts = {state: f" ({count:,.0f})" for state, count in (row.counts or {}).items()}
    cells = [f"{state} {row.probabilities[state]:.4f}{counts.get(state, '')}" for state in states]
    return cells + ([f"and {hidden} more"] if (hidden := len(row.probabilities) - len(states)) else [])
