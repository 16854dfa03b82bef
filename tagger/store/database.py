"""Opening the store, and the one statement that the two databases spell differently."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import Connection, Engine

from tagger.errors import AutotagError

MIGRATIONS = Path(__file__).with_name("migrations")
# The name that CKAN expects of a plugin's history.
VERSION_TABLE = "autotag_alembic_version"


def open_sqlite(path: Path) -> Engine:
    """The store in a file, made or brought up to date as needed."""
    engine = sa.create_engine(sa.engine.URL.create("sqlite", database=str(path)), connect_args={"timeout": 60})
    sa.event.listen(engine, "connect", _prepare_sqlite)
    try:
        migrate(engine)
    except sa.exc.DatabaseError as error:
        raise AutotagError(f"{path}: {error.orig}") from error
    return engine


def migrate(engine: Engine) -> None:
    from alembic import command, config, util

    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.begin() as db:
        settings.attributes["connection"] = db
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            raise AutotagError(f"This database was written by a newer release ({error}).") from error


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")


def upsert(
    db: Connection,
    table: sa.Table,
    rows: Sequence[Mapping[str, Any]],
    merge: Callable[[Any], Mapping[str, Any]] | None = None,
) -> None:
    """Insert rows. Where one exists, overwrite the given columns, or set what `merge` makes of the new row."""
    if not rows:
        return
    insert = (postgresql if db.dialect.name == "postgresql" else sqlite).insert(table)
    key = [column.name for column in table.primary_key]
    # Setting a key, even to itself, would lock out every row that refers to this one.
    changes = merge(insert.excluded) if merge else {name: insert.excluded[name] for name in rows[0] if name not in key}
    # PostgreSQL refuses a key twice in one statement. One order for every writer keeps two from deadlocking.
    by_key = {tuple(row[name] for name in key): row for row in rows}
    ordered = [by_key[each] for each in sorted(by_key)]
    db.execute(insert.on_conflict_do_update(index_elements=key, set_=changes), ordered)


def insert_rows(db: Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]]) -> None:
    # Given no rows, SQLAlchemy would insert one of defaults.
    if rows:
        db.execute(table.insert(), rows)
