"""The two searches over a graph, in one shape."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from tagger.bayes.network.structure import Network
from tagger.errors import AutotagError
from tagger.evolve.engine import Evolution, Settings, Species, evolve, random_search
from tagger.evolve.networks.features import FeatureProblem, Subsets, evidence_nodes, only_observing
from tagger.evolve.networks.structure import StructureProblem
from tagger.training.column_cases import column_cases
from tagger.training.labelled import LabelledTable


@dataclass(frozen=True)
class GraphSearch:
    species: Species
    fitness: Callable[[Any], float]
    network_of: Callable[[Any], Network]
    # A genome's nodes or edges, by name.
    describe: Callable[[Any], list[str]]
    founders: Sequence[Any] = ()

    def run(self, settings: Settings, rng: Random) -> Evolution:
        return evolve(self.species, self.fitness, settings, rng, self.founders)

    def at_random(self, evaluations: int, rng: Random) -> Network:
        return self.network_of(random_search(self.species, self.fitness, evaluations, rng))


def feature_search(network: Network, tables: Sequence[LabelledTable], rng: Random, keep: int | None) -> GraphSearch:
    """Without `keep`, for half of the nodes."""
    count = len(evidence_nodes(network))
    keep = keep or count // 2
    if not 0 < keep < count:
        raise AutotagError(f"The graph has {count} evidence nodes, so there is no choice of {keep} to make.")
    problem = FeatureProblem(network, column_cases(tables, np.random.default_rng(rng.getrandbits(32))), rng)
    return GraphSearch(
        Subsets(count, keep),
        problem.fitness,
        lambda kept: only_observing(network, problem.names_of(kept)),
        problem.names_of,
    )


def structure_search(network: Network, tables: Sequence[LabelledTable], rng: Random) -> GraphSearch:
    problem = StructureProblem(network, column_cases(tables, np.random.default_rng(rng.getrandbits(32))), rng)
    return GraphSearch(problem.species, problem.fitness, problem.network_of, problem.edges, [problem.start])
