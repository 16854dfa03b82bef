from collections import Counter
from random import Random

from tagger.bayes.language.parser import parse_graph
from tagger.bayes.language.writer import write_graph
from tagger.bayes.network.cases import Case
from tagger.evolve.engine import Settings, evolve
from tagger.evolve.networks.features import FeatureProblem, Subsets, only_observing

NETWORK = parse_graph(
    """
    version 1
    node tag, high, copy, low, noise: categorical
    tag -> high, low
    high -> copy
    softmax tag <- *
    target tag
    """,
    "test",
)


def test_a_child_has_k_different_nodes_and_inherits_evenly_from_both_parents():
    rng, species = Random(0), Subsets(20, 6)
    assert all(len(set(species.cross(same := species.random(rng), same, rng))) == 6 for _ in range(50))
    genes = Counter(gene for _ in range(600) for gene in species.cross(tuple(range(6)), tuple(range(14, 20)), rng))
    assert len(genes) == 12
    assert 250 < min(genes.values()) <= max(genes.values()) < 350


def test_nodes_that_complement_each_other_beat_two_that_repeat_each_other():
    rng, cases = Random(0), []
    for number in range(600):
        high, low = rng.choice("abc"), rng.choice("xy")
        evidence = {"high": high, "copy": high, "low": low, "noise": rng.choice("pq")}
        cases.append(Case(evidence, high + low, group=str(number % 6)))
    problem = FeatureProblem(NETWORK, cases, rng)
    best = evolve(Subsets(4, 2), problem.fitness, Settings(population=8, generations=5), rng).best
    assert problem.names_of(best) in (["high", "low"], ["copy", "low"])


def test_dropped_nodes_leave_no_edge_or_input_behind():
    smaller = parse_graph(write_graph(only_observing(NETWORK, ["copy", "low"])), "smaller")
    assert {node.name: node.parents for node in smaller.nodes} == {"tag": (), "copy": (), "low": ("tag",)}
    assert smaller.softmax.inputs == ("copy", "low")
