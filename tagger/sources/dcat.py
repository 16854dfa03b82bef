"""The datasets of a DCAT catalogue, through all its pages."""

import hashlib
import mimetypes
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from rdflib import DCAT, DCTERMS, FOAF, RDF, RDFS, SKOS, Literal, Namespace, URIRef
from rdflib.term import Node

from tagger.download.downloader import Downloader
from tagger.errors import FileError
from tagger.messages import Message
from tagger.sources.documents import Document, fetch_document, joined
from tagger.sources.listing import Counter, Gap, Listing, at_address, clean_text, unconfirmed
from tagger.sources.rdf_documents import RdfReader, rdf_syntax
from tagger.sources.stated import bounds_of, sole_language, span_of
from tagger.sources.statements import Statements
from tagger.tagging.records import Dataset, Resource

ACCEPT = "text/turtle, application/rdf+xml;q=0.9, application/ld+json;q=0.8, */*;q=0.1"
MOST_PAGES = 100_000
HYDRA = Namespace("http://www.w3.org/ns/hydra/core#")
SCHEMA = Namespace("http://schema.org/")
GEOMETRY = URIRef("http://www.w3.org/ns/locn#geometry")


def list_catalogue(first: Document, downloader: Downloader, count: Counter) -> Listing:
    """Raises FileError where the first page is not a catalogue."""
    reader, url = RdfReader(downloader), first.url
    document, page = first, _Page(reader, first)
    catalogue = page.catalogue()
    title = page.text(catalogue, DCTERMS.title) or urlsplit(url).netloc or "Catalogue"
    description, homepage = page.text(catalogue, DCTERMS.description), page.text(catalogue, FOAF.homepage)
    datasets: dict[str, Dataset] = {}
    seen, gaps, totals = {url}, [], set()
    while True:
        before = len(datasets)
        datasets |= {each.id: each for each in page.datasets()}
        count(len(datasets))
        totals.add(page.total())
        # JSON and XML that are cut do not parse, but Turtle may.
        if document.maybe_cut and rdf_syntax(document) == "turtle":
            gaps.append(unconfirmed("", url))
        if not (following := page.following()):
            break
        try:
            url = joined(url, following)
            if url in seen or len(seen) >= MOST_PAGES or len(datasets) == before:
                raise FileError("endless", "The pages lead to no further datasets, but do not end.")
            seen.add(url)
            document = fetch_document(downloader, url, ACCEPT)
            page = _Page(reader, document)
        except FileError as error:
            gaps.append(Gap("", at_address(url, error.message)))
            break
    if not datasets and catalogue is None:
        raise FileError("not-dcat", "This describes no DCAT catalogue or dataset.")
    if not gaps and (len(totals - {0}) > 1 or len(datasets) < max(totals)):
        counts = {"total": max(totals), "listed": len(datasets)}
        gaps.append(Gap("", Message("The catalogue counts {total} datasets, but listed {listed}.", **counts)))
    return Listing("dcat", title, list(datasets.values()), gaps, description, homepage)


class _Page:
    def __init__(self, reader: RdfReader, document: Document) -> None:
        # A `data.json` is only read as RDF. Its fields are not statements that its publisher made.
        self._graph, self._is_rdf = reader.parse(document)
        self._datasets = {*self._graph.subjects(RDF.type, DCAT.Dataset), *self._graph.objects(None, DCAT.dataset)}
        self._unfollowed = self._datasets | set(self._graph.subjects(RDF.type, DCAT.Catalog))

    def catalogue(self) -> Node | None:
        parts = set(self._graph.objects(None, DCTERMS.hasPart))
        return min(
            (each for each in self._graph.subjects(RDF.type, DCAT.Catalog) if each not in parts), key=str, default=None
        )

    def following(self) -> str:
        links = (each for name in (HYDRA.next, HYDRA.nextPage) for each in self._graph.objects(None, name))
        return clean_text(next(links, ""))

    def total(self) -> int:
        total = str(next(self._graph.objects(None, HYDRA.totalItems), ""))
        return int(total) if total.isdecimal() and len(total) < 10 else 0

    def datasets(self) -> Iterator[Dataset]:
        for node in self._datasets:
            # One that is only referred to is described on another page.
            if any(predicate != RDF.type for predicate in self._graph.predicates(node)):
                yield self._dataset(node)

    def text(self, node: Node | None, *predicates: URIRef) -> str:
        """The first of these that the node has, in English where there is a choice."""
        for predicate in predicates:
            if found := self._texts(node, predicate):
                return found[0]
        return ""

    def _texts(self, node: Node | None, predicate: URIRef) -> list[str]:
        values = (each for each in self._objects(node, predicate) if isinstance(each, Literal | URIRef))
        ranked = sorted(((getattr(each, "language", "") or "en")[:2] != "en", clean_text(each)) for each in values)
        return list(dict.fromkeys(text for _, text in ranked if text))

    def _objects(self, node: Node | None, predicate: URIRef) -> list[Node]:
        return [] if node is None else list(self._graph.objects(node, predicate))

    def _names(self, node: Node, predicate: URIRef) -> tuple[str, ...]:
        """Each value's IRI, or else its words."""
        names = (
            clean_text(each) if isinstance(each, Literal | URIRef) else self._label(each)
            for each in self._objects(node, predicate)
        )
        return tuple(sorted(set(filter(None, names))))

    def _label(self, node: Node) -> str:
        return self.text(node, FOAF.name, RDFS.label, SKOS.prefLabel, DCTERMS.title, RDF.value)

    def _dataset(self, node: Node) -> Dataset:
        files = self._objects(node, DCAT.distribution)
        resources = {each: self._resource(each) for each in files}
        listed = sorted((each.url, each.name, each.format) for each in resources.values())
        title, identifier = self.text(node, DCTERMS.title), self.text(node, DCTERMS.identifier)
        landing_page = self.text(node, DCAT.landingPage)
        if isinstance(node, URIRef):
            identifier, landing_page = clean_text(node), landing_page or clean_text(node)
        identifier = identifier or hashlib.sha256(repr((title, landing_page, listed)).encode()).hexdigest()[:32]
        statements = Statements(self._graph, node, identifier, self._unfollowed) if self._is_rdf else None
        if statements:
            resources = {key: replace(each, node=statements.name(key)) for key, each in resources.items()}
        publisher = min(self._names(node, DCTERMS.publisher), default="")
        licences = [name for each in (node, *files) for name in self._names(each, DCTERMS.license)]
        periods, areas = self._objects(node, DCTERMS.temporal), self._objects(node, DCTERMS.spatial)
        spans = [str(each).partition("/") for each in periods if isinstance(each, Literal)]
        return Dataset(
            id=identifier,
            name=title or identifier.rstrip("/").rpartition("/")[2],
            title=title,
            description=self.text(node, DCTERMS.description),
            publisher=publisher,
            publisher_title=min(map(self._label, self._objects(node, DCTERMS.publisher)), default="") or publisher,
            keywords=tuple(self._texts(node, DCAT.keyword)),
            resources=tuple(sorted(resources.values(), key=lambda each: (each.url, each.name, each.format, each.node))),
            landing_page=landing_page,
            licence=licences[0] if len(set(licences)) == 1 else "",
            themes=self._names(node, DCAT.theme),
            coverage=span_of(
                [self.text(each, DCAT.startDate, SCHEMA.startDate) for each in periods] + [each[0] for each in spans],
                [self.text(each, DCAT.endDate, SCHEMA.endDate) for each in periods] + [each[2] for each in spans],
                bounds_of(" ".join(self.text(each, DCAT.bbox, GEOMETRY, DCAT.centroid) for each in areas)),
            ),
            places=self._names(node, DCTERMS.spatial),
            statements=statements.text if statements else "",
            language=sole_language(self._names(node, DCTERMS.language)),
        )

    def _resource(self, node: Node) -> Resource:
        url = self.text(node, DCAT.downloadURL, DCAT.accessURL)
        given = next(iter(self._names(node, DCTERMS.format) + self._names(node, DCAT.mediaType)), "")
        extension = mimetypes.guess_extension("/".join(given.split("/")[-2:]))
        form = (extension or given.rpartition("/")[2]).lstrip(".").upper()
        access_only = not self.text(node, DCAT.downloadURL)
        return Resource(url, url, self.text(node, DCTERMS.title), form, access_only=access_only)
