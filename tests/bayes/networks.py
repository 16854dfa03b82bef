"""Random small networks, and their answers by brute force."""

from itertools import product
from math import prod

from hypothesis import strategies as st

from tagger.bayes.network.structure import Network, Node, Row


@st.composite
def networks(draw, names=None):
    count = draw(st.integers(1, 5))
    chosen = (
        draw(st.lists(names, min_size=count, max_size=count, unique=True)) if names is not None else "abcde"[:count]
    )
    nodes = []
    for name in chosen:
        states = tuple(
            draw(st.lists(st.sampled_from("xyz") if names is None else names, min_size=2, max_size=3, unique=True))
        )
        parents = draw(st.permutations(nodes))[: draw(st.integers(0, 3))]
        rows = []
        for given in product(*(parent.states for parent in parents)):
            odds = draw(st.lists(st.integers(0, 4), min_size=len(states), max_size=len(states)).filter(any))
            rows.append(Row(given, tuple(each / sum(odds) for each in odds)))
        nodes.append(Node(name, states=states, parents=tuple(parent.name for parent in parents), rows=tuple(rows)))
    return Network(tuple(draw(st.permutations(nodes))))


@st.composite
def queries(draw):
    network = draw(networks())
    observed = draw(st.lists(st.sampled_from(network.nodes), max_size=3, unique=True))
    return network, {node.name: draw(st.sampled_from(node.states)) for node in observed}


def enumerated(network, given):
    """Every node's posterior, or None where what is given is impossible."""
    answer = {node.name: dict.fromkeys(node.states, 0.0) for node in network.nodes}
    total = 0.0
    for states in product(*(node.states for node in network.nodes)):
        world = dict(zip(answer, states, strict=True))
        if given.items() <= world.items():
            chance = prod(_chance(node, world) for node in network.nodes)
            total += chance
            for name, state in world.items():
                answer[name][state] += chance
    return {name: {s: p / total for s, p in shares.items()} for name, shares in answer.items()} if total else None


def _chance(node, world):
    (row,) = (row for row in node.rows if row.parent_states == tuple(world[parent] for parent in node.parents))
    return row.numbers[node.states.index(world[node.name])]
