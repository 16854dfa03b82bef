"""Times `autotag tag` beside its peers and its reading libraries: `python -m benchmarks.files CORPUS`."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import click

import tagger

PEERS = {"colscan": "colscan==0.2.0", "csv-detective": "csv-detective==0.13.0"}
AUTOTAG = [str(Path(sys.executable).with_name("autotag")), "tag", "--format", "json"]
# colscan's command takes one file, so its library is given them all in one process, as `autotag tag` is.
COLSCAN_MANY = """
import sys
from colscan.cli import open_source, reference, render_json, scan_table
reference.load(None)
for path in sys.argv[1:]:
    print(render_json([scan_table(table, limit=10_000, seed=0, reveal=False) for table in open_source(path)]))
"""
# What reads each kind of file, with nothing else.
LIBRARIES = {
    "table.xlsx": "import python_calamine as c; c.load_workbook(path).get_sheet_by_index(0).to_python()",
    "table.json": "import json; json.load(open(path))",
    "table.zip": "import zipfile; zipfile.ZipFile(path).read('table.csv')",
    "wide.csv": "import pyarrow.csv; pyarrow.csv.read_csv(path)",
}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    against: float
    unit: str
    # The most that ours may be, as a share of the other.
    target: float

    def __str__(self) -> str:
        ratio = self.ours / self.against
        verdict = "met" if ratio <= self.target else "MISSED"
        figures = f"{self.ours:8.2f} {self.against:8.2f} {self.unit:<6}"
        return f"{self.work:<52} {figures} {ratio:6.2f} {self.target:7.2f}  {verdict}"


def run(command: Command) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"{' '.join(map(str, command))[:200]} ended with status {process.returncode}.")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def side_by_side(repeats: int, *commands: Command) -> list[Cost]:
    """Medians. The commands take turns, so that a busy spell slows them all."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(median(c.wall for c in costs), median(c.cpu for c in costs), max(c.megabytes for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def peer(name: str, folder: Path) -> Path:
    """The scripts folder of an environment that holds this peer alone."""
    scripts = folder / name / "bin"
    if not (scripts / name.replace("-", "_")).exists():
        subprocess.run([sys.executable, "-m", "venv", scripts.parent], check=True)
        subprocess.run([scripts / "pip", "install", "--quiet", "--disable-pip-version-check", PEERS[name]], check=True)
    return scripts


def make_inputs(folder: Path) -> None:
    from benchmarks.files_inputs import write_formats, write_large

    if not (folder / "done").exists():
        write_formats(folder)
        write_large(folder / "100mb.csv", 10**8)
        write_large(folder / "1gb.csv", 10**9)
        (folder / "done").touch()


def small_tables(corpus: Path, folder: Path, repeats: int) -> Iterator[Row]:
    tables = sorted((corpus / "columns/dev").iterdir())
    colscan = [peer("colscan", folder) / "python", "-c", COLSCAN_MANY, *tables]
    ours, theirs = side_by_side(repeats, [*AUTOTAG, *tables], colscan)
    yield Row(f"{len(tables)} small tables, against colscan", ours.cpu, theirs.cpu, "CPU s", 1 / 3.5)
    typical = sorted(tables, key=lambda path: path.stat().st_size)[len(tables) // 2]
    detective = [peer("csv-detective", folder) / "csv_detective", typical]
    cold, theirs = side_by_side(2 * repeats, [*AUTOTAG, typical], detective)
    yield Row("One small table, against csv-detective", cold.wall, theirs.wall, "s", 1 / 3.5)
    [sampled] = side_by_side(repeats, [*AUTOTAG, "--engine", "pymc", *tables])
    yield Row("--engine pymc, against the exact engine", sampled.wall, ours.wall, "s", 10)
    sampled, exact = side_by_side(repeats, [*AUTOTAG, "--engine", "pymc", typical], [*AUTOTAG, typical])
    yield Row("The same on one small table", sampled.wall, exact.wall, "s", 10)


def large_files(folder: Path, repeats: int) -> Iterator[Row]:
    colscan = [peer("colscan", folder) / "colscan", "--json", folder / "100mb.csv"]
    ours, theirs = side_by_side(repeats, [*AUTOTAG, folder / "100mb.csv"], colscan)
    yield Row("100 MB of CSV, against colscan", ours.wall, theirs.wall, "s", 1 / 3)
    yield Row("Peak memory at 100 MB, against 500 MB", ours.megabytes, 500, "MB", 1)
    yield Row("Peak memory at 1 GB, against 500 MB", run([*AUTOTAG, folder / "1gb.csv"]).megabytes, 500, "MB", 1)


def formats(folder: Path, repeats: int) -> Iterator[Row]:
    for name, script in LIBRARIES.items():
        alone = [sys.executable, "-c", f"import sys; path = sys.argv[1]; {script}", folder / name]
        ours, library, as_csv = side_by_side(
            repeats, [*AUTOTAG, folder / name], alone, [*AUTOTAG, folder / "table.csv"]
        )
        yield Row(
            f"{name}, against twice its library plus table.csv", ours.wall, 2 * library.wall + as_csv.wall, "s", 1
        )


@click.command()
@click.argument("corpus", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--repeats", type=click.IntRange(min=1), default=3, show_default=True)
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep the peers and inputs here.")
def main(corpus: Path | None, repeats: int, keep: Path | None) -> None:
    """Whole commands are timed, start-up included. The rows on small real tables need the corpus."""
    compileall.compile_dir(Path(tagger.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        # A command's peak memory counts that of the process that started it, so this one stays small.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(make_inputs, folder).result()
        click.echo(f"{'Work':<52} {'Ours':>8} {'Other':>8} {'':<6} {'Ratio':>6} {'At most':>7}")
        groups = [large_files(folder, repeats), formats(folder, repeats)]
        for group in [small_tables(corpus, folder, repeats), *groups] if corpus else groups:
            for row in group:
                click.echo(row)


if __name__ == "__main__":
    main()
