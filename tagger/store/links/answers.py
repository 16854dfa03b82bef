"""Curators' verdicts on links, and whose pages each may change."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.review.equivalence import Answer, Equivalence
from tagger.store.schema import dataset, verdict


@dataclass(frozen=True)
class LinkVerdict:
    dataset_id: str
    other: str
    kind: str
    accepted: bool
    portal_wide: bool
    publisher: str
    created_at: float

    def applies_to(self, dataset_id: str, publisher: str) -> bool:
        """An editor's word counts on the pages of that editor's organisation, and a sysadmin's everywhere."""
        return self.portal_wide or self.dataset_id == dataset_id or (bool(publisher) and self.publisher == publisher)


_ALL = (
    sa.select(verdict.c.dataset_id, verdict.c.subject, verdict.c.accepted, verdict.c.portal_wide, verdict.c.publisher)
    .add_columns(verdict.c.created_at)
    .where(verdict.c.kind == "link")
    .order_by(verdict.c.created_at, verdict.c.id)
)


def _connected() -> sa.sql.Select:
    """The verdicts that a chain of verdicts leads to from the datasets `ids`."""
    start = sa.select(dataset.c.id).where(dataset.c.id.in_(sa.bindparam("ids", expanding=True)))
    reached, step = start.cte("reached", recursive=True), verdict.alias("step")
    touches = sa.and_(step.c.kind == "link", sa.or_(step.c.dataset_id == reached.c.id, step.c.key == reached.c.id))
    far_end = sa.case((step.c.key == reached.c.id, step.c.dataset_id), else_=step.c.key)
    reached = reached.union(sa.select(far_end).join_from(reached, step, touches))
    return _ALL.where(verdict.c.dataset_id.in_(sa.select(reached.c.id)))


_CONNECTED = _connected()


def link_verdicts(db: Connection, ids: Collection[str] | None = None, kind: str = "") -> list[LinkVerdict]:
    """Those that may bear on these datasets, or else all, oldest first."""
    rows = db.execute(_ALL) if ids is None else db.execute(_CONNECTED, {"ids": list(ids)})
    found = (LinkVerdict(row[0], row.subject.key, row.subject.value, *row[2:]) for row in rows)
    return [each for each in found if kind in ("", each.kind)]


def duplicate_groups(verdicts: Sequence[LinkVerdict]) -> Equivalence[str]:
    """Where answers conflict the newest stands, so that a verdict always takes effect."""
    duplicates = (each for each in reversed(verdicts) if each.kind == "duplicate")
    return Equivalence(Answer(each.dataset_id, each.other, each.accepted) for each in duplicates)
