"""Descriptions as rdflib graphs, and documents that rdflib writes."""

from collections.abc import Iterable, Mapping, Sequence

from rdflib import RDF, BNode, Graph, Literal, URIRef
from rdflib.term import Identifier

from tagger.export.rdf.concepts import concept, vocabulary_nodes
from tagger.export.rdf.findings import PUBLISHERS_FIRST, findings
from tagger.export.rdf.listing import dataset_nodes, publishers_word
from tagger.export.rdf.nodes import NAMESPACES, Key, Node, Ordered, Typed, Value, expanded
from tagger.export.rdf.publication import Publication
from tagger.links.cards import Link
from tagger.tagging.records import TaggedDataset


def add_findings(graph: Graph, tagged: TaggedDataset, links: Sequence[Link], publication: Publication) -> None:
    """Add our triples to a graph that already describes the dataset."""
    dataset = URIRef(publication.dataset(tagged.dataset.id))
    stated = [name for name in PUBLISHERS_FIRST if (dataset, URIRef(expanded(name)), None) in graph]
    stated += [name for name, _ in publishers_word(tagged.dataset).values]
    _add(graph, findings(tagged, links, publication, stated))


def datasets_document(
    datasets: Iterable[TaggedDataset],
    publication: Publication,
    syntax: str,
    links: Mapping[str, Sequence[Link]] | None = None,
) -> str:
    """A few whole datasets, in `turtle`, `json-ld` or `xml`."""
    links = links or {}
    nodes = (node for each in datasets for node in dataset_nodes(each, links.get(each.dataset.id, ()), publication))
    return _document(nodes, syntax)


def vocabulary_document(publication: Publication, syntax: str, only: str | None = None) -> str:
    """The SKOS scheme, or `only` one of its concepts."""
    return _document([concept(only, publication)] if only else vocabulary_nodes(publication), syntax)


def _document(nodes: Iterable[Node], syntax: str) -> str:
    graph = Graph(bind_namespaces="none")
    _add(graph, nodes)
    return graph.serialize(format=syntax, context=NAMESPACES)


def _add(graph: Graph, nodes: Iterable[Node]) -> None:
    done: set[Key] = set()

    def term(value: Value) -> Identifier:
        if isinstance(value, str):
            return Literal(value)
        if isinstance(value, Typed):
            return Literal(value.text, datatype=expanded(value.datatype), normalize=False)
        if isinstance(value, Ordered):
            rest: Identifier = RDF.nil
            for member in reversed(value.members):
                cell = BNode()
                graph.add((cell, RDF.first, term(member)))
                graph.add((cell, RDF.rest, rest))
                rest = cell
            return rest
        subject = URIRef(value.iri) if value.iri else BNode()
        if value.described and not (value.iri and value.key in done):
            done.add(value.key)
            for kind in value.kinds:
                graph.add((subject, RDF.type, URIRef(expanded(kind))))
            for predicate, each in value.values:
                graph.add((subject, URIRef(expanded(predicate)), term(each)))
        return subject

    for prefix, namespace in NAMESPACES.items():
        graph.bind(prefix, namespace, override=False)
    for node in nodes:
        term(node)
