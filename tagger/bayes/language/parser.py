"""Reads the graph language into a network, checked as a NetworkX DAG."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Annotated, Any

import msgspec
import networkx as nx
from lark import Tree

from tagger.bayes.language.syntax import GraphError, statements, subtrees, words
from tagger.bayes.network.distributions.kinds import KINDS
from tagger.bayes.network.structure import BOOLEAN_STATES, Network, Node, Row, Softmax, Weighting

MAX_BYTES, MAX_NODES, MAX_PARENTS = 2_000_000, 1000, 16

POSITIVE = (Annotated[float, msgspec.Meta(ge=1e-9, le=1e9)], "a number above 0")
WHOLE = (Annotated[int, msgspec.Meta(ge=1)], "a whole number from 1")
SHARE = (Annotated[float, msgspec.Meta(ge=0.5, le=1)], "a number from 0.5 to 1")
AMOUNT = (Annotated[float, msgspec.Meta(ge=0, le=1e15)], "a number from 0")
NODE_OPTIONS = {"smoothing": POSITIVE, "scale": POSITIVE}
BAG_OPTIONS = {"weighting": (Weighting, "presence, unit or tfidf"), "min_cases": WHOLE, "min_groups": WHOLE}

_read_utf8 = partial(Path.read_text, encoding="utf-8-sig")


def read_graph(path: Path, read_text: Callable[[Path], str] = _read_utf8) -> Network:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GraphError(str(path), None, f"a graph file may have at most {MAX_BYTES:,} bytes.")
        return parse_graph(read_text(path), str(path))
    except UnicodeDecodeError:
        raise GraphError(str(path), None, "it is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise GraphError(str(path), None, f"{error.strerror}.") from None


def parse_graph(text: str, source: str = "graph") -> Network:
    return _Reader(source).read(statements(text, source))


def as_dag(network: Network) -> nx.DiGraph:
    dag = nx.DiGraph()
    dag.add_nodes_from(node.name for node in network.nodes)
    dag.add_edges_from((parent, node.name) for node in network.nodes for parent in node.parents)
    return dag


def _settings(tree: Tree) -> dict[str, str]:
    return {pair[0]: pair[1] for pair in map(words, subtrees(tree))}


class _Reader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.line: int | None = None
        self.plate_lines: set[int] = set()
        self.nodes: dict[str, Node] = {}
        self.dag = nx.DiGraph()
        self.rows: dict[str, dict[tuple[str, ...], Row]] = {}
        self.settings: dict[str, Any] = {}

    def read(self, trees: list[Tree]) -> Network:
        trees = trees + [inner for tree in trees if tree.data == "plate" for inner in subtrees(tree)]
        # Statements may come in any order, so each kind is read once all that it refers to is known.
        for kind in ("version", "plate", "node", "target", "edge", "previous", "softmax", "row"):
            for tree in sorted((tree for tree in trees if tree.data == kind), key=lambda tree: tree.meta.line):
                self.line = tree.meta.line
                getattr(self, f"_{kind}")(words(tree), *subtrees(tree))
            if kind == "edge":
                self._refuse_cycles()
        self.line = None
        if not self.nodes:
            raise self._error("it declares no node. Start with a line such as: node A: boolean")
        return Network(tuple(map(self._finished, self.nodes.values())), **self.settings)

    def _error(self, cause: str) -> GraphError:
        return GraphError(self.source, self.line, cause)

    def _set(self, what: str, value: object) -> None:
        if what in self.settings:
            raise self._error(f"a graph can have only one {what}.")
        self.settings[what] = value

    def _declared(self, name: str) -> Node:
        if name not in self.nodes:
            guess = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, self.nodes, 1))
            raise self._error(f"no node {name!r} is declared.{guess}")
        return self.nodes[name]

    def _converted(self, what: str, text: str, rule: tuple[Any, str]) -> Any:
        try:
            return msgspec.convert(f"0{text}" if text.startswith(".") else text, rule[0], strict=False)
        except msgspec.ValidationError:
            raise self._error(f"{what} must be {rule[1]}, not {text!r}.") from None

    def _options(self, arguments: Tree, rules: Mapping[str, tuple[Any, str]], has_states: bool = False) -> dict:
        settings = _settings(arguments)
        if strangers := [*(name for name in settings if name not in rules), *([] if has_states else words(arguments))]:
            raise self._error(f"{strangers[0]!r} is not an option here. The options are {', '.join(rules)}.")
        return {name: self._converted(name, value, rules[name]) for name, value in settings.items()}

    def _version(self, heading: list[str]) -> None:
        self._converted("the version", heading[0], WHOLE)

    def _plate(self, heading: list[str], *inner: Tree) -> None:
        self._set("plate", heading[0])
        self.plate_lines = {tree.meta.line for tree in inner}

    def _node(self, heading: list[str], names: Tree, arguments: Tree) -> None:
        kind: Any = heading[0]
        if kind not in (kinds := ["boolean", *KINDS]):
            raise self._error(f"{kind!r} is not a kind of node. The kinds are {', '.join(kinds)}.")
        options = self._options(arguments, NODE_OPTIONS | (BAG_OPTIONS if kind == "bag" else {}), kind == "categorical")
        kind, states = ("categorical", BOOLEAN_STATES) if kind == "boolean" else (kind, tuple(words(arguments)))
        if len(set(states)) < len(states):
            raise self._error("a state is listed twice.")
        for name in words(names):
            if name in self.nodes:
                raise self._error(f"the node {name!r} is declared twice.")
            if "plate" in self.settings and self.line not in self.plate_lines:
                raise self._error(f"the node {name!r} is outside the plate, which must hold every node.")
            if len(self.nodes) == MAX_NODES:
                raise self._error(f"a graph may have at most {MAX_NODES:,} nodes.")
            self.nodes[name] = Node(name, kind, states, **options)
            self.dag.add_node(name)

    def _target(self, heading: list[str], arguments: Tree) -> None:
        if self._declared(heading[0]).kind != "categorical":
            raise self._error("the target must be categorical or boolean.")
        self._set("target", heading[0])
        self.settings |= self._options(arguments, {"threshold": SHARE})

    def _edge(self, heading: list[str], *stages: Tree) -> None:
        for parents, children in pairwise(map(words, stages)):
            for parent, child in product(map(self._declared, parents), map(self._declared, children)):
                self.dag.add_edge(parent.name, child.name, line=self.line)
                if self.dag.in_degree(child.name) > MAX_PARENTS:
                    raise self._error(f"{child.name!r} has over {MAX_PARENTS} parents. Use a softmax for so many.")
                if parent.kind == "bag":
                    raise self._error(f"the bag {parent.name!r} cannot be a parent. It can be an input of a softmax.")
                if child.kind == "bag" and self.dag.in_degree(child.name) > 1:
                    raise self._error(f"the bag {child.name!r} can have only one parent.")

    def _refuse_cycles(self) -> None:
        if not nx.is_directed_acyclic_graph(self.dag):
            cycle = nx.find_cycle(self.dag)
            self.line = max(self.dag.edges[edge]["line"] for edge in cycle)
            raise self._error(f"the edges form a cycle: {' -> '.join([cycle[0][0], *(end for _, end in cycle)])}.")

    def _require_target(self, what: str, names: list[str]) -> None:
        for name in names:
            if self._declared(name).name != self.settings.get("target"):
                raise self._error(f"{what} is only for the target, and {name!r} is not declared to be the target.")

    def _previous(self, heading: list[str]) -> None:
        self._require_target("an edge from the previous case", heading)
        if "plate" not in self.settings:
            raise self._error("an edge from the previous case needs a plate.")
        self.settings["chained"] = True

    def _softmax(self, heading: list[str], names: Tree, arguments: Tree) -> None:
        self._require_target("a softmax", heading)
        inputs = [self._declared(name).name for name in words(names)] or [n for n in self.nodes if n != heading[0]]
        if heading[0] in inputs:
            raise self._error("the target cannot be an input of its own softmax.")
        self._set("softmax", Softmax(tuple(dict.fromkeys(inputs)), **self._options(arguments, {"penalty": POSITIVE})))

    def _row(self, heading: list[str], given: Tree, listed: Tree) -> None:
        node, counted = self._declared(heading[1]), heading[0].startswith("N")
        parents = list(self.dag.predecessors(node.name))
        states = {self._declared(parent).name: state for parent, state in _settings(given).items()}
        if sorted(states) != sorted(parents):
            raise self._error(f"a row of {node.name} must give a state of each parent: {', '.join(parents) or 'none'}.")
        for name in (node.name, *parents):
            if not self.nodes[name].states:
                raise self._error(f"rows can be given only among nodes whose states are listed, unlike {name!r}.")
            if name in states and states[name] not in self.nodes[name].states:
                raise self._error(f"{name} has no state {states[name]!r}. It has {', '.join(self.nodes[name].states)}.")
        numbers = tuple(self._converted("each entry", text, AMOUNT) for text in words(listed))
        if len(numbers) != len(node.states):
            raise self._error(f"the row needs one number for each state of {node.name}: {', '.join(node.states)}.")
        if not counted and not math.isclose(sum(numbers), 1, abs_tol=0.0011):
            raise self._error(f"the probabilities add up to {sum(numbers):g}, not 1.")
        row = Row(tuple(states[parent] for parent in parents), numbers, counted)
        rows = self.rows.setdefault(node.name, {})
        if row.parent_states in rows:
            raise self._error("this row is given twice.")
        if next(iter(rows.values()), row).counted != counted:
            raise self._error(f"the rows of {node.name} mix probabilities and counts.")
        rows[row.parent_states] = row
        self.dag.nodes[node.name]["line"] = self.line

    def _finished(self, node: Node) -> Node:
        parents, rows = tuple(self.dag.predecessors(node.name)), self.rows.get(node.name, {})
        if any(not row.counted for row in rows.values()):
            for states in product(*(self.nodes[parent].states for parent in parents)):
                if states not in rows:
                    self.line = self.dag.nodes[node.name]["line"]
                    given = ", ".join(map(" = ".join, zip(parents, states, strict=True)))
                    raise self._error(f"the row P({node.name} | {given}) is missing.")
        return replace(node, parents=parents, rows=tuple(rows.values()))
