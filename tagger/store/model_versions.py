"""The model, vocabulary, thesaurus, rules and matcher that a portal has chosen. They change together, in one row."""

import time
from dataclasses import dataclass, replace
from functools import lru_cache

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.errors import AutotagError
from tagger.store.database import upsert
from tagger.store.schema import model, model_version
from tagger.tagging.subjects.thesaurus import Thesaurus
from tagger.tagging.vocabulary import Vocabulary, parse_vocabulary, shipped_vocabulary


@dataclass(frozen=True)
class ModelVersion:
    """A model's id, and the text of the other three files. None means the shipped one."""

    model: str | None = None
    vocabulary: str | None = None
    rules: str | None = None
    matcher: str | None = None
    note: str = ""
    created_at: float | None = None
    # The id of its archive, which is kept as a model's is.
    thesaurus: str | None = None

    def whole_vocabulary(self) -> Vocabulary:
        """Without the thesaurus."""
        return _with_shipped(self.vocabulary) if self.vocabulary else shipped_vocabulary()


@lru_cache(maxsize=1)
def _with_shipped(text: str) -> Vocabulary:
    return shipped_vocabulary() | parse_vocabulary(text, "the portal's vocabulary")


_VERSIONS = sa.select(*(model_version.c[name] for name in ModelVersion.__dataclass_fields__))
_NEWEST = _VERSIONS.order_by(model_version.c.number.desc()).limit(1)

# The last one used, since every page may need a label from it.
_thesauri: dict[str, Thesaurus] = {}


def load_vocabulary(db: Connection, version: ModelVersion) -> Vocabulary:
    if not version.thesaurus:
        return version.whole_vocabulary()
    if (thesaurus := _thesauri.get(version.thesaurus)) is None:
        thesaurus = Thesaurus(load_model_archive(db, version.thesaurus))
        _thesauri.clear()
        _thesauri[version.thesaurus] = thesaurus
    return replace(version.whole_vocabulary(), thesaurus=thesaurus)


def current_version(db: Connection) -> ModelVersion:
    row = db.execute(_NEWEST).first()
    return ModelVersion(*row) if row else ModelVersion()


def switch_version(db: Connection, note: str, **changes: str | None) -> None:
    """Put these changes in use for every worker, from its next batch."""
    db.execute(model_version.insert(), vars(replace(current_version(db), **changes, note=note, created_at=time.time())))


def roll_back_version(db: Connection) -> ModelVersion:
    """Undo the last switch, and give the version now in use."""
    newest = db.execute(sa.select(sa.func.max(model_version.c.number))).scalar()
    if newest is None:
        raise AutotagError("There is nothing to roll back: the shipped model is in use.")
    db.execute(model_version.delete().where(model_version.c.number == newest))
    return current_version(db)


def save_model_archive(db: Connection, model_id: str, archive: bytes) -> None:
    upsert(db, model, [{"id": model_id, "archive": archive}])


def load_model_archive(db: Connection, model_id: str) -> bytes:
    return db.execute(sa.select(model.c.archive).where(model.c.id == model_id)).scalar_one()
