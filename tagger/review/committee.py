"""Choosing the question that a committee of models would learn most from.

A believer set is a row of booleans, one for each member: whether that member answers yes.
"""

import numpy as np


def disagreement(believers: np.ndarray) -> np.ndarray:
    """For each question, how many pairs of members are on opposite sides."""
    count = believers.sum(axis=1)
    return count * (believers.shape[1] - count)


def worst_overlap(believers: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """For each question, its greatest Jaccard index with the believers of an earlier one."""
    shared = believers.astype(float) @ asked.T
    either = believers.sum(axis=1)[:, None] + asked.sum(axis=1) - shared
    return np.where(either > 0, shared / np.maximum(either, 1), 1).max(axis=1, initial=0)


def next_question(believers: np.ndarray, asked: np.ndarray, n: int, worth: np.ndarray | None = None) -> int:
    """Of the 2n questions most worth asking, the row of the one that splits the committee most unlike those asked.

    `n` is the size of a round of questions, and `worth` is `disagreement` unless given. `asked` must hold the
    present committee's beliefs about the earlier questions; call again after each answer.
    """
    worth = disagreement(believers) if worth is None else worth
    best = np.argsort(-worth, kind="stable")[: 2 * n]
    # A question that nobody disputes overlaps with nothing, and teaches nothing.
    best = best[: max(np.count_nonzero(worth[best] > 0), 1)]
    return int(best[np.argmin(worst_overlap(believers[best], asked.reshape(-1, believers.shape[1])))])
