"""Documents of any size, in flat memory and with the same bytes for the same results."""

from collections.abc import Iterable, Iterator, Sequence

from tagger.export.entries import Entry
from tagger.export.rdf.listing import Catalogue, catalogue_nodes, dataset_nodes, in_catalogue
from tagger.export.rdf.nodes import Key, Node, Ordered
from tagger.export.rdf.publication import Publication
from tagger.export.rdf.syntaxes import SYNTAXES


class Stream:
    """One document, a piece at a time. Only shared nodes are remembered from one piece to the next."""

    def __init__(self, syntax: str) -> None:
        self._syntax = SYNTAXES[syntax]
        self._before = self._syntax.opening
        self._shared: set[Key] = set()
        self.closing = self._syntax.closing

    def piece(self, nodes: Sequence[Node]) -> str:
        described: dict[Key, Node] = {}
        for node in nodes:
            _gather(node, described, self._shared)
        before, self._before = self._before, self._syntax.separator
        return before + self._syntax.separator.join(map(self._syntax.write, described.values()))


def document(nodes: Sequence[Node], syntax: str) -> str:
    stream = Stream(syntax)
    return stream.piece(nodes) + stream.closing


def stream_catalogue(
    catalogue: Catalogue, entries: Iterable[Entry], publication: Publication, syntax: str
) -> Iterator[str]:
    """The pieces of one document, in `turtle`, `json-ld` or `xml`."""
    stream = Stream(syntax)
    yield stream.piece(catalogue_nodes(catalogue, publication))
    for tagged, links in entries:
        yield stream.piece(in_catalogue(dataset_nodes(tagged, links, publication), publication))
    yield stream.closing


def _gather(node: Node, described: dict[Key, Node], shared: set[Key]) -> None:
    if node.iri:
        key = node.key
        if key in described or key in shared:
            return
        described[key] = node
        if node.shared:
            shared.add(key)
    for _, value in node.values:
        if isinstance(value, Ordered):
            for member in value.members:
                _gather(member, described, shared)
        elif isinstance(value, Node) and value.described:
            _gather(value, described, shared)
