"""The tables behind links. Only duplicates are stored as pairs; other links are ranked from the index."""

import sqlalchemy as sa

from tagger.links.cards import Card, JoinColumn
from tagger.links.duplicates import Listing
from tagger.store.schema import Packed, dataset_key, metadata

card = sa.Table(
    "autotag_link_card",
    metadata,
    dataset_key(primary_key=True),
    # A hash of the id: short, evenly spread, and the same whenever the dataset arrives.
    sa.Column("number", sa.BigInteger, nullable=False, unique=True),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("card", Packed(Card), nullable=False),
    sa.Column("listing", Packed(Listing), nullable=False),
    sa.Column("join_columns", Packed(tuple[JoinColumn, ...]), nullable=False),
    sa.Column("series", sa.Text, index=True),
)

posting = sa.Table(
    "autotag_link_posting",
    metadata,
    sa.Column("term", sa.BigInteger, primary_key=True, autoincrement=False),
    # Where the dataset stands among those with this term.
    sa.Column("place", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("number", sa.BigInteger, sa.ForeignKey(card.c.number, ondelete="CASCADE"), primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# One row: the matchers whose disagreement chooses the questions about duplicates, and what they were evolved from.
committee = sa.Table(
    "autotag_link_committee",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("basis", sa.Text, nullable=False),
    sa.Column("members", Packed(tuple[str, ...]), nullable=False),
)

# Datasets that the matcher has compared, the earlier in `duplicate_place` order first.
pair = sa.Table(
    "autotag_link_pair",
    metadata,
    sa.Column("first", sa.BigInteger, sa.ForeignKey(card.c.number, ondelete="CASCADE"), primary_key=True),
    sa.Column("second", sa.BigInteger, sa.ForeignKey(card.c.number, ondelete="CASCADE"), primary_key=True, index=True),
    sa.Column("probability", sa.Float, nullable=False),
    # Null unless they are the same.
    sa.Column("reason", sa.Text),
    # How far the pair is from the matcher's threshold, in log-odds. Curators are asked about near ones.
    sa.Column("margin", sa.Float, nullable=False, index=True),
)

# Each dataset's links to public and to private datasets, ranked, before verdicts. Without a row, they are out of date.
ranked = sa.Table(
    "autotag_link_list",
    metadata,
    sa.Column(
        "number", sa.BigInteger, sa.ForeignKey(card.c.number, ondelete="CASCADE"), primary_key=True, autoincrement=False
    ),
    sa.Column("public", sa.LargeBinary, nullable=False),
    sa.Column("private", sa.LargeBinary, nullable=False),
)
