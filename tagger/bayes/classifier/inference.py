"""Inference on a trained network's target, for many cases at once.

A class's log odds are a weighted sum of the families' terms, plus a bias. Each posterior draw of the weights gives one
exact posterior, and the answer is their mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.bayes.classifier.families import NEIGHBOURS, Families, Scored
from tagger.bayes.classifier.neighbours import affinities, messages
from tagger.bayes.network.cases import Evidence
from tagger.bayes.network.structure import Network


@dataclass(frozen=True, eq=False)
class Weights:
    """Each vector here is the families' weights followed by the classes' biases."""

    mode: np.ndarray
    # The curvature of the log posterior at its mode: the prior of a later update.
    precision: np.ndarray
    draws: np.ndarray


@dataclass(frozen=True)
class Prediction:
    evidence: Sequence[Evidence]
    scored: Scored
    # The neighbours' terms, as cases by sides by classes.
    context: np.ndarray
    # Cases by draws by classes.
    draws: np.ndarray

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.draws.mean(axis=1)


@dataclass(frozen=True)
class Provenance:
    """How a classifier was made."""

    # A digest of its training cases, and of those of the classifier that it updates.
    data: str
    # The version of the observer that made those cases. These three are filled in when it is first saved in a model.
    observer: int | None = None
    seed: int | None = None
    command: str = ""


@dataclass(frozen=True, eq=False)
class Classifier:
    families: Families
    weights: Weights
    # Weights for a case on its own, which give the belief that it passes to its neighbours.
    local_weights: Weights
    provenance: Provenance | None = None

    @property
    def network(self) -> Network:
        return self.families.network

    @property
    def classes(self) -> tuple[str, ...]:
        return self.families.classes

    @property
    def family_names(self) -> tuple[str, ...]:
        return self.families.names + (NEIGHBOURS if self.network.chained else ())

    def predict(self, evidence: Sequence[Evidence], lengths: Sequence[int] | None = None) -> Prediction:
        """`lengths` says how many consecutive cases each plate has. Without it, each case stands alone."""
        lengths = [1] * len(evidence) if lengths is None else lengths
        scored = self.families.score(evidence)
        terms, context = scored.terms, scored.terms[:, :0]
        if self.network.chained:
            context = neighbour_terms(self.families, terms, self.local_weights.mode, lengths)
            terms = np.concatenate([terms, context], axis=1)
        return Prediction(evidence, scored, context, posteriors(terms, self.weights.draws))


def posteriors(terms: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Cases by draws by classes. Each case is a product of its own, so its answer does not depend on the batch."""
    weights, biases = np.split(draws.astype(terms.dtype), [terms.shape[1]], axis=1)
    odds = np.ascontiguousarray(weights) @ terms
    odds += biases
    odds -= odds.max(axis=2, keepdims=True)
    # Numbers too small for single precision are many times slower to work with.
    np.exp(np.maximum(odds, -60, out=odds), out=odds)
    # A product sums short rows several times as fast as `sum` does.
    odds /= odds @ np.ones((odds.shape[2], 1), odds.dtype)
    return odds


def neighbour_terms(families: Families, terms: np.ndarray, mode: np.ndarray, lengths: Sequence[int]) -> np.ndarray:
    local = posteriors(terms, mode[None])[:, 0].astype(np.float64)
    return messages(local, lengths, affinities(families.transitions, families.shares)).astype(np.float32)
