"""What the rest of a plate says of each target in it: the exact messages of a Markov chain."""

from collections.abc import Sequence

import numpy as np

# How many cases' worth of independence is mixed into each row of the transition table.
SMOOTHING = 30.0


def affinities(transitions: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """P(next | previous) / P(next), from counts of neighbouring pairs and each class's overall share."""
    counts = transitions.astype(np.float64)
    return (counts + SMOOTHING * shares) / (counts.sum(axis=1, keepdims=True) + SMOOTHING) / shares


def messages(local: np.ndarray, lengths: Sequence[int], affinity: np.ndarray) -> np.ndarray:
    """Log messages from before and from after, as cases by 2 by classes, given each case's own posterior.

    All plates advance together, so the steps are as many as the longest plate has cases.
    """
    sizes = np.asarray(lengths, np.intp)
    longest_first = np.argsort(-sizes, kind="stable")
    lasts = (np.cumsum(sizes) - 1)[longest_first]
    sizes = sizes[longest_first]
    still_going = np.searchsorted(-sizes, -np.arange(1, sizes.max(initial=0)))
    incoming = np.ones((2, *local.shape))
    for arriving, origins, step, table in (
        (incoming[0], lasts - sizes + 1, 1, affinity),
        (incoming[1], lasts, -1, affinity.T),
    ):
        here, belief = origins, local[origins[sizes > 0]]
        for count in still_going:
            here, belief = here[:count] + step, belief[:count]
            arriving[here] = message = belief @ table / belief.sum(axis=1, keepdims=True)
            belief = message * local[here]
    return np.log(incoming).swapaxes(0, 1)
