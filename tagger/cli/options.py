"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from tagger.languages import language_code

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

seed_option = click.option("--seed", type=click.IntRange(min=0), default=0, help="Seed for everything random.")
model_option = click.option(
    "--model",
    "model_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A model folder, in place of the shipped one.",
)
invent_option = click.option(
    "--invent",
    type=click.IntRange(0, 10_000),
    default=0,
    metavar="N",
    help="Also learn from N generated tables, which cover rare tags in five languages.",
)
engine_option = click.option(
    "--engine", type=click.Choice(["exact", "pymc"]), default="exact", help="Compute the answer, or sample it."
)


def _country(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    from tagger.coverage.places.gazetteer import country_code

    try:
        return country_code(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def _language(_context: click.Context, _option: click.Parameter, text: str) -> str:
    if not (code := language_code(text)):
        raise click.BadParameter(f"A language is given by its code, such as de, not {text!r}.")
    return code


country_option = click.option(
    "--country", metavar="CODE", callback=_country, help="Where the files are likely to be from, such as DE."
)
language_option = click.option(
    "--language", metavar="CODE", default="en", callback=_language, help="Name subjects and places in this language."
)


def format_option(*others: str) -> Callable:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", *others]),
        default="text",
        help="text is for people; json prints one object a line.",
    )
