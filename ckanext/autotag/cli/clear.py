"""ckan autotag clear"""

import click

from ckanext.autotag.database import engine
from ckanext.autotag.search.indexing import reindex_in_batches, tagged_in_index
from tagger.cli.console import progress_bars
from tagger.store import removal


@click.command()
@click.option("--verdicts", is_flag=True, help="Also remove curators' verdicts and the portal's models and rules.")
@click.option("--yes", "-y", is_flag=True, help="Remove verdicts without asking.")
def clear(verdicts: bool, yes: bool) -> None:
    """Remove every auto-tag, link and cached result, from the database and from search."""
    # Everything else can be made again by `retag`.
    if verdicts and not yes:
        click.confirm("Verdicts cannot be brought back. Remove them too?", abort=True)
    with engine().begin() as db:
        removal.clear(db, verdicts=verdicts)
    # Asked of Solr, so that a second run finishes what an interrupted one left.
    ids = tagged_in_index()
    with progress_bars() as bars:
        bar = bars.add_task("Reindexing", total=len(ids))
        reindex_in_batches(ids, lambda done: bars.update(bar, completed=done))
    click.echo("Cleared." if verdicts else "Cleared. Verdicts were kept.")
