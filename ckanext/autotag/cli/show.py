"""ckan autotag show"""

import json
from collections.abc import Iterator

import click
from ckan.plugins import toolkit as tk

from ckanext.autotag.cli.selection import named_datasets, unknown_datasets
from ckanext.autotag.database import engine
from tagger.cli.options import format_option
from tagger.cli.printing import printable, summary_lines, table_lines
from tagger.store.results import load_datasets
from tagger.tagging.records import TaggedDataset


@click.command()
@click.argument("datasets", nargs=-1, required=True)
@click.option("--explain", is_flag=True, help="Give the reasons for each column's tag.")
@format_option()
def show(datasets: tuple[str, ...], explain: bool, output_format: str) -> None:
    """Print what was found in datasets, as their editors see it."""
    with engine().connect() as db:
        chosen, unknown = named_datasets(db, datasets)
        found = {each.dataset.id: each for each in load_datasets(db, chosen, for_editor=True)}
    for dataset_id, name in chosen.items():
        if output_format == "json":
            site_user = tk.get_action("get_site_user")({"ignore_auth": True}, {})["name"]
            click.echo(json.dumps(tk.get_action("autotag_dataset_show")({"user": site_user}, {"id": dataset_id})))
        else:
            click.secho(name, bold=True)
            click.echo("\n".join(_lines(found[dataset_id], explain)) if dataset_id in found else "  Not tagged yet.")
    if unknown:
        raise unknown_datasets(unknown)


def _lines(tagged: TaggedDataset, explain: bool) -> Iterator[str]:
    yield from summary_lines(
        tagged.summary.tags, tagged.summary.topics, tagged.summary.coverage, tagged.summary.subjects
    )
    for each in tagged.resources:
        yield f"\n  {printable(each.resource.name or each.resource.url)}"
        if each.failure:
            yield f"  {printable(each.failure.message)}"
        for table in each.tables:
            yield from table_lines(table, explain=explain)
