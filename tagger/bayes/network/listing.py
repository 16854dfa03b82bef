"""A node's CPT as rows to print: the counts, and the probabilities that follow from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from tagger.bayes.network.distributions.bag import Bag
from tagger.bayes.network.distributions.base import Distribution
from tagger.bayes.network.distributions.continuous import Gaussian
from tagger.bayes.network.structure import Network

BAG_WORDS = 5


@dataclass(frozen=True)
class ListedRow:
    given: dict[str, str]
    # By state or range. A bag lists only the words most telling of the row.
    probabilities: dict[str, float]
    # None where the graph gives probabilities.
    cases: float | None = None
    counts: dict[str, float] | None = None
    # A Gaussian's mean and standard deviation.
    moments: tuple[float, float] | None = None


def listed_rows(network: Network, distributions: Mapping[str, Distribution], name: str) -> Iterator[ListedRow]:
    own, parents = distributions[name], network.parents(name)
    for row in product(*(enumerate(distributions[parent].states, 1) for parent in parents)):
        place = tuple(code for code, _ in row)
        given = {parent: state for parent, (_, state) in zip(parents, row, strict=True)}
        probabilities, counts = own.probabilities[place], own.counts[place]
        shown = _telling_words(own, probabilities, counts) if isinstance(own, Bag) else range(len(own.states))
        by_state = {own.states[state]: float(probabilities[state]) for state in shown}
        if own.node.rows and not own.node.rows[0].counted:
            yield ListedRow(given, by_state)
        elif isinstance(own, Gaussian):
            yield ListedRow(given, by_state, float(counts[0]), moments=tuple(own.moments[place].tolist()))
        else:
            totals = counts.reshape(len(own.states), -1).sum(axis=1) if own.states else counts
            yield ListedRow(given, by_state, float(counts.sum()), {own.states[at]: float(totals[at]) for at in shown})


def _telling_words(bag: Bag, probabilities: np.ndarray, counts: np.ndarray) -> list[int]:
    telling = counts * (np.log(probabilities / bag.pooled) + 0.01)
    return [word for word in np.argsort(-telling, kind="stable")[:BAG_WORDS].tolist() if counts[word]]
