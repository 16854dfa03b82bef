import re
import tracemalloc

import pytest
from rdflib import DCAT, RDF, Graph, URIRef

from tagger.export.rdf.documents import SYNTAXES, vocabulary_document, write_catalogue
from tagger.export.rdf.listing import Catalogue, dataset_description
from tagger.tagging.results import Coverage
from tests.export.samples import PUBLICATION, catalogue_text, entries, tagged
from tests.export.shapes import CHECKOUT, official_shapes, own_shapes, violations


def catalogue(listed, syntax="turtle", site=""):
    return Graph().parse(data=catalogue_text(listed, syntax, site), format=syntax)


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("count", [0, 3])
def test_the_catalogue_lists_every_dataset(syntax, count):
    graph = catalogue(entries()[:count], syntax)
    [node] = graph.subjects(RDF.type, DCAT.Catalog)
    assert set(graph.objects(node, DCAT.dataset)) == set(graph.subjects(RDF.type, DCAT.Dataset))
    assert len(set(graph.objects(node, DCAT.dataset))) == count


@pytest.mark.parametrize("shapes", [official_shapes, own_shapes])
@pytest.mark.parametrize("site", ["", "https://data.example/"])
def test_it_passes_the_shapes_however_little_the_source_says(shapes, site):
    odd = {"themes": ("Roads", "https://themes.example/roads", "TRAN"), "places": ("https://places.example/1", "Here")}
    bare = tagged("bare", url="ask us", title=" ", description="\n", coverage=Coverage("2020"), **odd)
    assert violations(catalogue([*entries(), (bare, [])], site=site), shapes()) == []


def test_our_shapes_notice_a_claim_without_a_probability():
    graph = catalogue(entries()[:1])
    graph.remove((None, URIRef("http://www.w3.org/2005/11/its/rdf#taConfidence"), None))
    assert "taConfidence" in violations(graph, own_shapes())[0]


@pytest.mark.slow
def test_the_queries_in_the_manual_find_what_it_says():
    graph = catalogue(entries())
    queries = re.findall(r"```sparql\n(.*?)```", (CHECKOUT / "docs/rdf.md").read_text(encoding="utf-8"), re.S)
    assert [sorted(tuple(map(str, row)) for row in graph.query(query)) for query in queries] == [
        [("Grants", "Post code", "0.91"), ("Wards", "Post code", "0.91")],
        [("Grants", "2025-01-06", "2025-02-20"), ("Wards", "2025-01-06", "2025-02-20")],
        [("Grants", "Wards", "92% of Post code is in Wards: Code")],
    ]


@pytest.mark.slow
def test_memory_is_a_small_part_of_what_is_written(tmp_path):
    listed = (dataset_description(tagged(f"dataset-{number}"), [], PUBLICATION) for number in range(500))
    # The vocabulary is loaded and described once, whatever the catalogue's size.
    vocabulary_document(PUBLICATION, "turtle")
    tracemalloc.start()
    try:
        with (tmp_path / "catalog.ttl").open("wb") as file:
            write_catalogue(file, Catalogue("Many"), listed, PUBLICATION, "turtle")
            assert tracemalloc.get_traced_memory()[1] < file.tell() / 5
    finally:
        tracemalloc.stop()
