"""ckan autotag retag"""

import time
from collections.abc import Collection

import click
import sqlalchemy as sa

from ckanext.autotag.cli.selection import named_datasets, of_organisation, of_source, select_datasets, unknown_datasets
from ckanext.autotag.database import engine
from ckanext.autotag.hooks import purge_orphans
from ckanext.autotag.jobs.foreground import drain_in_foreground
from ckanext.autotag.jobs.queueing import queue
from tagger.cli.console import progress_bars
from tagger.cli.printing import printable
from tagger.errors import AutotagError
from tagger.store import schema
from tagger.store.backlog import Priority
from tagger.store.results import dataset_ids


@click.command()
@click.argument("datasets", nargs=-1)
@click.option("--organization", "--organisation", "-o", "organisation", help="The datasets of this organisation.")
@click.option("--source", "--harvest-source", "-s", help="The datasets of this harvest source.")
@click.option("--all", "everything", is_flag=True, help="Every dataset.")
@click.option("--force", is_flag=True, help="Download, read and index again even what has not changed.")
@click.option("--dry-run", is_flag=True, help="List the datasets, and do nothing.")
@click.option("--background", is_flag=True, help="Only queue them, and leave the work to the workers.")
@click.option("--processes", type=click.IntRange(min=1), default=2, help="How many work at once, beside any workers.")
def retag(
    datasets: tuple[str, ...],
    organisation: str | None,
    source: str | None,
    everything: bool,
    force: bool,
    dry_run: bool,
    background: bool,
    processes: int,
) -> None:
    """Check datasets' files and tag what has changed. Any running workers share the work."""
    if sum(map(bool, (datasets, organisation or source, everything))) != 1:
        raise click.UsageError("Name some datasets, or give --organization, --source or --all.")
    conditions = [of(name) for of, name in ((of_organisation, organisation), (of_source, source)) if name]
    with engine().connect() as db:
        chosen, unknown = named_datasets(db, datasets) if datasets else (select_datasets(db, *conditions), [])
    if dry_run:
        click.echo("".join(f"{name}\n" for name in chosen.values()), nl=False)
        click.echo(f"Would retag {len(chosen):,} datasets.", err=True)
    else:
        began = time.time()
        _queue(chosen, Priority.EDIT if datasets else Priority.BULK, sweep=everything, force=force)
        if background:
            click.echo(f"Queued {len(chosen):,} datasets.")
        else:
            _work(chosen, began, processes)
    if unknown:
        raise unknown_datasets(unknown)


def _queue(ids: Collection[str], priority: Priority, *, sweep: bool, force: bool) -> None:
    wanted = set(ids)
    if sweep:
        # Datasets that were deleted or purged while the plugin was off.
        with engine().begin() as db:
            purge_orphans(db)
            wanted.update(dataset_ids(db))
    queue(wanted, priority, force=force)


def _work(ids: Collection[str], began: float, processes: int) -> None:
    # The rows that this run queued, without sending their ids with every look.
    queued = schema.backlog.c.check_after.between(began, time.time())
    with progress_bars() as bars:
        bar = bars.add_task("Tagging", total=len(ids))
        drain_in_foreground(queued, processes, lambda left: bars.update(bar, completed=len(ids) - left))

    def count(key: sa.Column, condition: sa.sql.ColumnElement) -> int:
        return sum(each in ids for each in db.execute(sa.select(key).where(condition)).scalars())

    with engine().connect() as db:
        changed = count(schema.dataset.c.id, schema.dataset.c.tagged_at >= began)
        unread = count(schema.resource.c.dataset_id, schema.resource.c.failure_kind.is_not(None))
        reasons = db.execute(sa.select(schema.backlog.c.note).where(queued)).scalars().all()
    click.echo(f"{len(ids):,} datasets checked and {changed:,} changed, in {time.time() - began:.1f} s.")
    if unread:
        click.echo(f"{unread:,} of their files could not be read; `ckan autotag status` says why.")
    if reasons:
        raise AutotagError(f"The workers will try {len(reasons):,} datasets again. {printable(reasons[0] or '')}")
