"""The cost of exporting a large catalogue: python -m benchmarks.export HARVESTED [--size 5000 --size 50000]"""

import shutil
import sqlite3
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec
from playwright.sync_api import sync_playwright

from tagger.export.entries import public_entries
from tagger.export.output_files import CATALOGUES, REPORT, write_folder
from tagger.export.output_folder import DATABASE
from tagger.export.rdf.listing import Catalogue
from tagger.export.rdf.publication import Publication
from tagger.export.report.parts import PARTS
from tagger.links.words import digest
from tagger.store.database import open_sqlite
from tagger.store.links.lists import rank_outdated
from tagger.store.links.series import public_series
from tagger.tagging.records import Dataset
from tagger.tagging.vocabulary import shipped_vocabulary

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
}


@click.command()
@click.argument("harvested", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", "sizes", multiple=True, default=[5000, 50_000], help="A number of datasets. Repeat it.")
def main(harvested: Path, sizes: list[int]) -> None:
    """HARVESTED is a folder that `autotag harvest` wrote. Its datasets are copied until there are enough."""
    costs = []
    for size in sizes:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            count = _grow(shutil.copyfile(harvested / DATABASE, folder / DATABASE), size)
            began = time.process_time()
            rank_outdated(open_sqlite(folder / DATABASE))
            click.echo(f"Ranking the links of {count:,} datasets, once: {time.process_time() - began:.0f} s of CPU")
            # A new process, so that its peak memory is the export's alone.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                seconds, megabytes = process.submit(_export, folder).result()
            costs.append((seconds / count, megabytes))
            rdf, report = ((folder / name).stat().st_size / 1e6 for name in (CATALOGUES["turtle"], REPORT))
            parts = sum(path.stat().st_size for path in (folder / PARTS).glob("*")) / 1e6
            click.echo(f"Export of {count:,} datasets: {seconds:.0f} s of CPU, {megabytes:.0f} MB, Turtle {rdf:.0f} MB")
            click.echo(
                f"Its report of {report:.1f} MB, with {parts:.0f} MB beside it: {_browse(folder / REPORT, count)}"
            )
    time_ratio, memory_ratio = (last / first for first, last in zip(costs[0], costs[-1], strict=True))
    click.echo(f"Largest against smallest: {time_ratio:.2f} times the time a dataset, {memory_ratio:.2f} the memory")


def _grow(path: Path, size: int) -> int:
    with closing(sqlite3.connect(path)) as db, db:
        db.create_function("digest", 1, digest, deterministic=True)
        db.create_function("renamed", 2, _renamed)
        db.execute("PRAGMA cache_size = -200000")
        db.execute("CREATE TEMP TABLE original AS SELECT id, digest(id) AS number FROM autotag_dataset")
        [present] = db.execute("SELECT count(*) FROM original").fetchone()
        copies = range(1, -(-size // present))
        for table, (match, rewrites) in _TABLES.items():
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(rewrites.get(name, f'own."{name}"') for name in names)
            copying = f"INSERT INTO {table} SELECT {values} FROM original CROSS JOIN {table} AS own ON {match}"
            db.executemany(copying, ({"copy": copy} for copy in copies))
        db.execute("DELETE FROM autotag_link_list")
    return present * (len(copies) + 1)


def _renamed(packed: bytes, copy: int) -> bytes:
    record = msgspec.msgpack.decode(packed, type=Dataset)
    marked = {"id": f"urn:copy:{copy}:{record.id}", "name": f"{copy}-{record.name}", "title": f"{copy} {record.title}"}
    return msgspec.msgpack.encode(replace(record, **marked))


def _export(folder: Path) -> tuple[float, float]:
    began = time.process_time()
    with open_sqlite(folder / DATABASE).connect() as db:
        publication = Publication(shipped_vocabulary())
        entries = public_entries(db, every_link=True)
        write_folder(folder, Catalogue("Benchmark"), entries, publication, series=public_series(db))
    # Unlike ru_maxrss, this does not start from the parent's peak.
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return time.process_time() - began, int(peak.split()[1]) / 1024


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
