from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import CSVW, DCAT, DCTERMS, PROV, RDF, RDFS, SKOS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.compare import isomorphic

from tagger.coverage.place import Place
from tagger.export.rdf.documents import SYNTAXES, datasets_document, vocabulary_document
from tagger.export.rdf.rdflib_graph import add_to_graph
from tagger.iris import safe_iri, writable
from tagger.tagging.records import Summary
from tagger.tagging.results import Claim, Coverage, TaggedColumn
from tests.export.samples import PUBLICATION, link, tagged
from tests.export.shapes import own_shapes, violations

GRANTS = URIRef("urn:autotag:dataset:grants")
THEME = Namespace("http://publications.europa.eu/resource/authority/data-theme/")
OA = Namespace("http://www.w3.org/ns/oa#")
CONFIDENCE = URIRef("http://www.w3.org/2005/11/its/rdf#taConfidence")
ANY_TEXT = st.text(st.characters() | st.sampled_from("\"'\\<>&#%\r\n\0\ud800 []{}"), max_size=12)


def described(dataset, links=(), publication=PUBLICATION, syntax="turtle"):
    text = datasets_document([dataset], publication, syntax, {dataset.dataset.id: links})
    return Graph().parse(data=text, format=syntax)


def words(graph, subject, path):
    return {str(each) for each in graph.objects(subject, path)}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_every_syntax_gives_one_graph(syntax):
    dataset, links = tagged(publisher="council", licence="Open", places=("Aldermouth",)), [link("wards")]
    expected = described(dataset, links)
    assert isomorphic(described(dataset, links, syntax=syntax), expected)


def test_a_dataset_has_marked_keywords_a_theme_and_coverage():
    graph = described(tagged(keywords=("grants", "R&D")), publication=replace(PUBLICATION, suffix="_guess"))
    assert words(graph, GRANTS, DCAT.keyword) == {"grants", "money_guess", "postcode_guess", "finance_guess"}
    assert words(graph, GRANTS, URIRef("https://schema.org/keywords")) == {"R&D"}
    assert graph.value(GRANTS, DCAT.theme) == THEME.GOVE
    assert words(graph, GRANTS, DCTERMS.temporal / DCAT.endDate) == {"2025-02-20"}
    assert words(graph, GRANTS, DCTERMS.spatial / DCAT.bbox) == {
        "POLYGON((-1.5 53, -1.25 53, -1.25 53.75, -1.5 53.75, -1.5 53))"
    }


def test_subjects_and_the_place_are_given_by_the_iris_that_others_use():
    cologne = Place("2886242", "Cologne", "city", "DE", 50.93, 6.95, 2886242)
    subjects = (Claim("libraries", 0.9), Claim("keyword:Stadtbücherei", 0.7), Claim("keyword:R&D", 0.6))
    graph = described(replace(tagged(), summary=Summary(subjects=subjects, coverage=Coverage(place=cologne))))
    ours, eurovoc = URIRef("urn:autotag:tag:libraries"), URIRef(PUBLICATION.vocabulary.subjects["libraries"].uri)
    assert {ours, eurovoc} <= set(graph.objects(GRANTS, DCTERMS.subject))
    assert set(graph.objects(graph.value(None, OA.hasBody, eurovoc), OA.hasBody)) == {ours, eurovoc}
    assert Literal("Bibliotheken", "de") in graph.objects(ours, SKOS.prefLabel)
    assert words(graph, GRANTS, DCAT.keyword) == {"libraries-auto", "Stadtbücherei-auto"}
    assert graph.value(GRANTS, DCAT.theme) == THEME.EDUC
    assert words(graph, GRANTS, DCTERMS.spatial) == {"https://sws.geonames.org/2886242/"}
    assert violations(graph, own_shapes()) == []


def test_columns_are_listed_in_order_under_unique_names():
    headers = ["Größe (m²)", "_a", "a", "a", None]
    columns = [TaggedColumn(at, each, "float", ()) for at, each in enumerate(headers)]
    graph = described(tagged(columns=columns, url="https://files.example/grants.xlsx"))
    [listed] = graph.objects(GRANTS, DCAT.distribution / DCTERMS.hasPart / CSVW.tableSchema / CSVW.column)
    names = [str(graph.value(column, CSVW.name)) for column in graph.items(listed)]
    assert names == ["Gr%C3%B6%C3%9Fe_m%C2%B2", "a", "a_3", "a_4", "column_5"]
    assert set(graph.objects(None, CSVW.datatype)) == {XSD.decimal}


def test_each_claim_has_its_probability_and_origin():
    graph = described(tagged())

    def claim(header, tag):
        about = set(graph.subjects(OA.hasTarget / CSVW.title, Literal(header)))
        [found] = about & set(graph.subjects(OA.hasBody / SKOS.notation, Literal(tag)))
        return found

    guessed, accepted = claim("Post code", "postcode"), claim("Amount (£)", "money")
    assert graph.value(guessed, CONFIDENCE).toPython() == Decimal("0.91")
    assert words(graph, guessed, PROV.wasGeneratedBy / PROV.used / DCTERMS.identifier) == {"model-1"}
    assert words(graph, accepted, PROV.wasGeneratedBy / RDFS.label) == {"Accepted by a curator"}
    assert (GRANTS, PROV.wasGeneratedBy, None) not in graph


def test_a_link_names_the_other_dataset_without_describing_it():
    graph = described(tagged(), [link("wards")])
    assert words(graph, GRANTS, DCTERMS.relation) == {"urn:autotag:dataset:wards"}
    assert words(graph, GRANTS, DCAT.qualifiedRelation / DCAT.hadRole) == {"urn:autotag:role:joinable"}
    assert list(graph.subjects(RDF.type, DCAT.Dataset)) == [GRANTS]


def test_the_publishers_theme_and_coverage_are_the_only_ones():
    graph = described(tagged(themes=("HEAL",), coverage=Coverage("1999", "2001-05"), places=("Aldermouth",)))
    assert list(graph.objects(GRANTS, DCAT.theme)) == [THEME.HEAL]
    assert [each.datatype for each in graph.objects(None, DCAT.endDate)] == [XSD.gYearMonth]
    assert (None, DCAT.bbox, None) not in graph


def test_findings_added_to_a_graph_leave_what_it_states():
    graph = Graph().add((GRANTS, DCAT.theme, THEME.HEAL)).add((GRANTS, DCTERMS.spatial, URIRef("urn:x:here")))
    add_to_graph(graph, GRANTS, tagged(), [], PUBLICATION)
    assert list(graph.objects(GRANTS, DCAT.theme)) == [THEME.HEAL]
    assert words(graph, GRANTS, DCTERMS.spatial) == {"urn:x:here"}
    assert words(graph, GRANTS, DCTERMS.temporal / DCAT.startDate) == {"2025-01-06"}
    assert (GRANTS, DCTERMS.title, None) not in graph


@pytest.mark.parametrize(
    ("address", "iri"),
    [
        (" https://x.example/a b|c.csv ", "https://x.example/a%20b%7Cc.csv"),
        ("https://x.example/100%/caf\xe9%20#a#b", "https://x.example/100%25/caf\xe9%20#a%23b"),
        ("http://[::1]:80/a", "http://[::1]:80/a"),
        ("http://x.example/> <a", "http://x.example/%3E%20%3Ca"),
        ("http://[broken", None),
        ("http://two words/", None),
        ("see our website", None),
        ("javascript:alert(1)", None),
    ],
)
def test_an_address_is_mended_or_left_out(address, iri):
    assert safe_iri(address) == iri


def test_one_bad_address_costs_one_triple():
    assert len(described(tagged(url="n/a"))) == len(described(tagged())) - 1


@settings(derandomize=True, max_examples=40, deadline=None)
@given(ANY_TEXT, st.sampled_from(list(SYNTAXES)))
def test_any_text_stays_text(text, syntax):
    columns = [TaggedColumn(0, f"h{text}", "string", (Claim(f"t{text}", 0.9, origin="rule"),))]
    fields = {"publisher": text, "licence": text, "keywords": (text,), "landing_page": f"http://{text}"}
    dataset = tagged(f"d{text}", columns, f"https://x.example/{text}", **fields)
    links = [link(text, reason=text)]
    graph = described(dataset, links, syntax=syntax)
    assert words(graph, None, CSVW.title) == {writable(f"h{text}")}
    assert len(list(graph.subjects(RDF.type, DCAT.Dataset))) == 1


def test_the_vocabulary_is_skos_under_the_portals_address():
    publication = replace(PUBLICATION, site="https://data.example/")
    graph = Graph().parse(data=vocabulary_document(publication, "turtle"))
    tag = Namespace("https://data.example/autotag/tag/")
    concepts = set(graph.subjects(SKOS.inScheme, URIRef("https://data.example/autotag/tag")))
    known = publication.vocabulary
    assert concepts == {tag[each] for each in (*known.tags, *known.topics, *known.subjects)}
    assert all(graph.value(each, SKOS.definition) for each in concepts)
    assert graph.value(tag.postcode, SKOS.broader) == tag.address
    assert graph.value(tag.health, SKOS.broadMatch) == THEME.HEAL
