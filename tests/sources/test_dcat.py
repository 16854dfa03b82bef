import json

import pytest
from rdflib import Graph

from tagger.errors import AutotagError
from tagger.tagging.results import Coverage

PREFIXES = """
@prefix dcat: <http://www.w3.org/ns/dcat#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix hydra: <http://www.w3.org/ns/hydra/core#> .
"""
TREES = """
<https://data.example/> a dcat:Catalog ; dct:title "Parks" ; dcat:dataset <https://data.example/trees> .
<https://data.example/trees> a dcat:Dataset ; dct:title "Bäume"@de, "Trees"@en ; dcat:keyword "oak", "ash" ;
    dct:publisher [ foaf:name "Parks office" ] ; dcat:theme <https://themes.example/nature> ;
    dct:temporal [ dcat:startDate "2020-01-01" ] ; dct:spatial [ dcat:bbox "POLYGON((1 50, 2 50, 2 51, 1 50))" ] ;
    dcat:distribution [ dcat:accessURL <https://data.example/page> ; dcat:downloadURL <https://data.example/t.csv> ;
        dcat:mediaType <https://www.iana.org/assignments/media-types/text/csv> ] .
"""
TITLE = {"title": "http://purl.org/dc/terms/title"}


def page(title, following=None):
    paging = f"[] hydra:next <{following}> ." if following else ""
    return f'{PREFIXES} [] a dcat:Dataset ; dct:title "{title}" . {paging}'


def in_context(context):
    return json.dumps({"@context": context, "@type": "http://www.w3.org/ns/dcat#Dataset", "title": "Trees"})


@pytest.mark.slow
@pytest.mark.parametrize("syntax", ["turtle", "nt", "xml", "pretty-xml", "json-ld"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_catalogue_is_known_by_its_content(web, listed, syntax, mark):
    web.pages["/feed"] = mark + Graph().parse(data=PREFIXES + TREES).serialize(format=syntax)
    listing = listed("/feed")
    [trees] = listing.datasets
    assert (listing.kind, listing.title) == ("dcat", "Parks")
    assert (trees.id, trees.title, trees.keywords) == ("https://data.example/trees", "Trees", ("ash", "oak"))
    assert (trees.publisher_title, trees.themes) == ("Parks office", ("https://themes.example/nature",))
    assert trees.coverage == Coverage("2020-01-01", None, (1, 50, 2, 51))
    assert [(each.url, each.format) for each in trees.resources] == [("https://data.example/t.csv", "CSV")]


def test_pages_are_followed_and_blank_datasets_keep_their_ids(web, listed):
    web.pages |= {"/1": page("One", "2"), "/2": page("Two", "3"), "/3": page("Three")}
    listing = listed("/1")
    assert [each.title for each in listing.datasets] == ["One", "Two", "Three"]
    assert listing == listed("/1")
    assert listing.removed(["gone"]) == ["gone"]


@pytest.mark.parametrize(
    "second", [503, "<html>Back soon</html>", page("Two", "1"), page("Two", "http://["), page("Two")[:-20], PREFIXES]
)
def test_a_broken_page_removes_nothing(web, listed, second):
    web.pages |= {"/1": f"{page('One', '2')} [] hydra:totalItems 3 .", "/2": second}
    assert listed("/1").removed(["on a later page"]) == []


def test_data_json_is_read_without_fetching_its_context(web, listed):
    dataset = {"identifier": "t-1", "title": "Trees", "publisher": {"name": "Parks"}, "temporal": "2001/2002"}
    dataset["distribution"] = [{"downloadURL": "https://data.example/t.csv", "mediaType": "text/csv"}]
    web.pages["/data.json"] = json.dumps({"@context": f"{web.url}/project-open-data.jsonld", "dataset": [dataset]})
    [trees] = listed("/data.json").datasets
    assert (trees.id, trees.publisher, trees.coverage) == ("t-1", "Parks", Coverage("2001", "2002"))
    assert trees.resources[0].url == "https://data.example/t.csv"
    assert "/project-open-data.jsonld" not in web.asked


def test_a_named_graph_is_read(web, listed):
    web.pages["/feed"] = f'{{"@id": "urn:x:graph", "@graph": [{in_context(TITLE)}]}}'
    assert listed("/feed").datasets[0].title == "Trees"


def test_a_context_is_fetched_from_a_trusted_host(web, listed):
    web.pages |= {"/feed": in_context("terms"), "/terms": json.dumps({"@context": ["terms", TITLE]})}
    assert listed("/feed").datasets[0].title == "Trees"


@pytest.mark.parametrize(
    "naming",
    [
        lambda url: url,
        lambda url: [{}, [url]],
        lambda url: {"@import": url},
        lambda url: {"@context": url},
        lambda url: {"title": {"@id": TITLE["title"], "@context": url}},
    ],
)
def test_a_context_is_never_fetched_past_the_guard(web, untrusted, listed, tmp_path, naming):
    untrusted.pages["/terms"] = terms = json.dumps({"@context": TITLE})
    (tmp_path / "terms").write_text(terms)
    for url in (f"{untrusted.url}/terms", (tmp_path / "terms").as_uri()):
        web.pages["/feed"] = in_context(naming(url))
        with pytest.raises(AutotagError, match="context could not be fetched"):
            listed("/feed")
    assert untrusted.asked == []


def with_entities(declared, used):
    return f"""<?xml version="1.0"?><!DOCTYPE r [{declared}]>
        <Dataset xmlns="http://www.w3.org/ns/dcat#" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
          <title xmlns="http://purl.org/dc/terms/">&{used};</title></Dataset>"""


def test_xml_entities_are_expanded_but_never_fetched(web, untrusted, listed, tmp_path):
    web.pages["/feed"] = with_entities('<!ENTITY own "Trees">', "own")
    assert listed("/feed").datasets[0].title == "Trees"
    (tmp_path / "note").write_text("local words")
    untrusted.pages["/note"] = "remote words"
    for url in ((tmp_path / "note").as_uri(), f"{untrusted.url}/note"):
        web.pages["/feed"] = with_entities(f'<!ENTITY note SYSTEM "{url}">', "note")
        with pytest.raises(AutotagError, match="entity"):
            listed("/feed")
    assert untrusted.asked == []


def test_xml_entities_that_multiply_are_refused(web, listed):
    nested = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(8))
    web.pages["/feed"] = with_entities(f'<!ENTITY e0 "trees">{nested}', "e8")
    with pytest.raises(AutotagError, match="amplification"):
        listed("/feed")


def test_a_saved_catalogue_is_read_but_its_files_are_not_local(listed, tmp_path):
    path = tmp_path / "catalogue.ttl"
    path.write_text(f"{PREFIXES} [] a dcat:Dataset ; dcat:distribution [ dcat:downloadURL <beside.csv> ] .")
    [resource] = listed(path).datasets[0].resources
    assert (resource.url, resource.local_version) == ("file:///beside.csv", None)
