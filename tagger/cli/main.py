"""The entry point. Each command is imported only when called, so that start-up stays quick."""

from importlib import import_module
from typing import Any

import click

from tagger.errors import AutotagError

# Each is a module of this package that defines a click command of the same name.
COMMANDS = ("tag", "topics", "harvest", "query", "graph", "label", "train", "evaluate", "evolve", "match")


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"tagger.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AutotagError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyCommands)
@click.version_option(package_name="ckanext-autotag")
def main() -> None:
    """Tag tables and whole catalogues by what their columns hold."""
