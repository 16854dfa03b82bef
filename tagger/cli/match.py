"""`autotag match`."""

from pathlib import Path

import click

from tagger.cli.options import EXISTING_FILE
from tagger.cli.searches.running import NEW_FILE, make_room
from tagger.evolve.matchers.files import read_record_files
from tagger.links.matching.linkage import match_records
from tagger.links.matching.matcher import parse_matcher
from tagger.tables.records import write_csv
from tagger.tables.text_files import read_text


@click.command()
@click.argument("left", type=EXISTING_FILE)
@click.argument("right", type=EXISTING_FILE, required=False)
@click.option("--matcher", "settings", type=EXISTING_FILE, required=True, help="From `autotag evolve matcher`.")
@click.option("--out", type=NEW_FILE, required=True, help="The CSV file of matching ids to write.")
def match(left: Path, right: Path | None, settings: Path, out: Path) -> None:
    """Find the records of LEFT and RIGHT that are the same, or the duplicates in LEFT."""
    make_room(out, left, right, settings)
    matcher = parse_matcher(read_text(settings), str(settings))
    pairs = match_records(matcher, *read_record_files(left, right))
    write_csv(out, ("left", "right"), pairs)
    if matcher.one_to_one and right is None:
        click.echo("This matcher is one to one, so no record is in more than one pair.", err=True)
    click.echo(f"Wrote {len(pairs):,} {'pair' if len(pairs) == 1 else 'pairs'} to {out}.", err=True)
