"""A network's structure, as the graph language describes it. Light enough to load for tagging."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Kind = Literal["categorical", "discretised", "gaussian", "mte", "bag"]
Weighting = Literal["presence", "unit", "tfidf"]

BOOLEAN_STATES = ("true", "false")


@dataclass(frozen=True)
class Row:
    """One row of a CPT that the graph file gives: probabilities, or counts that are smoothed like learnt ones."""

    parent_states: tuple[str, ...]
    numbers: tuple[float, ...]
    counted: bool = False


@dataclass(frozen=True)
class Node:
    name: str
    kind: Kind = "categorical"
    # Empty where the states are learnt from the cases.
    states: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    # How many cases' worth of the pooled row is mixed into each row.
    smoothing: float = 2.0
    # The size of this node's features in the softmax CPT. Larger ones are shrunk less.
    scale: float = 1.0
    # For bags: what each word counts for, and how many cases and groups must use a word for it to be kept.
    weighting: Weighting = "unit"
    min_cases: int = 1
    min_groups: int = 1

    @property
    def continuous(self) -> bool:
        return self.kind not in ("categorical", "bag")


@dataclass(frozen=True)
class Softmax:
    """A CPT of the target given these nodes, with one coefficient for each of their states or words."""

    inputs: tuple[str, ...]
    penalty: float = 1.0


@dataclass(frozen=True)
class Network:
    nodes: tuple[Node, ...]
    # The node that a classifier infers, and the probability from which its answer is published.
    target: str | None = None
    threshold: float = 0.5
    # The name of the plate that repeats the nodes, and whether each target depends on the one before it.
    plate: str | None = None
    chained: bool = False
    softmax: Softmax | None = None

    @cached_property
    def _by_name(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def node(self, name: str) -> Node:
        return self._by_name[name]

    def parents(self, name: str) -> tuple[str, ...]:
        """In the order of the CPT's axes. The target is last, so that one lookup covers all of its states."""
        return tuple(sorted(self.node(name).parents, key=lambda parent: parent == self.target))

    def ancestors(self, *names: str) -> list[str]:
        """These nodes and all that they depend on, parents first."""
        ordered: dict[str, None] = {}
        waiting = list(reversed(names))
        while waiting:
            if unplaced := [parent for parent in self.node(waiting[-1]).parents if parent not in ordered]:
                waiting += unplaced
            else:
                ordered[waiting.pop()] = None
        return list(ordered)
