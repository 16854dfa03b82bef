"""The vocabulary as SKOS, and the EU data themes that its topics map to."""

from functools import cache

from tagger.export.rdf.nodes import Description
from tagger.export.rdf.publication import Publication
from tagger.iris import reference, safe_iri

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


def scheme(publication: Publication) -> Description:
    description = Description(publication.scheme, "skos:ConceptScheme")
    description.root.add("dct:title", "Auto-tags and topics")
    return description


def scheme_with_concepts(publication: Publication) -> Description:
    vocabulary, whole = publication.vocabulary, Description(publication.scheme)
    whole.shared |= dict.fromkeys(concept(each, publication) for each in (*vocabulary.tags, *vocabulary.topics))
    return whole


@cache
def theme_scheme() -> Description:
    description = Description(THEME_SCHEME, "skos:ConceptScheme")
    description.root.add("dct:title", "Data theme")
    return description


def concept(identifier: str, publication: Publication) -> Description:
    """A tag or topic with those above it. One that the vocabulary lacks is labelled by its id."""
    if identifier in publication.concepts:
        return publication.concepts[identifier]
    vocabulary = publication.vocabulary
    description = publication.concepts[identifier] = Description(publication.concept(identifier), "skos:Concept")
    node = description.root.add("skos:prefLabel", vocabulary.label(identifier)).add("skos:notation", identifier)
    node.add("skos:inScheme", scheme(publication))
    if broader := vocabulary.broader(identifier):
        node.add("skos:broader", concept(broader[0], publication))
    else:
        node.add("skos:topConceptOf", scheme(publication))
    if known := vocabulary.concept(identifier):
        node.add("skos:definition", known.definition).add("skos:closeMatch", *map(reference, known.close_matches))
        node.add("skos:broadMatch", theme(known.theme) if known.theme else None)
    return description


def theme(given: str) -> Description | None:
    """An EU data theme by its code or IRI, or a publisher's theme from another scheme."""
    code = given.removeprefix(f"{THEME_SCHEME}/")
    if code in THEMES:
        return _eu_theme(code)
    if not (iri := safe_iri(given)):
        return None
    description = Description(iri, "skos:Concept")
    description.root.add("skos:prefLabel", given.rstrip("/").replace("#", "/").rpartition("/")[2])
    return description


@cache
def _eu_theme(code: str) -> Description:
    description = Description(f"{THEME_SCHEME}/{code}", "skos:Concept")
    description.root.add("skos:prefLabel", THEMES[code]).add("skos:inScheme", theme_scheme())
    return description
