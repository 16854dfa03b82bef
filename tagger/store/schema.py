"""The tables. Each change here needs a migration beside it."""

from functools import cache
from typing import Any

import msgspec
import sqlalchemy as sa

from tagger.messages import Message, unpacked
from tagger.review.verdicts import Subject
from tagger.tables.outcomes import Skipped
from tagger.tagging.records import Dataset, Failure, ObservedTable, Summary
from tagger.tagging.results import Claim, TaggedColumn, TaggedTable

metadata = sa.MetaData()


def pack(value: Any) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=Message.stored)


def _message(_kind: type, data: Any) -> Message:
    # Other plugins, and the first release, give a reason as finished text.
    return Message(data) if isinstance(data, str) else unpacked(data)


@cache
def _decoder(shape: Any) -> msgspec.msgpack.Decoder:
    return msgspec.msgpack.Decoder(shape, dec_hook=_message)


class Packed(sa.TypeDecorator):
    """A dataclass kept as MessagePack, which holds any text that a file may have in it."""

    impl = sa.LargeBinary
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: sa.engine.Dialect) -> bytes | None:
        return None if value is None else pack(value)

    def process_result_value(self, value: Any, dialect: sa.engine.Dialect) -> Any:
        return None if value is None else _decoder(self.shape).decode(value)


def dataset_key(name: str = "dataset_id", **options: Any) -> sa.Column:
    """A reference to a dataset, whose row goes when the dataset is forgotten."""
    return sa.Column(name, sa.Text, sa.ForeignKey("autotag_dataset.id", ondelete="CASCADE"), nullable=False, **options)


dataset = sa.Table(
    "autotag_dataset",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, index=True),
    sa.Column("publisher", sa.Text, nullable=False, index=True),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("record", Packed(Dataset), nullable=False),
    # Topics and rule results before verdicts, so that a verdict needs no model to take effect.
    sa.Column("inferred", Packed(tuple[Claim, ...])),
    # Null until the dataset is first tagged.
    sa.Column("summary", Packed(Summary)),
    sa.Column("personal", sa.Boolean, nullable=False, default=False),
    sa.Column("model", sa.Text),
    sa.Column("tagged_at", sa.Float),
    # Digests of the result, and of the last result that reached the links and the search index.
    sa.Column("digest", sa.Text),
    sa.Column("published_digest", sa.Text),
)

resource = sa.Table(
    "autotag_resource",
    metadata,
    dataset_key(primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    # A digest of the URL, since harvesters may give a resource a new id on every run.
    sa.Column("address", sa.Text, nullable=False, index=True),
    sa.Column("etag", sa.Text),
    sa.Column("last_modified", sa.Text),
    sa.Column("content_hash", sa.Text, index=True),
    sa.Column("checked_at", sa.Float, nullable=False),
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Column("retry_at", sa.Float),
    sa.Column("origin", sa.Text),
    sa.Column("read_at", sa.Float),
    sa.Column("failure_kind", sa.Text, index=True),
    sa.Column("failure", Packed(Failure)),
    sa.Column("tables", Packed(tuple[TaggedTable, ...])),
    sa.Column("skipped", Packed(tuple[Skipped, ...])),
)

file = sa.Table(
    "autotag_file",
    metadata,
    sa.Column("content_hash", sa.Text, primary_key=True),
    sa.Column("observer", sa.Text, nullable=False),
    sa.Column("observed", Packed(tuple[ObservedTable, ...]), nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("tagged", Packed(tuple[tuple[TaggedColumn, ...], ...]), nullable=False),
    sa.Column("skipped", Packed(tuple[Skipped, ...])),
    sa.Column("failure", Packed(Failure)),
)

tag = sa.Table(
    "autotag_tag",
    metadata,
    dataset_key(primary_key=True),
    sa.Column("tag", sa.Text, primary_key=True, index=True),
)

layout = sa.Table(
    "autotag_layout",
    metadata,
    dataset_key(index=True),
    # A table's column keys, one a line, to find the series that a verdict serves.
    sa.Column("columns", sa.Text, nullable=False),
)

question = sa.Table(
    "autotag_question",
    metadata,
    dataset_key(primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("table_number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("column_index", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("column_key", sa.Text, nullable=False),
    sa.Column("likeness", sa.Text, nullable=False),
    sa.Column("worth", sa.Float, nullable=False, index=True),
    # The column and its table's layout, so that one answer settles the question for every copy.
    sa.Column("place", sa.Text, nullable=False, server_default=""),
)

backlog = sa.Table(
    "autotag_backlog",
    metadata,
    sa.Column("dataset_id", sa.Text, primary_key=True),
    sa.Column("priority", sa.Integer, nullable=False),
    # Files last checked before this time are checked again.
    sa.Column("check_after", sa.Float, nullable=False),
    sa.Column("force", sa.Boolean, nullable=False),
    # Rises each time the dataset is queued, so that a worker can tell that its work is out of date.
    sa.Column("generation", sa.Integer, nullable=False),
    # When it may next be claimed. A claim pushes this ahead, so a dead worker's claim simply runs out.
    sa.Column("due_at", sa.Float, nullable=False),
    sa.Column("claim", sa.Text, index=True),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("note", sa.Text),
    sa.Index("ix_autotag_backlog_order", "priority", "due_at", "dataset_id"),
)

# No reference to autotag_dataset: verdicts outlive `clear`, and a dataset that is deleted and restored.
verdict = sa.Table(
    "autotag_verdict",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("dataset_id", sa.Text, nullable=False, index=True),
    sa.Column("kind", sa.Text, nullable=False),
    # The column's key, the dataset's tag or topic, or the other dataset's id.
    sa.Column("key", sa.Text, nullable=False, index=True),
    sa.Column("subject", Packed(Subject), nullable=False),
    sa.Column("accepted", sa.Boolean, nullable=False),
    sa.Column("portal_wide", sa.Boolean, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False, index=True),
    sa.Column("publisher", sa.Text, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
)

model = sa.Table(
    "autotag_model",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("archive", sa.LargeBinary, nullable=False),
)

# Each row is one whole set of what an administrator can change. The newest is in use.
model_version = sa.Table(
    "autotag_edition",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("model", sa.Text),
    sa.Column("vocabulary", sa.Text),
    sa.Column("rules", sa.Text),
    sa.Column("matcher", sa.Text),
    sa.Column("thesaurus", sa.Text),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False),
)
