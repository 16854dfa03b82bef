"""`autotag harvest`: the plugin's pipeline on any catalogue, with SQLite in place of CKAN."""

import json
import logging
import re
import signal
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
from rich.progress import Progress

from tagger.cli.console import progress_bars
from tagger.cli.options import country_option, engine_option, format_option, language_option, model_option, seed_option
from tagger.cli.printing import printable
from tagger.errors import AutotagError


@click.command()
@click.argument("source")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write.")
@click.option("--allow-host", multiple=True, metavar="HOST", help="Trust another private host, besides SOURCE's.")
@click.option("--suffix", default="-auto", show_default=True, help="Marks generated keywords in RDF.")
@click.option("--rdf", multiple=True, type=click.Choice(["json-ld", "xml"]), help="Write this beside Turtle.")
@click.option("--retry", is_flag=True, help="Download and read every failed file again, whatever the cause.")
@format_option()
@country_option
@language_option
@model_option
@engine_option
@seed_option
def harvest(
    source: str,
    out: Path,
    allow_host: Sequence[str],
    suffix: str,
    rdf: Sequence[str],
    retry: bool,
    output_format: str,
    language: str,
    **options: Any,
) -> None:
    """Tag and link a whole catalogue.

    SOURCE is a CKAN portal, a DCAT catalogue, a web index of files or a folder. Open index.html in the --out folder
    for the report. Run again to resume, or to take in what has changed.
    """
    from tagger.download.settings import DownloadSettings, typed_hosts
    from tagger.export.harvest import Harvest
    from tagger.pipeline.catalogue import PipelineSettings

    # rdflib warns, with a traceback, of each odd date or address in a catalogue.
    logging.getLogger("rdflib").setLevel(logging.ERROR)
    # Datasets that could not be tagged are listed at the end.
    logging.getLogger("tagger.pipeline").setLevel(logging.CRITICAL)
    # Being told to stop is an interruption too, and counts against no file.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.get_current_context().call_on_close(partial(signal.signal, signal.SIGTERM, before))
    place = _place(source, out)
    hosts = (*typed_hosts([place] if isinstance(place, str) else []), *allow_host)
    download = DownloadSettings(allowed_hosts=hosts, proxy_variables=True)
    settings = PipelineSettings(download, language=language, **options)
    try:
        with progress_bars() as progress:
            run = Harvest(place, out, settings, suffix, {"turtle", *rdf}, partial(_bar, progress), retry, language).run
            outcome = vars(run())
    except OSError as error:
        raise AutotagError(f"{error.filename or out}: {error.strerror}.") from error
    click.echo(json.dumps(outcome) if output_format == "json" else _summary(outcome))
    for note in outcome["notes"]:
        click.echo(f"Note: {printable(note)}", err=True)
    for problem in outcome["problems"]:
        click.echo(f"Error: {printable(problem)}", err=True)
    if outcome["problems"]:
        raise SystemExit(1)


def _place(source: str, out: Path) -> str | Path:
    if re.match("https?://", source, re.I):
        return source
    if not Path(source).exists():
        raise AutotagError(f"{printable(source)}: There is no such folder or file. A web address starts with https://.")
    if Path(source).resolve() == out.resolve():
        raise click.BadParameter("It must not be the folder that is harvested.", param_hint="--out")
    return Path(source).resolve()


def _bar(progress: Progress, name: str) -> Callable[[int, int | None], None]:
    task = progress.add_task(name, total=None)
    return lambda done, total: progress.update(task, completed=done, total=total)


def _summary(outcome: dict) -> str:
    return (
        "Datasets: {datasets:,} ({changed:,} new or changed, {removed:,} removed)\n"
        "Files: {files_read:,} read, {files_not_tables:,} not tables, {files_failed:,} failed\n"
        "Report: {report}"
    ).format(**outcome)
