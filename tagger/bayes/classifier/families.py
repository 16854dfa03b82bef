"""The families of evidence about a network's target, and the term that each adds to a case's log odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.bayes.network.cases import Evidence
from tagger.bayes.network.distributions.base import Distribution, Encoded
from tagger.bayes.network.structure import Network

# These families are not nodes. The brackets keep their names apart from any node's.
SOFTMAX = "(softmax)"
NEIGHBOURS = ("(previous)", "(next)")
# No one counted family may rule a class out by more nats than this, however far out a value lies.
VETO = 15.0


@dataclass(frozen=True)
class Scored:
    encoded: Mapping[str, Encoded]
    # Cases by families by classes.
    terms: np.ndarray
    # What each input adds to the softmax family, as cases by inputs by classes.
    softmax_parts: np.ndarray


@dataclass(frozen=True, eq=False)
class Families:
    network: Network
    target: str
    distributions: Mapping[str, Distribution]
    # For each input of the softmax CPT, codes by classes. Those of the target are its intercepts.
    coefficients: Mapping[str, np.ndarray]
    # How often each class was followed by each other in a plate.
    transitions: np.ndarray

    @property
    def classes(self) -> tuple[str, ...]:
        return self.distributions[self.target].states

    @cached_property
    def shares(self) -> np.ndarray:
        counts = self.distributions[self.target].counts.reshape(-1, len(self.classes)).sum(axis=0, dtype=np.float64)
        return (counts + 1) / (counts + 1).sum()

    @cached_property
    def children(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.network.nodes if self.target in node.parents)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.network.softmax.inputs if self.network.softmax else ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The families that look at one case alone. The target's own CPT comes first."""
        return (self.target, *self.children, *([SOFTMAX] if self.inputs else []))

    def encode(self, evidence: Sequence[Evidence]) -> dict[str, Encoded]:
        return {
            name: distribution.encode([case.get(name) for case in evidence])
            for name, distribution in self.distributions.items()
            if name != self.target
        }

    def score(self, evidence: Sequence[Evidence]) -> Scored:
        encoded = self.encode(evidence)
        terms = np.empty((len(self.names), len(evidence), len(self.classes)), np.float32)
        own = self.distributions[self.target].probabilities
        with np.errstate(divide="ignore"):
            terms[0] = np.log(own[tuple(encoded[parent].codes for parent in self.network.parents(self.target))])
        for place, name in enumerate(self.children, 1):
            contexts = np.zeros(len(evidence), np.intp)
            for parent in self.network.parents(name)[:-1]:
                contexts = contexts * (len(self.distributions[parent].states) + 1) + encoded[parent].codes
            terms[place] = self.distributions[name].log_likelihood(encoded[name], contexts)
        counted = terms[: len(self.children) + 1]
        counted -= counted.max(axis=2, keepdims=True, initial=-1e30)
        np.maximum(counted, -VETO, out=counted)
        parts = np.empty((len(self.inputs), *terms.shape[1:]), np.float32)
        for place, name in enumerate(self.inputs):
            parts[place] = self.distributions[name].project(encoded[name], self.coefficients[name])
        if self.inputs:
            terms[-1] = parts.sum(axis=0) + self.coefficients[self.target]
            terms[-1] -= terms[-1].max(axis=1, keepdims=True)
        return Scored(encoded, terms.swapaxes(0, 1), parts.swapaxes(0, 1))
