"""`autotag query`: P(X | what is given), on any graph."""

import json
from pathlib import Path

import click

from tagger.cli.graph_options import cases_option, given_option, graph_argument, load_graph
from tagger.cli.options import engine_option, model_option, seed_option
from tagger.cli.printing import printable


@click.command()
@graph_argument
@click.argument("nodes", metavar="NODE...", nargs=-1, required=True)
@given_option
@cases_option
@model_option
@engine_option
@click.option(
    "--format", "output_format", type=click.Choice(["json", "text"]), default="json", help="text is a line a state."
)
@seed_option
def query(
    graph_file: Path,
    nodes: tuple[str, ...],
    given: dict[str, str],
    cases: Path | None,
    model_folder: Path | None,
    engine: str,
    output_format: str,
    seed: int,
) -> None:
    """Print the probabilities of some nodes, given others."""
    from tagger.bayes.network.elimination import exact_answer
    from tagger.bayes.network.query import pose
    from tagger.bayes.network.sampler import sampled_answer
    from tagger.training.parameters import find_parameters

    network = load_graph(graph_file)
    question = pose(network, find_parameters(network, cases, model_folder).distributions, nodes, given)
    answer = exact_answer(question) if engine == "exact" else sampled_answer(question, seed)
    if output_format == "json":
        rounded = {name: {state: round(share, 6) for state, share in shares.items()} for name, shares in answer.items()}
        click.echo(json.dumps(rounded))
        return
    for name, shares in answer.items():
        for state, share in sorted(shares.items(), key=lambda item: -item[1]):
            click.echo(printable(f"{share:.6f}  {name} = {state}"))
