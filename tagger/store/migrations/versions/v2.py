"""The second release's tables and columns."""

import sqlalchemy as sa
from alembic import op

revision = "v2"
down_revision = "v1"


def upgrade() -> None:
    for table in ("autotag_file", "autotag_resource"):
        op.add_column(table, sa.Column("skipped", sa.LargeBinary))
    op.add_column("autotag_resource", sa.Column("origin", sa.Text))
    op.add_column("autotag_resource", sa.Column("read_at", sa.Float))
    op.execute("UPDATE autotag_resource SET read_at = checked_at WHERE content_hash IS NOT NULL AND failure IS NULL")


def downgrade() -> None:
    for column in ("origin", "read_at"):
        op.drop_column("autotag_resource", column)
    for table in ("autotag_file", "autotag_resource"):
        op.drop_column(table, "skipped")
