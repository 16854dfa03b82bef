from random import Random

import networkx as nx
import numpy as np
import pytest

from tagger.bayes.language.parser import parse_graph
from tagger.bayes.language.writer import write_graph
from tagger.bayes.network.cases import Case
from tagger.bayes.network.structure import Network, Node
from tagger.evolve.engine import Settings, evolve
from tagger.evolve.networks import dags
from tagger.evolve.networks.structure import StructureProblem

pytestmark = pytest.mark.slow

PARENTS = {"a": "", "b": "", "c": "ab", "d": "c", "e": "c", "f": "de", "g": "f", "h": ""}
QUICK = Settings(population=50, generations=80)


def generated(count):
    rng, values = np.random.default_rng(0), {}
    for name, parents in PARENTS.items():
        chance = 0.1 + 0.8 * np.mean([values[parent] for parent in parents], axis=0) if parents else 0.5
        values[name] = rng.random(count) < chance
    return [{name: str(column[row]) for name, column in values.items()} for row in range(count)]


def test_the_skeleton_of_a_known_network_is_recovered():
    problem = StructureProblem(Network(tuple(map(Node, PARENTS))), list(map(Case, generated(3000))), Random(0))
    found = problem.network_of(evolve(problem.species, problem.fitness, QUICK, Random(0)).best)
    skeleton = {frozenset((node.name, parent)) for node in found.nodes for parent in node.parents}
    assert skeleton == {frozenset((name, parent)) for name, parents in PARENTS.items() for parent in parents}
    assert parse_graph(write_graph(found), "found") == found


def test_the_target_stays_a_root_and_bags_keep_their_edges():
    network = Network((*map(Node, PARENTS), Node("words", "bag", parents=("c",))), target="c")
    cases = [Case(evidence | {"words": ("x",)}, evidence["c"]) for evidence in generated(1000)]
    problem = StructureProblem(network, cases, Random(0))
    found = problem.network_of(evolve(problem.species, problem.fitness, QUICK, Random(0)).best)
    assert (found.node("c").parents, found.node("words").parents, found.node("d").parents) == ((), ("c",), ("c",))


def test_every_genome_is_acyclic_and_tractable():
    sizes, rng = [40] * 10, Random(0)
    species = dags.Dags(sizes, (frozenset(),) * 10, range(10))
    bred = [species.random(rng) for _ in range(5)]
    for _ in range(300):
        bred.append(species.mutate(species.cross(bred[-1], rng.choice(bred), rng), rng))
    for dag in bred:
        assert nx.is_directed_acyclic_graph(nx.DiGraph(dict(enumerate(dag))))
        assert 40 ** (1 + max(map(len, dag))) <= dags.MAX_CPT_CELLS
        assert dags.largest_clique(dag, sizes) <= dags.MAX_CLIQUE_CELLS
