"""The next doubtful subject to ask a curator about."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.store.schema import dataset, question, verdict
from tagger.tagging.records import Dataset, Summary
from tagger.tagging.results import Claim

# The position of a question that is about a whole dataset, not about one of its resources.
WHOLE_DATASET = -1


@dataclass(frozen=True)
class SubjectQuestion:
    dataset: Dataset
    summary: Summary
    claim: Claim
    # Names the subject, for skipping it.
    likeness: str


def subject_rows(summary: Summary) -> list[dict[str, object]]:
    """Its doubts, as rows of the table of questions. An even chance is worth most."""
    return [
        {
            "position": WHOLE_DATASET,
            "table_number": 0,
            "column_index": rank,
            "column_key": claim.id,
            "likeness": hashlib.sha256(claim.id.encode()).hexdigest()[:10],
            "worth": 4 * claim.probability * (1 - claim.probability),
            "place": "",
        }
        for rank, claim in enumerate(summary.doubtful)
    ]


def next_subject_question(
    db: Connection, publishers: Collection[str] | None, skipped: Collection[str] = ()
) -> SubjectQuestion | None:
    """Of the subjects with fewest verdicts, the one most in doubt, so that a long series does not hold up the rest."""
    conditions = [question.c.position == WHOLE_DATASET, question.c.likeness.not_in(skipped)]
    conditions += [] if publishers is None else [dataset.c.publisher.in_(publishers)]
    doubts = sa.select(question.c.column_key).join_from(question, dataset).where(*conditions)
    answers = sa.select(sa.func.count()).where(verdict.c.kind == "tag", verdict.c.key == question.c.column_key)
    order = (answers.scalar_subquery(), sa.func.sum(question.c.worth).desc(), question.c.column_key)
    subject = db.execute(doubts.group_by(question.c.column_key).order_by(*order).limit(1)).scalar()
    asked = doubts.add_columns(question.c.likeness, dataset.c.record, dataset.c.summary)
    asked = asked.where(question.c.column_key == subject).order_by(question.c.worth.desc(), dataset.c.id)
    row = db.execute(asked.limit(1)).first()
    claim = row and next((each for each in row.summary.doubtful if each.id == subject), None)
    return SubjectQuestion(row.record, row.summary, claim, row.likeness) if row and claim else None
