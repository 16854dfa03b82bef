"""Our findings, added to a graph that another program has made with rdflib."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import pyoxigraph
from rdflib import BNode, Graph, Literal, URIRef
from rdflib.term import Identifier

from tagger.export.rdf.findings import PUBLISHERS_FIRST, add_findings, stated_by
from tagger.export.rdf.nodes import NAMESPACES, Description, term
from tagger.export.rdf.publication import Publication
from tagger.links.cards import Link
from tagger.tagging.records import TaggedDataset


def add_to_graph(
    graph: Graph, dataset: URIRef, tagged: TaggedDataset, links: Sequence[Link], publication: Publication
) -> None:
    """The graph already describes the dataset. `publication` has that IRI too, made safe."""
    stated = {name for name in PUBLISHERS_FIRST if (dataset, URIRef(term(name).value), None) in graph}
    description = Description(publication.dataset(tagged.dataset.id))
    add_findings(description, tagged, links, publication, stated | stated_by(tagged.dataset))
    own = {description.root.term: dataset}
    for triple in chain.from_iterable(each.triples() for each in description.with_shared(set())):
        subject, predicate, value = (own.get(each) or _converted(each) for each in triple)
        graph.add((subject, predicate, value))
    for prefix, namespace in NAMESPACES.items():
        graph.bind(prefix, namespace, override=False)


def _converted(value: Any) -> Identifier:
    if isinstance(value, pyoxigraph.NamedNode):
        return URIRef(value.value)
    if isinstance(value, pyoxigraph.BlankNode):
        return BNode(value.value)
    plain = value.language or value.datatype == term("xsd:string")
    return Literal(value.value, value.language, None if plain else value.datatype.value, normalize=False)
