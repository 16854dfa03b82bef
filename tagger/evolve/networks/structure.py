"""Searching for the edges under which unseen publishers' cases are likeliest."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from tagger.bayes.classifier.folds import assign_folds
from tagger.bayes.network.cases import Case
from tagger.bayes.network.distributions.base import smoothed
from tagger.bayes.network.learner import learn
from tagger.bayes.network.structure import Network
from tagger.errors import AutotagError
from tagger.evolve.engine import Settings
from tagger.evolve.networks.dags import Dag, Dags

SETTINGS = Settings(population=80, generations=400, patience=100)
_FOLDS = 4


class StructureProblem:
    """The target stays a root. Bags, and nodes whose rows the graph gives, keep their edges and gain no children."""

    def __init__(self, network: Network, cases: Sequence[Case], rng: Random) -> None:
        cases = [case for case in cases if case.label is not None or not network.target]
        self.network = network
        self.nodes = [node for node in network.nodes if node.kind != "bag"]
        places = {node.name: place for place, node in enumerate(self.nodes)}
        learnt = learn(Network(tuple(self.nodes), network.target), cases)
        self._codes = [
            learnt[name]
            .encode([case.label if name == network.target else case.evidence.get(name) for case in cases])
            .codes
            for name in places
        ]
        # As in a learnt CPT, "not observed" is one more state of a parent.
        sizes = [len(learnt[name].states) + 1 for name in places]
        free = [place for place, node in enumerate(self.nodes) if node.name != network.target and not node.rows]
        if not free:
            raise AutotagError("The graph has no node whose parents could be changed.")
        self.start: Dag = tuple(frozenset(places[parent] for parent in node.parents) for node in self.nodes)
        fixed = tuple(frozenset() if place in free else parents for place, parents in enumerate(self.start))
        self.species = Dags(sizes, fixed, free)
        self._folds = assign_folds(
            [replace(case, label="") for case in cases], _FOLDS, np.random.default_rng(rng.getrandbits(32))
        )
        self._weights = np.array([case.weight for case in cases])
        self._family = cache(self._family_score)

    def fitness(self, dag: Dag) -> float:
        """Log likelihood a case, out of fold. It is a sum over the nodes, so each set of parents is counted once."""
        return sum(self._family(child, dag[child]) for child in self.species.free)

    def network_of(self, dag: Dag) -> Network:
        changed = {
            self.nodes[child].name: replace(
                self.nodes[child], parents=tuple(self.nodes[i].name for i in sorted(dag[child]))
            )
            for child in self.species.free
        }
        return replace(self.network, nodes=tuple(changed.get(node.name, node) for node in self.network.nodes))

    def edges(self, dag: Dag) -> list[str]:
        names = [node.name for node in self.nodes]
        return [f"{names[parent]} -> {names[child]}" for child, parents in enumerate(dag) for parent in sorted(parents)]

    def _family_score(self, child: int, parents: frozenset[int]) -> float:
        # The learner backs off to the last parent, which is the target if that is one of them.
        order = sorted(parents, key=lambda parent: (self.nodes[parent].name == self.network.target, parent))
        seen = self._codes[child] > 0
        shape = [*(self.species.sizes[parent] for parent in order), max(self.species.sizes[child] - 1, 1)]
        codes = [self._folds[seen], *(self._codes[parent][seen] for parent in order), self._codes[child][seen] - 1]
        cells = np.ravel_multi_index(codes, [_FOLDS, *shape])
        counts = np.bincount(cells, self._weights[seen], _FOLDS * math.prod(shape)).reshape(_FOLDS, *shape)
        total, smoothing = counts.sum(axis=0), self.nodes[child].smoothing
        likelihood = sum(fold[fold > 0] @ np.log(smoothed(total - fold, smoothing)[fold > 0]) for fold in counts)
        # Among many edges that explain nothing, some gain a little by chance.
        return float(likelihood - len(parents) * math.log(len(cells) + 1)) / self._weights.sum()
