"""`autotag evolve`."""

import click

from tagger.cli.searches.matcher import matcher
from tagger.cli.searches.network import features, structure
from tagger.cli.searches.rules import rules


@click.group(commands=[features, structure, rules, matcher])
def evolve() -> None:
    """Search for better settings with a genetic algorithm.

    Ctrl-C stops a search and keeps its best so far.
    """
