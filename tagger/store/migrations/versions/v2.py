"""The second release's tables and columns."""

import sqlalchemy as sa
from alembic import op

from tagger.store.links.upgrade import find_series

revision = "v2"
down_revision = "v1"


def upgrade() -> None:
    for table in ("autotag_file", "autotag_resource"):
        op.add_column(table, sa.Column("skipped", sa.LargeBinary))
    op.add_column("autotag_resource", sa.Column("origin", sa.Text))
    op.add_column("autotag_resource", sa.Column("read_at", sa.Float))
    op.execute("UPDATE autotag_resource SET read_at = checked_at WHERE content_hash IS NOT NULL AND failure IS NULL")
    op.add_column("autotag_question", sa.Column("place", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "autotag_link_committee",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("basis", sa.Text, nullable=False),
        sa.Column("members", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "autotag_country",
        sa.Column("dataset_id", sa.Text, sa.ForeignKey("autotag_dataset.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("shown", sa.Text, index=True),
        sa.Column("assumed", sa.Text),
    )
    op.add_column("autotag_link_card", sa.Column("series", sa.Text))
    op.create_index("ix_autotag_link_card_series", "autotag_link_card", ["series"])
    card = sa.ForeignKey("autotag_link_card.number", ondelete="CASCADE")
    op.create_table(
        "autotag_link_list",
        sa.Column("number", sa.BigInteger, card, primary_key=True, autoincrement=False),
        sa.Column("public", sa.LargeBinary, nullable=False),
        sa.Column("private", sa.LargeBinary, nullable=False),
    )
    op.add_column("autotag_edition", sa.Column("thesaurus", sa.Text))
    _withdraw_tables_of_people()
    # Last, because it works with the tables as they now are.
    find_series(op.get_bind())


def _withdraw_tables_of_people() -> None:
    """The first release put their column names in summaries and links. These are emptied, and queued first."""
    flagged = "SELECT id FROM autotag_dataset WHERE personal"
    emptied = "UPDATE autotag_dataset SET summary = :empty, inferred = NULL, digest = NULL WHERE personal"
    op.execute(sa.text(emptied).bindparams(sa.bindparam("empty", b"\x80", sa.LargeBinary)))
    op.execute(f"DELETE FROM autotag_link_card WHERE dataset_id IN ({flagged})")
    op.execute(
        "INSERT INTO autotag_backlog (dataset_id, priority, check_after, force, generation, due_at, attempts) "
        "SELECT id, 0, 0, false, 0, 0, 0 FROM autotag_dataset "
        "WHERE personal AND id NOT IN (SELECT dataset_id FROM autotag_backlog)"
    )


def downgrade() -> None:
    op.drop_column("autotag_edition", "thesaurus")
    op.drop_table("autotag_country")
    op.drop_table("autotag_link_committee")
    op.drop_table("autotag_link_list")
    op.drop_index("ix_autotag_link_card_series")
    op.drop_column("autotag_link_card", "series")
    op.drop_column("autotag_question", "place")
    for column in ("origin", "read_at"):
        op.drop_column("autotag_resource", column)
    for table in ("autotag_file", "autotag_resource"):
        op.drop_column(table, "skipped")
