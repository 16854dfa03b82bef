"""All that a DCAT catalogue says of one dataset, kept so that it can be published again as it was."""

import hashlib
from collections import deque
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize
from rdflib import DCAT, BNode, Graph
from rdflib.term import Node

from tagger.iris import THIS_DATASET, reference, writable

# A publisher or a theme is kept with what it points to, such as its scheme, but that is not followed further.
_MOST_STEPS = 2
# Of a resource that is no part of the dataset. A publisher may list all its datasets.
_MOST_ABOUT_OTHERS = 200


class Statements:
    """The statements about a dataset, its distributions, and what they point to but other datasets."""

    def __init__(self, graph: Graph, dataset: Node, identifier: str, unfollowed: set[Node]) -> None:
        self._graph = graph
        self._terms: dict[Node, Any] = {dataset: THIS_DATASET}
        self._labels: set[str] = set()
        triples = set()
        waiting = deque([(dataset, identifier, 0)])
        while waiting:
            subject, name, steps = waiting.popleft()
            for predicate, value in self._pairs(subject)[: _MOST_ABOUT_OTHERS if steps else None]:
                if value not in self._terms:
                    blank = isinstance(value, BNode)
                    self._terms[value] = term = self._blank(value, name, predicate) if blank else _term(value)
                    further = steps + (not blank and predicate != DCAT.distribution)
                    if isinstance(term, NamedNode | BlankNode) and further <= _MOST_STEPS and value not in unfollowed:
                        waiting.append((value, term.value, further))
                if self._terms[value] is not None and (verb := _term(predicate)):
                    triples.add(Triple(self._terms[subject], verb, self._terms[value]))
        self.text = (serialize(sorted(triples, key=str), format=RdfFormat.N_TRIPLES) or b"").decode()

    def name(self, node: Node) -> str:
        term = self._terms.get(node)
        return str(term) if isinstance(term, BlankNode) else term.value if isinstance(term, NamedNode) else ""

    def _pairs(self, subject: Node) -> list[tuple[Node, Node]]:
        return sorted(self._graph.predicate_objects(subject), key=lambda pair: (pair[0], self._content(pair[1])))

    def _blank(self, node: Node, parent: str, predicate: Node) -> BlankNode:
        """Named by its place and content, so that an unchanged catalogue gives unchanged statements."""
        label = f"{parent} {predicate} {self._content(node)}"
        while (label := "s" + hashlib.sha256(label.encode(errors="replace")).hexdigest()[:20]) in self._labels:
            pass
        self._labels.add(label)
        return BlankNode(label)

    def _content(self, node: Node, depth: int = 3) -> str:
        if not isinstance(node, BNode):
            return repr(node)
        pairs = self._graph.predicate_objects(node) if depth else ()
        return repr(sorted(f"{predicate} {self._content(value, depth - 1)}" for predicate, value in pairs))


def _term(node: Any) -> Any:
    """An IRI or a literal. A malformed address is mended, and a malformed language tag left off."""
    if not hasattr(node, "datatype"):
        return _iri(writable(node))
    with suppress(ValueError):
        return Literal(writable(node), language=node.language, datatype=_iri(node.datatype) if node.datatype else None)
    return Literal(writable(node))


def _iri(address: str) -> NamedNode | None:
    with suppress(ValueError):
        return NamedNode(str(address))
    with suppress(ValueError):
        return reference(address) or NamedNode(quote(address.strip(), safe=":/@?=&"))
    return None
