"""Documents of any size, in flat memory and with the same bytes for the same results."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from pyoxigraph import Quad, RdfFormat, Triple, parse, serialize

from tagger.export.rdf.concepts import concept, scheme_with_concepts
from tagger.export.rdf.listing import Catalogue, catalogue_description, dataset_description
from tagger.export.rdf.nodes import NAMESPACES, Description
from tagger.export.rdf.publication import Publication
from tagger.links.cards import Link
from tagger.tagging.records import TaggedDataset

SYNTAXES = {"turtle": RdfFormat.TURTLE, "json-ld": RdfFormat.JSON_LD, "xml": RdfFormat.RDF_XML}
BY_EXTENSION = {syntax.file_extension: name for name, syntax in SYNTAXES.items()}
_DECLARATIONS = re.compile(rb"\A(?:@prefix .*\n)*")
_PREFIXES = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in NAMESPACES.items()).encode()


def write_catalogue(
    file: IO[bytes], catalogue: Catalogue, datasets: Iterable[Description], publication: Publication, syntax: str
) -> None:
    def listed(dataset: Description) -> tuple[Description, Description]:
        entry = Description(publication.catalogue)
        entry.root.add("dcat:dataset", dataset.root)
        return entry, dataset

    _write(
        file, chain([catalogue_description(catalogue, publication)], chain.from_iterable(map(listed, datasets))), syntax
    )


def document(descriptions: Iterable[Description], syntax: str) -> bytes:
    file = io.BytesIO()
    _write(file, descriptions, syntax)
    return file.getvalue()


def datasets_document(
    datasets: Iterable[TaggedDataset],
    publication: Publication,
    syntax: str,
    links: Mapping[str, Sequence[Link]] | None = None,
) -> str:
    """A few whole datasets, in `turtle`, `json-ld` or `xml`."""
    links = links or {}
    described = (dataset_description(each, links.get(each.dataset.id, ()), publication) for each in datasets)
    return document(described, syntax).decode()


def vocabulary_document(publication: Publication, syntax: str, only: str | None = None) -> str:
    """The SKOS scheme, or `only` one of its concepts."""
    return document(
        [concept(only, publication) if only else scheme_with_concepts(publication, subjects=True)], syntax
    ).decode()


def convert(turtle: Path, file: IO[bytes], syntax: str) -> None:
    _serialise(file, parse(path=turtle, format=RdfFormat.TURTLE), syntax)


def _write(file: IO[bytes], descriptions: Iterable[Description], syntax: str) -> None:
    given: set[str] = set()
    groups = (each.with_shared(given) for each in descriptions)
    if syntax == "turtle":
        file.write(_PREFIXES)
        for group in groups:
            file.write(b"".join([each.turtle or _turtle(each) for each in group]))
    else:
        _serialise(file, chain.from_iterable(each.triples() for group in groups for each in group), syntax)


def _turtle(description: Description) -> bytes:
    written = serialize(description.triples(), format=RdfFormat.TURTLE, prefixes=NAMESPACES) or b""
    description.turtle = _DECLARATIONS.sub(b"", written, count=1)
    return description.turtle


def _serialise(file: IO[bytes], triples: Iterable[Triple] | Iterable[Quad], syntax: str) -> None:
    output: Any = _XmlFile(file) if syntax == "xml" else file
    serialize(triples, output, SYNTAXES[syntax], prefixes=NAMESPACES)


class _XmlFile:
    """The serialiser leaves carriage returns bare, which a parser would read as line feeds."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.flush = file, file.flush

    def write(self, data: bytes) -> int:
        self._file.write(data.replace(b"\r", b"&#13;"))
        return len(data)
