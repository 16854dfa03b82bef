"""Documents of any size, in flat memory and with the same bytes for the same results."""

from collections.abc import Iterable, Iterator, Sequence

from tagger.export.entries import Entry
from tagger.export.rdf.concepts import vocabulary_nodes
from tagger.export.rdf.listing import Catalogue, catalogue_node, dataset_nodes
from tagger.export.rdf.nodes import Node, Ordered
from tagger.export.rdf.publication import Publication
from tagger.export.rdf.syntaxes import SYNTAXES


def stream_catalogue(
    catalogue: Catalogue, entries: Iterable[Entry], publication: Publication, syntax: str
) -> Iterator[str]:
    """The pieces of one document, in `turtle`, `json-ld` or `xml`."""

    def groups() -> Iterator[list[Node]]:
        yield [catalogue_node(catalogue, publication), *vocabulary_nodes(publication)]
        for tagged, links in entries:
            nodes = dataset_nodes(tagged, links, publication)
            yield [Node(publication.catalogue).add("dcat:dataset", Node(nodes[0].iri)), *nodes]

    return stream(groups(), syntax)


def stream(groups: Iterable[Sequence[Node]], syntax: str) -> Iterator[str]:
    """Only shared nodes are remembered from one group to the next."""
    form = SYNTAXES[syntax]
    shared: set[str] = set()
    yield form.opening
    for number, group in enumerate(groups):
        described: dict[str, Node] = {}
        for node in group:
            _gather(node, described, shared)
        yield (form.separator if number else "") + form.separator.join(map(form.write, described.values()))
    yield form.closing


def _gather(node: Node, described: dict[str, Node], shared: set[str]) -> None:
    if node.iri:
        if node.iri in described or (node.shared and node.iri in shared):
            return
        described[node.iri] = node
        if node.shared:
            shared.add(node.iri)
    for _, value in node.values:
        if isinstance(value, Ordered):
            for member in value.members:
                _gather(member, described, shared)
        elif isinstance(value, Node) and value.described:
            _gather(value, described, shared)
