"""The model, vocabulary, rules and matcher that a portal has chosen. They change together, in one row."""

import time
from dataclasses import dataclass, replace

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.catalogue.store.database import upsert
from tagger.catalogue.store.schema import edition, model
from tagger.errors import AutotagError
from tagger.tagging.vocabulary import Vocabulary, parse_vocabulary, shipped_vocabulary


@dataclass(frozen=True)
class Edition:
    """A model's id, and the text of the other three files. None means the shipped one."""

    model: str | None = None
    vocabulary: str | None = None
    rules: str | None = None
    matcher: str | None = None
    note: str = ""
    created_at: float | None = None

    def whole_vocabulary(self) -> Vocabulary:
        return shipped_vocabulary() | parse_vocabulary(self.vocabulary or "", "the portal's vocabulary")


def current_edition(db: Connection) -> Edition:
    columns = (edition.c[name] for name in Edition.__dataclass_fields__)
    row = db.execute(sa.select(*columns).order_by(edition.c.number.desc()).limit(1)).first()
    return Edition(*row) if row else Edition()


def switch_edition(db: Connection, note: str, **changes: str | None) -> None:
    """Put these changes in use for every worker, from its next batch."""
    db.execute(edition.insert(), vars(replace(current_edition(db), **changes, note=note, created_at=time.time())))


def roll_back_edition(db: Connection) -> Edition:
    """Undo the last switch, and give the edition now in use."""
    newest = db.execute(sa.select(sa.func.max(edition.c.number))).scalar()
    if newest is None:
        raise AutotagError("There is nothing to roll back: the shipped model is in use.")
    db.execute(edition.delete().where(edition.c.number == newest))
    return current_edition(db)


def save_model_archive(db: Connection, model_id: str, archive: bytes) -> None:
    upsert(db, model, [{"id": model_id, "archive": archive}])


def load_model_archive(db: Connection, model_id: str) -> bytes:
    return db.execute(sa.select(model.c.archive).where(model.c.id == model_id)).scalar_one()
