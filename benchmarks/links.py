"""The quality and cost of links: python -m benchmarks.links quality CORPUS | joins FOLDER | scale"""

import csv
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import click
from sqlalchemy.engine import Connection

from benchmarks.corpus_portal import harvest_corpus
from benchmarks.links_scale import scale
from tagger.links.cards import MOST_LINKS
from tagger.links.joins import find_join
from tagger.links.ranking import is_another_edition
from tagger.store.database import open_sqlite
from tagger.store.links.describing import describe, join_columns, load_observed
from tagger.store.links.reading import load_links
from tagger.store.results import dataset_ids, load_datasets
from tagger.tables.reading import open_tables
from tagger.tagging.disclosure import is_open
from tagger.tagging.records import TaggedDataset


@click.group(commands=[scale])
def main() -> None:
    pass


@main.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--harvested", type=click.Path(exists=True, path_type=Path), help="The folder of an earlier harvest.")
def quality(corpus: Path, harvested: Path | None) -> None:
    """Harvest two copies of the corpus's portal, and score links.csv."""
    with TemporaryDirectory() as scratch:
        folder = harvested or harvest_corpus(corpus, Path(scratch), copies=2)
        lines = (corpus / "portal/datasets.jsonl").read_text(encoding="utf-8").split("\n")
        entries = {entry["name"]: entry for entry in map(json.loads, filter(None, lines))}
        originals = {name: name for name in entries} | {f"{name}-1": name for name in entries}
        rows = _rows(folder / "links.csv")
        _duplicates(rows, originals)
        _known_joins(rows, originals, _rows(corpus / "portal/joins.csv"))
        _spending(
            rows, {name for name in originals if re.search(r"spend\w* over", entries[originals[name]]["title"], re.I)}
        )
        with open_sqlite(folder / "autotag.db").connect() as db:
            _against_exact_sets(db, originals, lambda url: corpus / url.split("/files/0/")[1])


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def joins(folder: Path) -> None:
    """Harvest a flat folder of tables, and compare its joins with those of whole sets of values."""
    with TemporaryDirectory() as scratch:
        subprocess.run(["autotag", "harvest", folder, "--out", scratch], check=True)
        with open_sqlite(Path(scratch, "autotag.db")).connect() as db:
            names = {each.dataset.name: each.dataset.name for each in load_datasets(db, dataset_ids(db))}
            _against_exact_sets(db, names, lambda url: folder / unquote(url.rpartition("/")[2]))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _share(label: str, part: int, whole: int) -> None:
    click.echo(f"{label}: {part} of {whole} ({part / max(whole, 1):.1%})")


def _duplicates(rows: list[dict[str, str]], originals: dict[str, str]) -> None:
    claimed = [row for row in rows if row["kind"] == "duplicate"]
    right = sum(originals[row["dataset"]] == originals[row["other"]] for row in claimed)
    _share("Copies found", right, len(originals))
    _share("Duplicates that are copies", right, len(claimed))


def _known_joins(rows: list[dict[str, str]], originals: dict[str, str], known: list[dict[str, str]]) -> None:
    found = {
        (originals[row["dataset"]], row["column"], originals[row["other"]], row["other_column"])
        for row in rows
        if row["kind"] == "joinable"
    }
    _share("Known joins found", sum(tuple(row.values()) in found for row in known), len(known))
    department = {row[side]: row["dataset"] for row in known for side in ("dataset", "key_dataset")}
    staff = [(ours, theirs) for ours, _, theirs, _ in found if ours in department and theirs in department]
    click.echo(f"Joins between departments: {sum(department[a] != department[b] for a, b in staff)}")


def _spending(rows: list[dict[str, str]], spending: set[str]) -> None:
    alike = defaultdict(list)
    for row in sorted(rows, key=lambda row: -float(row["score"])):
        if row["dataset"] in spending and row["kind"] in ("related", "series"):
            alike[row["dataset"]].append(row["other"] in spending)
    _share("Spending datasets' three best", sum(sum(found[:3]) for found in alike.values()), 3 * len(spending))


def _against_exact_sets(db: Connection, originals: dict[str, str], path_of: Callable[[str], Path]) -> None:
    """Every pair of datasets and every eligible column, with whole sets of values and no index."""
    datasets = load_datasets(db, dataset_ids(db), for_editor=True)
    files = load_observed(db, datasets)
    original = {tagged.dataset.id: originals[tagged.dataset.name] for tagged in datasets}
    links = load_links(db, list(original))
    listed = {ours: [link.other for link in each if link.kind == "joinable"] for ours, each in links.items()}
    shown = {frozenset((original[ours], original[other])) for ours, others in listed.items() for other in others}
    described, sets = {}, {}
    for tagged in datasets:
        if tagged.dataset.name == original[tagged.dataset.id]:
            columns = list(_whole_columns(tagged, files, path_of))
            sets |= {id(column.sketch): values for column, values in columns}
            described[tagged.dataset.name] = describe(tagged, files).card, [column for column, _ in columns]
    exact = {
        frozenset((left, right))
        for (left, ours), (right, theirs) in combinations(described.items(), 2)
        if find_join(*ours, *theirs, lambda part, whole: len(sets[id(part)] & sets[id(whole)]) / len(sets[id(part)]))
        and not (is_another_edition(ours[0], theirs[0]) or ours[0].content == theirs[0].content)
    }
    _share("Exact joins found by sketches", len(exact & shown), len(exact))
    _share("Sketches' joins that are exact", len(exact & shown), len(shown))
    full = {original[ours] for ours, others in listed.items() if len(others) == MOST_LINKS["joinable"]}
    _share(
        "Missed joins for which a list had no room",
        sum(bool(pair & full) for pair in exact - shown),
        len(exact - shown),
    )


def _whole_columns(tagged: TaggedDataset, files: dict, path_of: Callable[[str], Path]) -> Iterator[tuple]:
    for each in tagged.resources:
        with open_tables(path_of(each.resource.url)) as tables:
            for read, table, observed in zip(tables, each.tables, files[each.content_hash], strict=True):
                for index, column in (join_columns(table, observed) if is_open(table) else {}).items():
                    cells = (cell for batch in read.scan([read.indexes.index(index)]) for cell in batch[0].to_pylist())
                    yield column, {"".join(cell.lower().split()).lstrip("0") for cell in cells} - {""}


if __name__ == "__main__":
    main()
