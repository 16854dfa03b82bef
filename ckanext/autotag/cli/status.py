"""ckan autotag status"""

import time
from collections.abc import Iterator

import click
import msgspec
import sqlalchemy as sa
from ckan.lib import jobs
from redis import RedisError
from rq import Worker

from ckanext.autotag.catalogue import package, taggable
from ckanext.autotag.cli.selection import named_datasets
from ckanext.autotag.database import engine
from ckanext.autotag.settings import option
from tagger.cli.options import format_option
from tagger.cli.printing import printable
from tagger.store.failures import ListedFailure, list_failures
from tagger.store.status import Status, load_status

_FILES_NAMED = 20


@click.command()
@format_option()
def status(output_format: str) -> None:
    """Say what is tagged, and what is waiting, stuck or failed, and why."""
    with engine().connect() as db:
        found = load_status(db)
        names, _ = named_datasets(db, [delay.dataset_id for delay in found.delays])
        listed = sa.select(package.c.id, package.c.name, package.c.title).where(taggable())
        files = [each for each in list_failures(db, listed, limit=_FILES_NAMED) if each.resource]
    try:
        workers = Worker.count(queue=jobs.get_queue(option("queue")))
    except RedisError:
        workers = None
    if output_format == "json":
        click.echo(msgspec.json.encode({**msgspec.to_builtins(found), "workers": workers}))
    else:
        click.echo("\n".join(map(printable, _lines(found, names, files, workers))))


def _lines(found: Status, names: dict[str, str], files: list[ListedFailure], workers: int | None) -> Iterator[str]:
    yield f"Datasets: {found.datasets:,} done, {found.datasets_with_tags:,} with tags"
    yield f"Files:    {found.files_read:,} of {found.files:,} read"
    backlog = {"waiting": found.waiting, "in hand": found.running, "to retry": found.later, "stuck": found.stuck}
    yield "Backlog:  " + ", ".join(f"{count:,} {state}" for state, count in backlog.items())
    if workers is None:
        yield "Workers:  unknown, because Redis does not answer"
    else:
        yield f"Workers:  {workers or 'none; start one with `ckan jobs worker ' + option('queue') + '`'}"
    yield f"Model:    {found.own_model or 'the shipped one'}{f' ({found.edition_note})' if found.edition_note else ''}"
    yield f"Verdicts: {found.verdicts:,}"
    if found.tags:
        yield "Commonest tags: " + ", ".join(f"{tag.name} {tag.count:,}" for tag in found.tags[:10])
    if found.failures:
        yield from ("", "Files that were not read:")
        yield from (f"  {each.count:>7,}  {each.name}: {each.example}" for each in found.failures)
    if files:
        yield from ("", "The first of them; /autotag/files lists all:")
        yield from (
            f"  {f.name}, {f.resource.name or f.resource.url}: {f.failure.message}" for f in files if f.resource
        )
    if found.delays:
        yield from ("", "Datasets held up:")
        for delay in found.delays:
            when = f"in {delay.due_at - time.time():,.0f} s" if delay.due_at > time.time() else "now"
            failures = f"failed {delay.attempts} times, " if delay.attempts else ""
            yield f"  {names.get(delay.dataset_id, delay.dataset_id)} ({failures}due {when}): {delay.reason}"
