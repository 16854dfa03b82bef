"""Which pair to ask a curator about. A job evolves the committee of matchers, and a page only reads it."""

from collections.abc import Collection, Sequence

import numpy as np
import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.links.duplicate_matcher import compare, duplicate_matcher
from tagger.links.matching.matcher import parse_matcher
from tagger.links.words import digest
from tagger.review.committee import next_question
from tagger.review.questions import ROUND
from tagger.store.database import upsert
from tagger.store.links.duplicate_questions import ListedPair, answered_pairs, open_pairs
from tagger.store.links.schema import committee
from tagger.store.model_versions import current_version
from tagger.store.schema import verdict

REMEMBERED = 60
# Until there is a committee, the matcher in use stands in for one, with its threshold moved by these log-odds.
_SHIFTS = np.linspace(-2, 2, 5)


def committee_basis(db: Connection) -> str:
    """Changes with whatever a committee is evolved from: the matcher in use and the answers."""
    answers = sa.select(sa.func.count(), sa.func.max(verdict.c.created_at)).where(verdict.c.kind == "link")
    return f"{digest(repr((current_version(db).matcher, *db.execute(answers).one()))):x}"


def committee_is_current(db: Connection) -> bool:
    return db.execute(sa.select(committee.c.basis)).scalar() == committee_basis(db)


def save_committee(db: Connection, basis: str, members: Sequence[str]) -> None:
    upsert(db, committee, [{"id": 1, "basis": basis, "members": tuple(members)}])


def next_duplicate_question(
    db: Connection, publishers: Collection[str] | None, skipped: Collection[str] = ()
) -> ListedPair | None:
    """The pair that splits the committee most, and most unlike those answered."""
    unasked = open_pairs(db, publishers, skipped)
    if not unasked:
        return None
    listed = [*unasked, *(pair for pair, _ in answered_pairs(db, REMEMBERED))]
    compared = compare([(pair.left.listing, pair.right.listing) for pair in listed])
    in_use = duplicate_matcher(current_version(db).matcher).margins(compared)
    members = [
        parse_matcher(text, "The committee") for text in db.execute(sa.select(committee.c.members)).scalar() or ()
    ]
    margins = [in_use, *(each.margins(compared) for each in members)] if members else in_use + _SHIFTS[:, None]
    believers = np.transpose(margins) > 0
    # A pair that no member believes in is not worth a curator's time.
    possible = np.flatnonzero(believers[: len(unasked)].any(axis=1))
    if not len(possible):
        return None
    return unasked[possible[next_question(believers[possible], believers[len(unasked) :], ROUND)]]
