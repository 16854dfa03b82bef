"""`autotag tag`"""

import json
from pathlib import Path

import click

from tagger.api import TaggedFile, Tagger
from tagger.cli.options import country_option, engine_option, format_option, language_option, model_option, seed_option
from tagger.errors import FileError, is_not_a_table


@click.command()
@click.argument("sources", metavar="FILE_OR_URL...", nargs=-1, required=True)
@format_option("turtle", "json-ld", "xml")
@engine_option
@model_option
@click.option("--explain", is_flag=True, help="Say why each tag was given.")
@click.option("--suffix", default="-auto", show_default=True, help="Marks generated keywords in RDF.")
@country_option
@language_option
@seed_option
def tag(
    sources: tuple[str, ...],
    output_format: str,
    engine: str,
    model_folder: Path | None,
    explain: bool,
    suffix: str,
    country: str | None,
    language: str,
    seed: int,
) -> None:
    """Say what each column of a file holds, and what the file is about."""
    tagger = Tagger(
        model_folder,
        engine=engine,
        explain=explain,
        seed=seed,
        country=country,
        language=language,
        datatypes=output_format not in ("text", "json"),
    )
    failed, gathered = False, []
    for source, outcome in zip(sources, tagger.tag_all(sources), strict=True):
        failed |= isinstance(outcome, FileError) and not is_not_a_table(outcome.kind)
        if output_format == "json":
            click.echo(json.dumps(outcome.to_dict() if isinstance(outcome, TaggedFile) else _error(source, outcome)))
        elif isinstance(outcome, FileError):
            _print_error(source, outcome)
        elif output_format == "text":
            _print_text(outcome, explain)
        else:
            gathered.append(outcome)
    if gathered:
        from tagger.api.rdf import files_document

        click.echo(files_document(gathered, tagger.model, output_format, suffix).encode())
    if failed:
        raise click.exceptions.Exit(1)


def _error(source: str, error: FileError) -> dict[str, str]:
    return {"source": source, "error": error.message, "kind": error.kind}


def _print_error(source: str, error: FileError) -> None:
    from tagger.cli.printing import printable

    click.echo(printable(f"{source}: {error}"), err=True)


def _print_text(file: TaggedFile, explain: bool) -> None:
    from tagger.cli.printing import printable, summary_lines, table_lines

    tables = [line for table in file.tables for line in table_lines(table, explain=explain)]
    tables += [printable(f"  Not read: {f'{part.name}: ' if part.name else ''}{part.message}") for part in file.skipped]
    summary = list(summary_lines(file.tags, file.topics, file.coverage, file.subjects, file.language))
    if explain:
        summary += [printable(f"  {claim.id}: {'; '.join(claim.reasons)}") for claim in file.subjects]
    click.echo("\n".join([click.style(printable(file.source), bold=True), *tables, *summary, ""]))
