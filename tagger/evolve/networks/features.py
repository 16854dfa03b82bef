"""Searching for the k evidence nodes that are most worth observing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from random import Random

import numpy as np

from tagger.bayes.classifier.families import Families
from tagger.bayes.classifier.folds import assign_folds
from tagger.bayes.classifier.training import SCORING_BATCH, fit_families
from tagger.bayes.network.cases import Case
from tagger.bayes.network.structure import Network
from tagger.evolve.engine import Settings
from tagger.tagging.columns import NO_TAG
from tagger.training.rule_labels import GENERAL_TAGS

# The places of the chosen nodes, in ascending order.
Subset = tuple[int, ...]

SETTINGS = Settings(population=50, generations=40, selection="roulette", newcomers=0.1, doomsday=10, patience=20)
_FOLDS = 3
_MAX_JUDGED = 10_000
# Counted CPTs are overconfident; this is about the weight that training gives them.
_TEMPER = 0.3
_SHARE_SHOWN = 0.6
# So that fitness rewards being right more than being sure, which a repeated node would buy for nothing.
_SHARPNESS = 2


@dataclass(frozen=True)
class Subsets:
    n: int
    k: int

    def random(self, rng: Random) -> Subset:
        return self._filled((), rng)

    def mutate(self, genome: Subset, rng: Random) -> Subset:
        return self._filled(rng.sample(genome, self.k - 1), rng)

    def cross(self, mother: Subset, father: Subset, rng: Random) -> Subset:
        """Half of each. Both are first put in one random order, or the mother would always give the early nodes."""
        order = rng.sample(range(self.n), self.n).__getitem__
        return self._filled(sorted(mother, key=order)[: self.k // 2] + sorted(father, key=order)[self.k // 2 :], rng)

    def _filled(self, genes: Collection[int], rng: Random) -> Subset:
        """Repeats are replaced at random."""
        kept = set(genes)
        return tuple(
            sorted([*kept, *rng.sample([gene for gene in range(self.n) if gene not in kept], self.k - len(kept))])
        )


class FeatureProblem:
    """Training a model for each subset would take hours, so one model stands in for them all.

    It is trained with nodes hidden at random, so that it leans on none. What each node adds to each case's log odds is
    stored, out of fold, and a subset is judged by the sum of its nodes' terms.
    """

    def __init__(self, network: Network, cases: Sequence[Case], rng: Random) -> None:
        self.network, self.names = network, evidence_nodes(network)
        cases = [case for case in cases if case.label is not None]
        classes = sorted({case.label or "" for case in cases})
        folds = assign_folds(cases, _FOLDS, np.random.default_rng(rng.getrandbits(32)))
        judged = np.array([rng.random() for _ in cases]) < _MAX_JUDGED / len(cases)
        terms, order = [], []
        for fold in np.unique(folds):
            thinned = [_thinned(case, rng) for case in compress(cases, folds != fold)]
            families = fit_families(network, thinned, classes=classes)
            unseen = list(compress(cases, (folds == fold) & judged))
            terms += [
                self._terms_of(families, unseen[at : at + SCORING_BATCH]) for at in range(0, len(unseen), SCORING_BATCH)
            ]
            order += unseen
        # Nodes by classes by cases. The last "node" is the intercept.
        self._terms = np.ascontiguousarray(np.concatenate(terms).transpose(1, 2, 0)) * _SHARPNESS
        self._labels = np.array([families.classes.index(case.label or "") for case in order])
        self._weights = np.array([case.weight for case in order], np.float32)
        self._is_tag = np.array([name not in (NO_TAG, *GENERAL_TAGS) for name in families.classes], np.float32)

    def fitness(self, subset: Subset) -> float:
        """F1, with each claim counted by its probability."""
        odds = self._terms[-1].copy()
        for node in subset:
            odds += self._terms[node]
        odds -= odds.max(axis=0)
        np.exp(np.maximum(odds, -30, out=odds), out=odds)
        share, present = self._weights / odds.sum(axis=0), self._is_tag[self._labels]
        right = odds[self._labels, np.arange(len(self._labels))] @ (share * present)
        return 2 * float(right) / (float(self._is_tag @ odds @ share + self._weights @ present) or 1)

    def names_of(self, subset: Subset) -> list[str]:
        return [self.names[place] for place in subset]

    def _terms_of(self, families: Families, cases: Sequence[Case]) -> np.ndarray:
        scored = families.score([case.evidence for case in cases])
        terms = np.zeros((len(cases), len(self.names) + 1, len(families.classes)), np.float32)
        for place, name in enumerate(self.names):
            if name in families.inputs:
                terms[:, place] = scored.softmax_parts[:, families.inputs.index(name)]
            elif name in families.children:
                terms[:, place] = _TEMPER * scored.terms[:, families.names.index(name)]
        terms[:, -1] = families.coefficients[families.target] if families.inputs else np.log(families.shares)
        return terms


def evidence_nodes(network: Network) -> list[str]:
    return [node.name for node in network.nodes if node.name != network.target]


def only_observing(network: Network, names: Collection[str]) -> Network:
    kept = {*names, network.target}
    nodes = tuple(
        node
        if kept.issuperset(node.parents)
        else replace(node, parents=tuple(filter(kept.__contains__, node.parents)), rows=())
        for node in network.nodes
        if node.name in kept
    )
    inputs = tuple(name for name in network.softmax.inputs if name in kept) if network.softmax else ()
    softmax = replace(network.softmax, inputs=inputs) if network.softmax and inputs else None
    return replace(network, nodes=nodes, softmax=softmax)


def _thinned(case: Case, rng: Random) -> Case:
    return replace(case, evidence={name: value for name, value in case.evidence.items() if rng.random() < _SHARE_SHOWN})
