"""Every speed benchmark, one after another: python -m benchmarks [--corpus CORPUS]"""

import subprocess
import sys
from pathlib import Path

import click


@click.command()
@click.option("--corpus", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The labelled corpus.")
def main(corpus: Path | None) -> None:
    statuses = [_run("files", *([corpus] if corpus else [])), _run("links", "scale")]
    if corpus:
        statuses += [_run(name, corpus) for name in ("subjects", "harvest", "portal", "export")]
    else:
        click.echo("Skipped the rows on real tables, CKAN and export, which need the corpus: make bench CORPUS=DIR")
    sys.exit(max(statuses))


def _run(benchmark: str, *arguments: str | Path) -> int:
    # Each in a process of its own, so that none inherits another's memory.
    return subprocess.run([sys.executable, "-m", f"benchmarks.{benchmark}", *arguments], check=False).returncode


if __name__ == "__main__":
    main()
