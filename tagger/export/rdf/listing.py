"""A whole dataset in DCAT-AP: what its publisher listed, and our findings with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tagger.export.rdf.concepts import scheme, theme, theme_scheme, vocabulary_nodes
from tagger.export.rdf.coverage import box, period
from tagger.export.rdf.findings import findings
from tagger.export.rdf.nodes import Node, named
from tagger.export.rdf.publication import Publication
from tagger.links.cards import Link
from tagger.tagging.records import Dataset, Resource, TaggedDataset

_FILE_TYPES = "http://publications.europa.eu/resource/authority/file-type/"
_EU_FORMATS = {"CSV", "GEOJSON", "HTML", "JSON", "ODS", "PARQUET", "PDF", "TSV", "TXT", "XLS", "XLSX", "XML", "ZIP"}
# CKAN's harvester refuses a whole dataset for one keyword that is not like this.
_CKAN_TAG = re.compile(r"[\w .-]{2,100}")
_COLUMNS_NAMED = 12


@dataclass(frozen=True)
class Catalogue:
    title: str
    description: str = ""
    publisher: str = ""
    homepage: str = ""


def catalogue_nodes(catalogue: Catalogue, publication: Publication) -> list[Node]:
    title = catalogue.title.strip() or "Catalogue"
    node = Node(publication.catalogue, ("dcat:Catalog",)).add("dct:title", title)
    node.add("dct:description", catalogue.description.strip() or f"The datasets of {title}, tagged by what they hold.")
    node.add("dct:publisher", Node(None, ("foaf:Agent",)).add("foaf:name", catalogue.publisher.strip() or title))
    node.add("foaf:homepage", named(catalogue.homepage, "foaf:Document"))
    return [node.add("dcat:themeTaxonomy", theme_scheme(), scheme(publication)), *vocabulary_nodes(publication)]


def in_catalogue(dataset: Sequence[Node], publication: Publication) -> list[Node]:
    return [Node(publication.catalogue).add("dcat:dataset", Node(dataset[0].iri)), *dataset]


def dataset_nodes(tagged: TaggedDataset, links: Sequence[Link], publication: Publication) -> list[Node]:
    record = tagged.dataset
    own = publishers_word(record)
    dataset, *rest = findings(tagged, links, publication, {predicate for predicate, _ in own.values})
    node = Node(dataset.iri, ("dcat:Dataset",)).add("dct:identifier", record.id)
    node.add("dct:title", record.title if record.title.strip() else record.name)
    node.add("dct:description", record.description if record.description.strip() else _description(tagged))
    node.add("dcat:landingPage", named(record.landing_page, "foaf:Document"))
    if record.publisher.strip():
        agent = Node(publication.publisher(record.publisher), ("foaf:Agent",), shared=True)
        node.add("dct:publisher", agent.add("foaf:name", record.publisher_title.strip() or record.publisher))
    for keyword in record.keywords:
        node.add("dcat:keyword" if _CKAN_TAG.fullmatch(keyword.strip()) else "schema:keywords", keyword)
    tables = {each.iri: each.values for each in rest if not each.kinds}
    for position, read in enumerate(tagged.resources):
        distribution = _distribution(record, read.resource, position, publication)
        distribution.values += tables.get(distribution.iri, [])
        node.add("dcat:distribution", distribution)
    node.values += own.values + dataset.values
    return [node, *(each for each in rest if each.kinds)]


def publishers_word(record: Dataset) -> Node:
    node = Node().add("dct:temporal", period(record.coverage)).add("dct:spatial", box(record.coverage))
    for place in record.places:
        node.add("dct:spatial", named(place, "dct:Location") or Node(None, ("dct:Location",)).add("rdfs:label", place))
    for given in record.themes:
        # A theme must have an IRI, so one given only in words is kept as a keyword.
        found = theme(given)
        node.add("dcat:theme", found).add("schema:keywords", None if found else given)
    return node


def _distribution(record: Dataset, resource: Resource, position: int, publication: Publication) -> Node:
    node = Node(publication.distribution(record.id, resource.id, position), ("dcat:Distribution",))
    address = named(resource.url)
    node.add("dct:title", resource.name).add("dcat:downloadURL", address)
    node.add("dcat:accessURL", address or named(record.landing_page) or Node(publication.dataset(record.id)))
    if label := resource.format.strip():
        iri = _FILE_TYPES + label.upper() if label.upper() in _EU_FORMATS else None
        form = Node(iri, ("dct:MediaTypeOrExtent",), shared=bool(iri))
        node.add("dct:format", form.add("rdfs:label", label.upper() if iri else label))
    if record.licence.strip():
        kind = "dct:LicenseDocument"
        node.add("dct:license", named(record.licence, kind) or Node(None, (kind,)).add("dct:title", record.licence))
    return node


def _description(tagged: TaggedDataset) -> str:
    """DCAT-AP requires a description, which many sources lack."""
    names = tagged.summary.column_names
    if not names:
        return "The publisher gave no description."
    more = f" and {len(names) - _COLUMNS_NAMED} more" if len(names) > _COLUMNS_NAMED else ""
    return f"The publisher gave no description. Columns: {', '.join(names[:_COLUMNS_NAMED])}{more}."
