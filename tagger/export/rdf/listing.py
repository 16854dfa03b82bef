"""A whole dataset in DCAT-AP: what its publisher listed, and our findings with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyoxigraph import NamedNode, RdfFormat, Triple, parse

from tagger.export.rdf.concepts import scheme, scheme_with_concepts, theme, theme_scheme
from tagger.export.rdf.coverage import box, period
from tagger.export.rdf.findings import CKAN_TAG, PUBLISHERS_FIRST, add_findings, stated_by
from tagger.export.rdf.nodes import Description, Node, labelled, term, text
from tagger.export.rdf.publication import Publication
from tagger.iris import THIS_DATASET, reference
from tagger.links.cards import Link
from tagger.tagging.records import Dataset, Resource, TaggedDataset

_FILE_TYPES = "http://publications.europa.eu/resource/authority/file-type/"
_EU_FORMATS = {"CSV", "GEOJSON", "HTML", "JSON", "ODS", "PARQUET", "PDF", "TSV", "TXT", "XLS", "XLSX", "XML", "ZIP"}
_COLUMNS_NAMED = 12


@dataclass(frozen=True)
class Catalogue:
    title: str
    description: str = ""
    publisher: str = ""
    homepage: str = ""


def catalogue_description(catalogue: Catalogue, publication: Publication) -> Description:
    title = catalogue.title.strip() or "Catalogue"
    description = Description(publication.catalogue, "dcat:Catalog")
    node = description.root.add("dct:title", title)
    node.add("dct:description", catalogue.description.strip() or f"The datasets of {title}, tagged by what they hold.")
    node.add(
        "dct:publisher", description.node(None, "foaf:Agent").add("foaf:name", catalogue.publisher.strip() or title)
    )
    node.add("foaf:homepage", description.named(catalogue.homepage, "foaf:Document"))
    node.add("dcat:themeTaxonomy", theme_scheme(), scheme(publication))
    description.shared |= scheme_with_concepts(publication).shared
    return description


def dataset_description(tagged: TaggedDataset, links: Sequence[Link], publication: Publication) -> Description:
    record = tagged.dataset
    description = Description(publication.dataset(record.id), "dcat:Dataset")
    if record.statements:
        given = _stated_triples(record.statements, description.root)
        description.root.triples += given
        predicates = {triple.predicate for triple in given if triple.subject == description.root.term}
        stated = {name for name in PUBLISHERS_FIRST if term(name) in predicates}
    else:
        _add_listing(description, tagged, publication)
        stated = stated_by(record)
    add_findings(description, tagged, links, publication, stated)
    return description


def _stated_triples(statements: str, dataset: Node) -> list[Triple]:
    def own(value: Any) -> Any:
        return dataset.term if value == THIS_DATASET else value

    quads = parse(statements, RdfFormat.N_TRIPLES)
    return [Triple(own(each.subject), each.predicate, own(each.object)) for each in quads]


def _add_listing(description: Description, tagged: TaggedDataset, publication: Publication) -> None:
    record = tagged.dataset
    node = description.root.add("dct:identifier", record.id)
    titles = [text(each.title, each.language) for each in record.translations if each.title]
    notes = [text(each.description, each.language) for each in record.translations if each.description]
    node.add("dct:title", *titles or [text(record.title if record.title.strip() else record.name)])
    node.add(
        "dct:description", *notes or [text(record.description if record.description.strip() else _description(tagged))]
    )
    node.add("dcat:landingPage", description.named(record.landing_page, "foaf:Document"))
    if record.publisher.strip():
        name = record.publisher_title.strip() or record.publisher
        node.add("dct:publisher", labelled(publication.publisher(record.publisher), "foaf:Agent", "foaf:name", name))
    keywords: list[tuple[str, str | None]] = [(k, each.language) for each in record.translations for k in each.keywords]
    translated = {keyword for keyword, _ in keywords}
    for keyword, language in (*keywords, *((each, None) for each in record.keywords if each not in translated)):
        node.add("dcat:keyword" if CKAN_TAG.fullmatch(keyword.strip()) else "schema:keywords", text(keyword, language))
    for given in record.themes:
        # A theme must have an IRI, so one given only in words is kept as a keyword.
        found = theme(given)
        node.add("dcat:theme", found).add("schema:keywords", None if found else given)
    node.add("dct:temporal", period(description, record.coverage)).add("dct:spatial", box(description, record.coverage))
    node.add(
        "dct:spatial", *(_named_or_blank(description, each, "dct:Location", "rdfs:label") for each in record.places)
    )
    for position, read in enumerate(tagged.resources):
        name = publication.distribution(record.id, read.resource, position)
        node.add("dcat:distribution", _distribution(description, NamedNode(name), record, read.resource))


def _distribution(description: Description, name: NamedNode, record: Dataset, resource: Resource) -> Node:
    node, address = description.node(name, "dcat:Distribution"), reference(resource.url)
    node.add("dct:title", resource.name).add("dcat:downloadURL", None if resource.access_only else address)
    node.add("dcat:accessURL", address or reference(record.landing_page) or description.root)
    kind, label = "dct:MediaTypeOrExtent", resource.format.strip()
    if label.upper() in _EU_FORMATS:
        node.add("dct:format", labelled(_FILE_TYPES + label.upper(), kind, "rdfs:label", label.upper()))
    elif label:
        node.add("dct:format", description.node(None, kind).add("rdfs:label", label))
    if record.licence.strip():
        node.add("dct:license", _named_or_blank(description, record.licence, "dct:LicenseDocument", "dct:title"))
    return node


def _named_or_blank(description: Description, given: str, kind: str, label: str) -> Node:
    return description.named(given, kind) or description.node(None, kind).add(label, given)


def _description(tagged: TaggedDataset) -> str:
    """DCAT-AP requires a description, which many sources lack."""
    names = tagged.summary.column_names
    if not names:
        return "The publisher gave no description."
    more = f" and {len(names) - _COLUMNS_NAMED} more" if len(names) > _COLUMNS_NAMED else ""
    return f"The publisher gave no description. Columns: {', '.join(names[:_COLUMNS_NAMED])}{more}."
