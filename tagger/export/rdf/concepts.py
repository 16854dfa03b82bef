"""The vocabulary as SKOS, and the EU data themes that its topics map to."""

from itertools import pairwise

from tagger.export.rdf.nodes import Node, named
from tagger.export.rdf.publication import Publication

THEME_SCHEME = "http://publications.europa.eu/resource/authority/data-theme"
THEMES = {
    "AGRI": "Agriculture, fisheries, forestry and food",
    "ECON": "Economy and finance",
    "EDUC": "Education, culture and sport",
    "ENER": "Energy",
    "ENVI": "Environment",
    "GOVE": "Government and public sector",
    "HEAL": "Health",
    "INTR": "International issues",
    "JUST": "Justice, legal system and public safety",
    "REGI": "Regions and cities",
    "SOCI": "Population and society",
    "TECH": "Science and technology",
    "TRAN": "Transport",
}


def vocabulary_nodes(publication: Publication) -> list[Node]:
    vocabulary = publication.vocabulary
    return [concept(identifier, publication) for identifier in (*vocabulary.tags, *vocabulary.topics)]


def scheme(publication: Publication) -> Node:
    return Node(publication.scheme, ("skos:ConceptScheme",), shared=True).add("dct:title", "Auto-tags and topics")


def theme_scheme() -> Node:
    return Node(THEME_SCHEME, ("skos:ConceptScheme",), shared=True).add("dct:title", "Data theme")


def concept(identifier: str, publication: Publication) -> Node:
    """A tag or topic with those above it. One that the vocabulary lacks is labelled by its id."""
    chain = [_lone_concept(each, publication) for each in (identifier, *publication.vocabulary.broader(identifier))]
    for narrower, broader in pairwise(chain):
        narrower.add("skos:broader", broader)
    chain[-1].add("skos:topConceptOf", Node(publication.scheme))
    return chain[0]


def _lone_concept(identifier: str, publication: Publication) -> Node:
    node = Node(publication.concept(identifier), ("skos:Concept",), shared=True)
    node.add("skos:prefLabel", publication.vocabulary.label(identifier)).add("skos:notation", identifier)
    node.add("skos:inScheme", scheme(publication))
    if known := publication.vocabulary.concept(identifier):
        node.add("skos:definition", known.definition).add("skos:closeMatch", *map(named, known.close_matches))
        node.add("skos:broadMatch", theme(known.theme) if known.theme else None)
    return node


def theme(given: str) -> Node | None:
    """An EU data theme by its code or IRI, or a publisher's theme from another scheme."""
    code = given.removeprefix(f"{THEME_SCHEME}/")
    if code in THEMES:
        node = Node(f"{THEME_SCHEME}/{code}", ("skos:Concept",), shared=True)
        return node.add("skos:prefLabel", THEMES[code]).add("skos:inScheme", theme_scheme())
    other = named(given, "skos:Concept")
    return other and other.add("skos:prefLabel", given.rstrip("/").replace("#", "/").rpartition("/")[2])
