"""The entry point. Each command is imported only when called, so that start-up stays quick."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from tagger.errors import AutotagError
from tagger.garbage import collect_rarely_from_now

# Each is a module of this package that defines a click command of the same name.
COMMANDS = ("tag", "subjects", "topics", "harvest", "query", "graph", "label", "train", "evaluate", "evolve", "match")


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"tagger.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        collect_rarely_from_now()
        # Our products of matrices are small, and OpenBLAS's idle threads would spin on every core.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        return super().__call__(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AutotagError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when the reader has gone.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from error


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ckanext-autotag")
def main() -> None:
    """Tag tables and whole catalogues by what their columns hold."""
    # A terminal that is not UTF-8 may have no way to show a character of a header.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
