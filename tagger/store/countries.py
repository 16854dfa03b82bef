"""The country that each dataset shows, and the one that was assumed in finding its place."""

from collections.abc import Collection, Mapping

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.store import backlog
from tagger.store.database import upsert
from tagger.store.schema import dataset_key, metadata

# Fewer datasets than this say nothing of a portal.
_FEWEST = 3

country = sa.Table(
    "autotag_country",
    metadata,
    dataset_key(primary_key=True),
    # Null for a private dataset.
    sa.Column("shown", sa.Text, index=True),
    # Empty where none was known, and null where it could make no difference.
    sa.Column("assumed", sa.Text),
)


def usual_country(db: Connection) -> str | None:
    """That of more than half of the public datasets that show one."""
    counted = sa.select(country.c.shown, sa.func.count()).where(country.c.shown.is_not(None)).group_by(country.c.shown)
    counts = {row[0]: row[1] for row in db.execute(counted)}
    return next((code for code, count in counts.items() if count >= _FEWEST and 2 * count > sum(counts.values())), None)


def save_countries(db: Connection, shown_and_assumed: Mapping[str, tuple[str | None, str | None]]) -> None:
    rows = [{"dataset_id": id_, "shown": each[0], "assumed": each[1]} for id_, each in shown_and_assumed.items()]
    upsert(db, country, rows)


def queue_misjudged(db: Connection, now_assumed: str | None) -> int:
    """Queue the datasets whose place was found with another country in mind. Their files are not read again."""
    ids = db.execute(sa.select(country.c.dataset_id).where(country.c.assumed != (now_assumed or ""))).scalars().all()
    backlog.enqueue(db, ids, backlog.Priority.BULK, check_files=False)
    return len(ids)


def keep_places(db: Connection, ids: Collection[str]) -> None:
    """For datasets that cannot be described again for now."""
    if ids:
        kept = country.update().where(country.c.dataset_id == sa.bindparam("id")).values(assumed=None)
        db.execute(kept, [{"id": each} for each in ids])
