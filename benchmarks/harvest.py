"""`autotag harvest` beside the last release, and with slow hosts: python -m benchmarks.harvest CORPUS"""

import json
import subprocess
import sys
import threading
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import requests

from benchmarks.corpus_portal import serve_corpus
from benchmarks.files import Row, run
from scripts.stack.daemons import LOOPBACK, free_port, wait_for
from scripts.stack.example_portal import ExamplePortal
from scripts.stack.programs import CHECKOUT

LAST_RELEASE = "578509c"
AUTOTAG = Path(sys.executable).with_name("autotag")
# One dataset in this many is put on a host that never answers.
_SILENT_EVERY = 50


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--copies", default=10, help="How many times serve-portal repeats its 306 datasets.")
def main(corpus: Path, copies: int) -> None:
    with TemporaryDirectory() as scratch, serve_corpus(corpus, free_port(), copies) as url:
        folders = (Path(scratch, str(number)) for number in count())
        commands = (AUTOTAG, install_last_release(Path(scratch)))
        ours, last = (run([each, "harvest", url, "--out", next(folders)]) for each in commands)
        click.echo(Row(f"Harvest of {copies} copies, against the last release", ours.cpu, last.cpu, "CPU s", 1.5))
        click.echo(Row("Its peak memory", ours.megabytes, last.megabytes, "MB", 1.5))
        alone, beside = (_seconds_to_report(url, next(folders), silent) for silent in (False, True))
        click.echo(Row("Until the report, with a silent host and without", beside, alone, "s", 1.2))


def install_last_release(folder: Path) -> Path:
    """Gives its `autotag` command."""
    archive, venv, uv = folder / "release.tar.gz", folder / "venv", [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run(["git", "-C", CHECKOUT, "archive", "--prefix=release/", "-o", archive, LAST_RELEASE], check=True)
    subprocess.run([*uv, "venv", "--python", sys.executable, venv], check=True)
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", venv, archive], check=True)
    return venv / "bin/autotag"


def _seconds_to_report(url: str, out: Path, silent: bool) -> float:
    packages = requests.get(f"{url}/api/3/action/package_search?rows=300", timeout=60).json()["result"]["results"]
    with ExamplePortal() as host:
        ended = threading.Event()
        host.before_file = lambda name: 503 if ended.wait() else None
        threading.Thread(target=host.serve_forever, daemon=True).start()
        listed = [
            {
                "identifier": each["id"],
                "title": each["title"],
                "description": each["notes"],
                "distribution": [
                    {"downloadURL": file["url"] if number % _SILENT_EVERY else host.link(file["id"])}
                    for file in each["resources"]
                ],
            }
            for number, each in enumerate(packages)
            if silent or number % _SILENT_EVERY
        ]
        (catalogue := out.with_suffix(".json")).write_text(json.dumps({"dataset": listed}))
        began, command = time.monotonic(), [AUTOTAG, "harvest", catalogue, "--out", out, "--allow-host", LOOPBACK]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as harvest:
            wait_for((out / "index.html").exists, "the report", every=0.02)
            seconds = time.monotonic() - began
            harvest.kill()
        ended.set()
        host.shutdown()
    return seconds


if __name__ == "__main__":
    main()
