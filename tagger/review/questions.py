"""Which column to ask a curator about next. The committee is the model's posterior draws."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tagger.review.committee import next_question
from tagger.review.verdicts import NO_TAG, column_keys
from tagger.tagging.results import TaggedColumn

ROUND = 5
# How many of the worthiest columns `choose_column` needs to see.
CANDIDATES = 2 * ROUND
# Below this chance of error, a column is not worth a curator's time.
SETTLED = 0.02
# Nor is telling these from each other, or from no tag: they say nothing of what a column is about.
VAGUE = frozenset({"identifier", "count", "measurement", "category", "free-text"})


def worth(column: TaggedColumn) -> float:
    """From 0, for a column not to ask about, to about 1.

    It is the chance that two members of the committee disagree, and the chance that they are wrong together.
    """
    if any(claim.origin == "curator" for claim in column.tags):
        return 0.0
    votes = Counter(_views(column))
    split = 1 - sum((count / votes.total()) ** 2 for count in votes.values()) if votes else 0.0
    chances = [guess.probability for guess in column.guesses if guess.id not in VAGUE]
    # What the guesses leave over is the chance of no tag.
    doubt = 1 - max(*chances, 1 - sum(chances)) if chances else 0.0
    return (split + doubt) / 2 if split or doubt >= SETTLED else 0.0


def likeness(column: TaggedColumn) -> str:
    """The same for columns that one answer would teach the model about: a like header over like values."""
    return f"{column.primitive}:{re.sub(r'[0-9]+', '0', column_keys([column])[0])}"


def choose_column(
    candidates: Sequence[TaggedColumn], asked: Sequence[TaggedColumn], worths: Sequence[float] | None = None
) -> int:
    """The place in `candidates` of the next column to ask about. Call it again after each answer.

    `asked` holds the columns of earlier questions as the present model tags them, without their verdicts.
    `worths` is best given as each candidate's worth summed over all unanswered columns of its `likeness`.
    """
    members = max(len(column.votes) for column in (*candidates, *asked))
    worths = [worth(column) for column in candidates] if worths is None else worths
    return next_question(_believers(candidates, members), _believers(asked, members), ROUND, np.array(worths))


def _believers(columns: Sequence[TaggedColumn], members: int) -> np.ndarray:
    """For each column, the members who hold the commonest view of it."""
    believers = np.ones((len(columns), max(members, 1)), dtype=bool)
    for row, column in zip(believers, columns, strict=True):
        if members and len(column.votes) == members:
            views = _views(column)
            row[:] = np.array(views) == Counter(views).most_common(1)[0][0]
    return believers


def _views(column: TaggedColumn) -> list[str]:
    return [NO_TAG if vote in VAGUE else vote for vote in column.votes]
