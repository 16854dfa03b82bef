"""ckan autotag clear"""

import click

from ckanext.autotag.database import engine
from ckanext.autotag.search.indexing import reindex_all_tagged
from tagger.catalogue import forgetting
from tagger.cli.console import progress_bars


@click.command()
@click.option("--verdicts", is_flag=True, help="Also remove curators' verdicts and the portal's models and rules.")
@click.option("--yes", "-y", is_flag=True, help="Remove verdicts without asking.")
def clear(verdicts: bool, yes: bool) -> None:
    """Remove every auto-tag, link and cached result, from the database and from search."""
    # Everything else can be made again by `retag`.
    if verdicts and not yes:
        click.confirm("Verdicts cannot be brought back. Remove them too?", abort=True)
    with engine().begin() as db:
        forgetting.clear(db, verdicts=verdicts)
    with progress_bars() as bars:
        bar = bars.add_task("Reindexing", total=None)
        for done, total in reindex_all_tagged():
            bars.update(bar, completed=done, total=total)
    click.echo("Cleared." if verdicts else "Cleared. Verdicts were kept.")
