"""RDF and the report of a large catalogue, beside the last release: python -m benchmarks.export CORPUS"""

import shutil
import sqlite3
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec
from playwright.sync_api import sync_playwright

from benchmarks.corpus_portal import serve_corpus
from benchmarks.files import Cost, Row, run
from benchmarks.harvest import AUTOTAG, install_last_release
from scripts.stack.daemons import free_port
from tagger.links.words import digest

DATABASE = "autotag.db"
# Harvested copies are linked as duplicates, so that each dataset has links to write. The last release still has more.
_HARVESTED = 5
# Each is what that release's `autotag harvest` does once its files are tagged, in a process of its own.
_RANK = """
from tagger.garbage import collect_rarely_from_now
from tagger.store.database import open_sqlite
from tagger.store.links.lists import rank_outdated
collect_rarely_from_now()
engine = open_sqlite(folder / "autotag.db")
with engine.begin() as db:
    db.exec_driver_sql("DELETE FROM autotag_link_list")
rank_outdated(engine)
"""
_EXPORT = """
from tagger.export.entries import public_entries
from tagger.export.output_files import Catalogue, Publication, write_folder
from tagger.store.database import open_sqlite
from tagger.store.links.series import public_series
from tagger.tagging.vocabulary import shipped_vocabulary
with open_sqlite(folder / "autotag.db").connect() as db:
    entries, publication = public_entries(db, every_link=True), Publication(shipped_vocabulary())
    write_folder(folder, Catalogue("Benchmark"), entries, publication, series=public_series(db))
"""
_LAST_EXPORT = """
from tagger.catalogue.store.database import open_sqlite
from tagger.export.entries import public_entries
from tagger.export.folder import Catalogue, Publication, write_folder
from tagger.tagging.vocabulary import shipped_vocabulary
with open_sqlite(folder / "autotag.db").connect() as db:
    write_folder(folder, Catalogue("Benchmark"), public_entries(db), Publication(shipped_vocabulary()))
"""

# The mark goes first, or a dataset's copies would be exported side by side and compress far too well.
_COPIED = "'urn:copy:' || :copy || ':' || {}"
_NUMBER = f"digest({_COPIED.format('original.id')})"
# For each table in the order of their references: how a row finds its dataset, and the columns that are rewritten.
_TABLES = {
    "autotag_dataset": (
        "own.id = original.id",
        {"id": _COPIED.format("own.id"), "name": ":copy || '-' || own.name", "record": "renamed(record, :copy)"},
    ),
    "autotag_resource": ("dataset_id = original.id", {"dataset_id": _COPIED.format("dataset_id")}),
    "autotag_link_card": ("dataset_id = original.id", {"dataset_id": _COPIED.format("dataset_id"), "number": _NUMBER}),
    "autotag_link_posting": ("own.number = original.number", {"number": _NUMBER}),
    "autotag_link_pair": (
        "own.first = original.number",
        {"first": _NUMBER, "second": f"(SELECT {_NUMBER} FROM original WHERE number = own.second)"},
    ),
}


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", default=50_000, help="The least number of datasets.")
def main(corpus: Path, size: int) -> None:
    """Each release harvests the corpus's portal, whose datasets are then copied in its store until there are enough.

    The last release ranks links at every export. This one stores them, and ranks again those that a change touches.
    """
    with TemporaryDirectory() as scratch:
        our_folder, last_folder = Path(scratch, "ours"), Path(scratch, "last")
        last_release = install_last_release(Path(scratch))
        with serve_corpus(corpus, free_port(), copies=_HARVESTED) as url:
            _catalogue(last_release, url, last_folder, size)
            count = _catalogue(AUTOTAG, url, our_folder, size)
        ranking, ours = (_run(AUTOTAG, script, our_folder) for script in (_RANK, _EXPORT))
        last = _run(last_release, _LAST_EXPORT, last_folder)
        click.echo(Row(f"Export of {count:,} datasets, against the last release", ours.cpu, last.cpu, "CPU s", 1 / 4))
        click.echo(Row("The same with every link ranked first", ranking.cpu + ours.cpu, last.cpu, "CPU s", 1 / 4))
        click.echo(Row("Its first page, against 2 MB", _megabytes(our_folder, "index.html"), 2, "MB", 1))
        for name, folder, cost in (("This release", our_folder, ours), ("The last", last_folder, last)):
            links = (folder / "links.csv").read_bytes().count(b"\n") - 1
            turtle, report = _megabytes(folder, "catalog.ttl"), _megabytes(folder, "index.html", "index_files/*")
            click.echo(
                f"{name}: {cost.megabytes:.0f} MB of memory, {turtle:.0f} MB of Turtle, {report:.0f} MB of report, "
                f"{links:,} links"
            )
        click.echo(f"From disk, the report {_browse(our_folder / 'index.html', count)}")


def _catalogue(autotag: Path, url: str, folder: Path, size: int) -> int:
    """A folder with only a store in it, and the number of its datasets."""
    harvested = folder.with_suffix(".harvested")
    run([autotag, "harvest", url, "--out", harvested])
    folder.mkdir()
    # Apart, since a child's peak memory starts from this process's.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_grow, (harvested / DATABASE).rename(folder / DATABASE), size).result()


def _run(autotag: Path, script: str, folder: Path) -> Cost:
    # Isolated, or the last release would import the checkout's modules.
    source = f"import pathlib, sys\nfolder = pathlib.Path(sys.argv[1]){script}"
    return run([autotag.with_name("python"), "-I", "-c", source, folder])


def _megabytes(folder: Path, *patterns: str) -> float:
    return sum(path.stat().st_size for pattern in patterns for path in folder.glob(pattern)) / 1e6


def _grow(path: Path, size: int) -> int:
    with closing(sqlite3.connect(path)) as db, db:
        db.create_function("digest", 1, digest, deterministic=True)
        db.create_function("renamed", 2, _renamed)
        db.execute("PRAGMA cache_size = -200000")
        db.execute("CREATE TEMP TABLE original AS SELECT id, digest(id) AS number FROM autotag_dataset")
        db.execute("CREATE INDEX temp.by_number ON original (number)")
        [present] = db.execute("SELECT count(*) FROM original").fetchone()
        copies = range(1, -(-size // present))
        for table, (match, rewrites) in _TABLES.items():
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(rewrites.get(name, f'own."{name}"') for name in names)
            copying = f"INSERT INTO {table} SELECT {values} FROM original CROSS JOIN {table} AS own ON {match}"
            db.executemany(copying, ({"copy": copy} for copy in copies))
    return present * (len(copies) + 1)


def _renamed(packed: bytes, copy: int) -> bytes:
    record = msgspec.msgpack.decode(packed)
    marks = {"id": f"urn:copy:{copy}:", "name": f"{copy}-", "title": f"{copy} "}
    return msgspec.msgpack.encode(record | {field: mark + record[field] for field, mark in marks.items()})


def _browse(report: Path, count: int) -> str:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        steps = {
            "opens": (lambda: page.goto(report.as_uri()), f"#found:text-is('{count:,} datasets')"),
            "searches": (lambda: page.fill("#q", "name"), f"#found:not(:text-is('{count:,} datasets'))"),
            "shows a dataset": (lambda: page.locator("#results h3 a").last.click(), "#article h2"),
        }
        timings = []
        for name, (act, awaited) in steps.items():
            began = time.perf_counter()
            act()
            page.wait_for_selector(awaited)
            timings.append(f"{name} in {time.perf_counter() - began:.1f} s")
    return ", ".join(timings)


if __name__ == "__main__":
    main()
