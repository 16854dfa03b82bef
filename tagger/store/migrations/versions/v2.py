"""The second release's tables and columns."""

import sqlalchemy as sa
from alembic import op

revision = "v2"
down_revision = "v1"


def upgrade() -> None:
    for table in ("autotag_file", "autotag_resource"):
        op.add_column(table, sa.Column("skipped", sa.LargeBinary))


def downgrade() -> None:
    for table in ("autotag_file", "autotag_resource"):
        op.drop_column(table, "skipped")
