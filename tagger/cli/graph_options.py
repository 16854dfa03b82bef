"""Arguments that `autotag graph` and `autotag query` share."""

from pathlib import Path

import click

from tagger.bayes.network.structure import Network
from tagger.cli.options import EXISTING_FILE
from tagger.shipped import GRAPHS


def load_graph(path: Path) -> Network:
    from tagger.bayes.language.parser import read_graph
    from tagger.tables.text_files import read_text

    return read_graph(path, read_text)


def _graph_file(context: click.Context, parameter: click.Parameter, typed: Path) -> Path:
    """Once installed, graphs/ is inside the package, so a shipped graph is also found by its name."""
    shipped = GRAPHS / f"{typed.stem}.graph"
    if not typed.is_file() and str(typed.parent) in (".", "graphs") and shipped.is_file():
        return shipped
    EXISTING_FILE.convert(typed, parameter, context)
    return typed


def _given(context: click.Context, parameter: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in typed:
        name, equals, value = map(str.strip, pair.partition("="))
        if not (name and equals):
            raise click.BadParameter(f"{pair!r} is not of the form NODE=STATE.")
        if given.setdefault(name, value) != value:
            raise click.BadParameter(f"{name!r} is given two states.")
    return given


graph_argument = click.argument("graph_file", metavar="GRAPH", type=click.Path(path_type=Path), callback=_graph_file)
given_option = click.option(
    "--given",
    multiple=True,
    metavar="NODE=STATE",
    callback=_given,
    help="An observed node: its state, a number, or words between commas. Repeatable.",
)
cases_option = click.option(
    "--cases", type=EXISTING_FILE, help="Learn the CPTs from a table with a column for each node."
)
