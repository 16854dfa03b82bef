"""A catalogue harvested from DCAT comes out with all that it said, and nothing else but our findings."""

from dataclasses import replace

import pytest
from rdflib import DCAT, DCTERMS, Graph, Literal, URIRef
from rdflib.compare import isomorphic

from tagger.download.settings import DownloadSettings
from tagger.export.rdf.documents import SYNTAXES, datasets_document
from tagger.sources.detection import list_source
from tagger.tagging.records import Summary, TaggedDataset, TaggedResource
from tests.export.samples import PUBLICATION, tagged

SOURCE = """
@prefix dcat: <http://www.w3.org/ns/dcat#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix vcard: <http://www.w3.org/2006/vcard/ns#> . @prefix : <https://data.example/> .
:trees a dcat:Dataset ; dct:title "Bäume"@de, "Trees"@en ; dcat:keyword "R&D", "Baum"@de ;
    dct:subject <http://eurovoc.europa.eu/2734> ; dct:accrualPeriodicity :yearly ; dct:publisher :parks ;
    dct:temporal [ dcat:startDate "2001-01-01"^^xsd:date ] ; dct:relation :ponds ;
    dcat:contactPoint [ vcard:hasEmail <mailto:parks@data.example> ;
        vcard:hasAddress [ vcard:locality "Aldermouth" ] ] ;
    dcat:distribution :trees-page, [ dcat:downloadURL :trees.csv ; dct:license :open ; dcat:byteSize 120 ] .
:trees-page dcat:accessURL :map ; dct:license :closed .
:ponds a dcat:Dataset ; dct:title "Ponds" ; dct:publisher :parks .
:parks foaf:name "Parks"@en ; foaf:based_near [ foaf:name "Town hall" ] .
"""


@pytest.fixture
def datasets(tmp_path):
    (tmp_path / "source.ttl").write_text(SOURCE, encoding="utf-8")
    return lambda: list_source(tmp_path / "source.ttl", DownloadSettings(), lambda count: None).datasets


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_without_findings_it_is_the_same_graph(datasets, syntax):
    bare = [TaggedDataset(each, Summary(), tuple(map(TaggedResource, each.resources)), "", 0) for each in datasets()]
    written = Graph().parse(data=datasets_document(bare, PUBLICATION, syntax), format=syntax)
    assert isomorphic(written, Graph().parse(data=SOURCE))


def test_findings_are_added_to_the_sources_own_nodes(datasets):
    record, found = next(each for each in datasets() if each.title == "Trees"), tagged()
    resources = tuple(
        TaggedResource(each, found.resources[0].tables * (not each.access_only)) for each in record.resources
    )
    graph = Graph().parse(
        data=datasets_document([replace(found, dataset=record, resources=resources)], PUBLICATION, "turtle")
    )
    trees = URIRef("https://data.example/trees")
    [described] = graph.subjects(DCTERMS.hasPart)
    assert graph.value(described, DCAT.byteSize) == Literal(120)
    assert (trees, DCAT.keyword, Literal("money-auto")) in graph
    assert len(list(graph.objects(trees, DCTERMS.temporal))) == 1


def test_an_unchanged_catalogue_lists_the_same(datasets):
    assert set(datasets()) == set(datasets())
