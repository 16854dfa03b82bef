"""The first release's tables."""

from alembic import op

import tagger.catalogue.links.schema  # noqa: F401
from tagger.catalogue.store.schema import metadata

revision = "v1"
down_revision = None


def upgrade() -> None:
    metadata.create_all(op.get_bind())


def downgrade() -> None:
    metadata.drop_all(op.get_bind())
