"""The command group."""

from importlib import import_module
from typing import Any

import click
import sqlalchemy as sa

from tagger.cli.main import LazyCommands

# Each is a module of this package that defines a click command of the same name.
COMMANDS = (
    "retag",
    "status",
    "show",
    "export",
    "clear",
    "train",
    "rollback",
    "vocabulary",
    "thesaurus",
    "rules",
    "verdicts",
)
_UNDEFINED_TABLE = "42P01"


class PortalCommands(LazyCommands):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except sa.exc.ProgrammingError as error:
            if getattr(error.orig, "pgcode", None) != _UNDEFINED_TABLE:
                raise
            raise click.ClickException("Some tables are missing. Run `ckan db upgrade` first.") from error


@click.group(cls=PortalCommands)
def autotag() -> None:
    """Tag datasets by what their tables hold."""
