"""Building statements about resources."""

import hashlib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from tagger.iris import reference, writable

NAMESPACES = {
    "csvw": "http://www.w3.org/ns/csvw#",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "gsp": "http://www.opengis.net/ont/geosparql#",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "oa": "http://www.w3.org/ns/oa#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


Resource = NamedNode | BlankNode


class Node:
    """The statements about one resource."""

    __slots__ = ("_shared", "term", "triples")

    def __init__(self, shared: "dict[Description, None]", resource: Resource) -> None:
        self._shared, self.term = shared, resource
        self.triples: list[Triple] = []

    def add(self, predicate: str, *values: "Value | None") -> "Node":
        """Add the values that are there: None and blank text are left out."""
        name = term(predicate)
        for value in values:
            if isinstance(value, str):
                value = text(value)
            elif isinstance(value, Node):
                value = value.term
            elif isinstance(value, Description):
                self._shared[value] = None
                value = value.root.term
            if value is not None:
                self.triples.append(Triple(self.term, name, value))
        return self


class Description:
    """A resource with its parts. As a value in another description it is shared: a document gives it once."""

    def __init__(self, iri: str, *kinds: str) -> None:
        self.iri = iri
        # Blank nodes are numbered under this, so that the same results give the same bytes.
        self._label = "b" + hashlib.blake2b(iri.encode(), digest_size=8).hexdigest()
        self._nodes: list[Node] = []
        self.shared: dict[Description, None] = {}
        # Kept once it is written, since a description goes into several documents.
        self.turtle: bytes | None = None
        self.root = self.node(NamedNode(iri), *kinds)

    def node(self, resource: Resource | None = None, *kinds: str) -> Node:
        """A further resource to describe, which is blank unless given."""
        node = Node(self.shared, resource or BlankNode(f"{self._label}n{len(self._nodes)}"))
        self._nodes.append(node)
        for kind in kinds:
            node.triples.append(Triple(node.term, _TYPE, term(kind)))
        return node

    def named(self, address: str, *kinds: str) -> Node | None:
        iri = reference(address)
        return self.node(iri, *kinds) if iri else None

    def ordered(self, members: list[Node]) -> "Value":
        """An RDF list."""
        # One node holds the statements of all the cells, since a table has a cell for each column.
        holder, first, rest = self.node(), term("rdf:first"), term("rdf:rest")
        label = holder.term.value
        cells: list[Resource] = [*(BlankNode(f"{label}c{at}") for at in range(len(members))), term("rdf:nil")]
        for cell, member, following in zip(cells, members, cells[1:], strict=False):
            holder.triples += (Triple(cell, first, member.term), Triple(cell, rest, following))
        return cells[0]

    def triples(self) -> Iterator[Triple]:
        return chain.from_iterable([node.triples for node in self._nodes])

    def with_shared(self, given: set[str]) -> list["Description"]:
        """Itself, and the shared resources that are not among the IRIs `given`, which grows."""
        found = [self]
        for each in self.shared:
            if each.iri not in given:
                given.add(each.iri)
                found += each.with_shared(given)
        return found


Value = str | Literal | NamedNode | BlankNode | Node | Description


@lru_cache(maxsize=4096)
def labelled(iri: str, kind: str, predicate: str, label: str) -> Description:
    description = Description(iri, kind)
    description.root.add(predicate, label)
    return description


@cache
def term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    return NamedNode(NAMESPACES[prefix] + local)


_TYPE = term("rdf:type")


def text(words: str, language: str | None = None) -> Literal | None:
    return Literal(writable(words), language=language) if words.strip() else None


def typed(lexical: str, datatype: str) -> Literal:
    return Literal(lexical, datatype=term(datatype))


# Probabilities and scores are stored to four places.
@lru_cache(maxsize=10_001)
def decimal(number: float) -> Literal:
    return typed(f"{number:.4f}".rstrip("0").removesuffix("."), "xsd:decimal")


def part(iri: str, name: str) -> NamedNode:
    """A name for a part of something, which resolves to the whole."""
    return NamedNode(f"{iri}{'-' if '#' in iri else '#'}{name}")
