"""Alembic's entry point: `migrate` passes a connection, and CKAN a URL."""

import sqlalchemy as sa
from alembic import context

from tagger.store.database import VERSION_TABLE


def run(connection: sa.engine.Connection) -> None:
    context.configure(connection=connection, version_table=VERSION_TABLE)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    options = context.config.get_section(context.config.config_ini_section, {})
    with sa.engine_from_config(options, poolclass=sa.pool.NullPool).begin() as opened:
        run(opened)
