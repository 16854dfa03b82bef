import rdflib

from scripts.write_tags_page import PAGE, current_page
from tagger.tagging.vocabulary import shipped_vocabulary

VOCABULARY = shipped_vocabulary()


def test_the_page_of_tags_is_current():
    assert PAGE.read_text(encoding="utf-8") == current_page(), "Run: python scripts/write_tags_page.py"


def test_ids_are_unique_and_broader_tags_exist():
    assert VOCABULARY.tags.keys().isdisjoint(VOCABULARY.topics)
    assert {concept.broader for concept in VOCABULARY.tags.values()} <= {None, *VOCABULARY.tags}


def test_schema_org_has_the_terms_that_are_matched():
    schema = rdflib.SDO
    iris = {iri for concept in VOCABULARY.tags.values() for iri in (*concept.close_matches, concept.property or "")}
    terms = {iri.removeprefix(str(schema)) for iri in iris if iri.startswith(str(schema))}
    assert terms and terms <= set(schema.__annotations__)
