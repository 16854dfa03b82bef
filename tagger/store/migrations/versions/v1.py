"""The first release's tables."""

import sqlalchemy as sa
from alembic import op

revision = "v1"
down_revision = None


def upgrade() -> None:
    _tables().create_all(op.get_bind())


def downgrade() -> None:
    _tables().drop_all(op.get_bind())


def _tables() -> sa.MetaData:
    """Written out, not imported, so that later changes to the schema leave this step as it was released."""
    tables = sa.MetaData()
    sa.Table(
        "autotag_backlog",
        tables,
        sa.Column("dataset_id", sa.Text, primary_key=True),
        sa.Column("priority", sa.Integer, nullable=False),
        sa.Column("check_after", sa.Float, nullable=False),
        sa.Column("force", sa.Boolean, nullable=False),
        sa.Column("generation", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Float, nullable=False),
        sa.Column("claim", sa.Text, index=True),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("note", sa.Text),
        sa.Index("ix_autotag_backlog_order", "priority", "due_at", "dataset_id"),
    )
    sa.Table(
        "autotag_dataset",
        tables,
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, index=True),
        sa.Column("publisher", sa.Text, nullable=False, index=True),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sa.Column("inferred", sa.LargeBinary),
        sa.Column("summary", sa.LargeBinary),
        sa.Column("personal", sa.Boolean, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("tagged_at", sa.Float),
        sa.Column("digest", sa.Text),
        sa.Column("published_digest", sa.Text),
    )
    sa.Table(
        "autotag_edition",
        tables,
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("model", sa.Text),
        sa.Column("vocabulary", sa.Text),
        sa.Column("rules", sa.Text),
        sa.Column("matcher", sa.Text),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
    )
    sa.Table(
        "autotag_file",
        tables,
        sa.Column("content_hash", sa.Text, primary_key=True),
        sa.Column("observer", sa.Text, nullable=False),
        sa.Column("observed", sa.LargeBinary, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("tagged", sa.LargeBinary, nullable=False),
        sa.Column("failure", sa.LargeBinary),
    )
    sa.Table(
        "autotag_model",
        tables,
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("archive", sa.LargeBinary, nullable=False),
    )
    sa.Table(
        "autotag_verdict",
        tables,
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("dataset_id", sa.Text, nullable=False, index=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False, index=True),
        sa.Column("subject", sa.LargeBinary, nullable=False),
        sa.Column("accepted", sa.Boolean, nullable=False),
        sa.Column("portal_wide", sa.Boolean, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False, index=True),
        sa.Column("publisher", sa.Text, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
    )
    sa.Table(
        "autotag_layout",
        tables,
        sa.Column(
            "dataset_id", sa.Text, sa.ForeignKey("autotag_dataset.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("columns", sa.Text, nullable=False),
    )
    sa.Table(
        "autotag_link_card",
        tables,
        sa.Column("dataset_id", sa.Text, sa.ForeignKey("autotag_dataset.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.BigInteger, nullable=False, unique=True),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("card", sa.LargeBinary, nullable=False),
        sa.Column("listing", sa.LargeBinary, nullable=False),
        sa.Column("join_columns", sa.LargeBinary, nullable=False),
    )
    sa.Table(
        "autotag_question",
        tables,
        sa.Column("dataset_id", sa.Text, sa.ForeignKey("autotag_dataset.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("table_number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("column_index", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("column_key", sa.Text, nullable=False),
        sa.Column("likeness", sa.Text, nullable=False),
        sa.Column("worth", sa.Float, nullable=False, index=True),
    )
    sa.Table(
        "autotag_resource",
        tables,
        sa.Column("dataset_id", sa.Text, sa.ForeignKey("autotag_dataset.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("address", sa.Text, nullable=False, index=True),
        sa.Column("etag", sa.Text),
        sa.Column("last_modified", sa.Text),
        sa.Column("content_hash", sa.Text, index=True),
        sa.Column("checked_at", sa.Float, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("retry_at", sa.Float),
        sa.Column("failure_kind", sa.Text, index=True),
        sa.Column("failure", sa.LargeBinary),
        sa.Column("tables", sa.LargeBinary),
    )
    sa.Table(
        "autotag_tag",
        tables,
        sa.Column("dataset_id", sa.Text, sa.ForeignKey("autotag_dataset.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("tag", sa.Text, primary_key=True, index=True),
    )
    sa.Table(
        "autotag_link_pair",
        tables,
        sa.Column(
            "first", sa.BigInteger, sa.ForeignKey("autotag_link_card.number", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column(
            "second",
            sa.BigInteger,
            sa.ForeignKey("autotag_link_card.number", ondelete="CASCADE"),
            primary_key=True,
            index=True,
        ),
        sa.Column("probability", sa.Float, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("margin", sa.Float, nullable=False, index=True),
    )
    sa.Table(
        "autotag_link_posting",
        tables,
        sa.Column("term", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("place", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "number",
            sa.BigInteger,
            sa.ForeignKey("autotag_link_card.number", ondelete="CASCADE"),
            primary_key=True,
            index=True,
        ),
        sqlite_with_rowid=False,
    )
    return tables
