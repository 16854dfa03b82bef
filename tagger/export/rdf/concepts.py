"""The vocabulary as SKOS, and the EU data themes that its topics map to."""

import re
from functools import cache

from pyoxigraph import NamedNode

from tagger.export.rdf.nodes import Description, Node, text
from tagger.export.rdf.publication import Publication
from tagger.iris import reference, safe_iri
from tagger.tagging.vocabulary import Vocabulary

_LANGUAGE = re.compile("[a-z]{2,3}")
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


def scheme_with_concepts(publication: Publication, *, subjects: bool = False) -> Description:
    vocabulary, whole = publication.vocabulary, Description(publication.scheme)
    offered = (key for key, subject in vocabulary.subjects.items() if subjects and not subject.off)
    whole.shared |= dict.fromkeys(
        concept(each, publication) for each in (*vocabulary.tags, *vocabulary.topics, *offered)
    )
    return whole


@cache
def theme_scheme() -> Description:
    description = Description(THEME_SCHEME, "skos:ConceptScheme")
    description.root.add("dct:title", "Data theme")
    return description


def concept(identifier: str, publication: Publication) -> Description:
    """A tag, topic or subject with those above it. One that the vocabulary lacks is labelled by its id."""
    if identifier not in publication.concepts:
        own_iri = safe_iri(identifier) if identifier in publication.vocabulary.thesaurus else None
        description = Description(own_iri or publication.concept(identifier), "skos:Concept")
        publication.concepts[identifier] = description
        _add_labels(description.root, identifier, publication.vocabulary)
        if not own_iri:
            _add_to_scheme(description.root, identifier, publication)
    return publication.concepts[identifier]


def equivalent(identifier: str, publication: Publication) -> NamedNode | None:
    """A subject's concept in EuroVoc, or wherever else its vocabulary points."""
    subject = publication.vocabulary.subject(identifier)
    return reference(subject.uri) if subject and subject.uri and subject.uri != identifier else None


def _add_labels(node: Node, identifier: str, vocabulary: Vocabulary) -> None:
    labels = {code: label for code, label in vocabulary.labels(identifier).items() if _LANGUAGE.fullmatch(code)}
    if not (labels and vocabulary.subject(identifier)):
        node.add("skos:prefLabel", vocabulary.label(identifier))
    node.add("skos:prefLabel", *(text(label, code) for code, label in labels.items()))


def _add_to_scheme(node: Node, identifier: str, publication: Publication) -> None:
    vocabulary = publication.vocabulary
    subject = vocabulary.subject(identifier)
    node.add("skos:notation", identifier).add("skos:inScheme", scheme(publication))
    if broader := subject.topic if subject else next(iter(vocabulary.broader(identifier)), None):
        node.add("skos:broader", concept(broader, publication))
    else:
        node.add("skos:topConceptOf", scheme(publication))
    if known := vocabulary.concept(identifier):
        node.add("skos:definition", known.definition).add("skos:broadMatch", theme(known.theme or ""))
        node.add("skos:closeMatch", *map(reference, known.close_matches), equivalent(identifier, publication))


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
