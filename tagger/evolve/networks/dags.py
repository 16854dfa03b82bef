"""Directed acyclic graphs as genomes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from deap import tools

# For each node, the places of its parents.
Dag = tuple[frozenset[int], ...]

MAX_PARENTS = 3
# Bounds on a CPT, and on the largest table that exact inference builds.
MAX_CPT_CELLS = 200_000
MAX_CLIQUE_CELLS = 5_000_000


@dataclass(frozen=True)
class Dags:
    """Every genome is acyclic and tractable, since an edge that would make it otherwise is never added."""

    # How many states each node has.
    sizes: Sequence[int]
    # Edges that every graph has, and the nodes whose parents may change.
    fixed: Dag
    free: Sequence[int]

    def random(self, rng: Random) -> Dag:
        dag = self.fixed
        for _ in range(rng.randint(0, 2 * len(self.free))):
            dag = self._with_edge(dag, rng.randrange(len(dag)), rng.choice(self.free))
        return dag

    def mutate(self, genome: Dag, rng: Random) -> Dag:
        if rng.random() < 0.2:
            return self._turned(genome, rng.choice(self.free), rng)
        for _ in range(rng.choice((1, 1, 2, 3))):
            edges = [(parent, child) for child in self.free for parent in sorted(genome[child])]
            change = rng.choice(("add", "add", "remove", "reverse", "move")) if edges else "add"
            parent, child = rng.randrange(len(genome)), rng.choice(self.free)
            if change != "add":
                old_parent, child = rng.choice(edges)
                genome = _with_parents(genome, child, genome[child] - {old_parent})
                if change == "reverse":
                    parent, child = child, old_parent
            if change != "remove":
                genome = self._with_edge(genome, parent, child)
        return genome

    def cross(self, mother: Dag, father: Dag, rng: Random) -> Dag:
        """Each node takes one graph's parents; the edges that both graphs have go in first."""
        wanted, _ = tools.cxUniform(list(mother), list(father), 0.5)
        dag = tuple(ours & theirs for ours, theirs in zip(mother, father, strict=True))
        edges = [(parent, child) for child in self.free for parent in sorted(wanted[child] - dag[child])]
        for parent, child in rng.sample(edges, len(edges)):
            dag = self._with_edge(dag, parent, child)
        return dag

    def _turned(self, dag: Dag, node: int, rng: Random) -> Dag:
        """Make some neighbours independent causes of the node, and the rest its effects.

        A graph that has two causes the wrong way round also joins them, and no change of one edge improves on that.
        """
        neighbours = [other for other in self.free if other in dag[node] or node in dag[other]]
        causes = rng.sample(neighbours, min(rng.randint(1, 2), len(neighbours)))
        dag = _with_parents(dag, node, dag[node].difference(neighbours))
        for other in neighbours:
            dag = _with_parents(dag, other, dag[other].difference([node], causes if other in causes else []))
        for other in neighbours:
            dag = self._with_edge(dag, other, node) if other in causes else self._with_edge(dag, node, other)
        return dag

    def _with_edge(self, dag: Dag, parent: int, child: int) -> Dag:
        parents = dag[child] | {parent}
        cells = self.sizes[child] * math.prod(self.sizes[each] for each in parents)
        if child not in self.free or len(parents) > MAX_PARENTS or cells > MAX_CPT_CELLS:
            return dag
        if child in _lineage(dag, parent):
            return dag
        grown = _with_parents(dag, child, parents)
        return grown if largest_clique(grown, self.sizes) <= MAX_CLIQUE_CELLS else dag


def largest_clique(dag: Dag, sizes: Sequence[int]) -> int:
    """The cells of the largest table made in summing the nodes out, fewest neighbours first."""
    cliques = {node: {node} for node in range(len(dag))}
    for child, parents in enumerate(dag):
        for first, second in combinations((child, *parents), 2):
            cliques[first].add(second)
            cliques[second].add(first)
    largest = 1
    while cliques:
        clique = cliques.pop(node := min(cliques, key=lambda each: len(cliques[each])))
        largest = max(largest, math.prod(sizes[each] for each in clique))
        for neighbour in clique - {node}:
            cliques[neighbour] = (cliques[neighbour] | clique) - {node}
    return largest


def _with_parents(dag: Dag, child: int, parents: frozenset[int]) -> Dag:
    return (*dag[:child], parents, *dag[child + 1 :])


def _lineage(dag: Dag, node: int) -> set[int]:
    """The node and its ancestors."""
    found, waiting = {node}, [node]
    while waiting:
        new = dag[waiting.pop()] - found
        found |= new
        waiting += new
    return found
