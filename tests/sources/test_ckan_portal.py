import json
from urllib.parse import parse_qs

import pytest

from tagger.errors import AutotagError
from tagger.sources.ckan_package import dataset_of
from tagger.tagging.results import Coverage

SEARCH = "/api/3/action/package_search"


def serve_portal(web, count, before_page=lambda start, packages: None):
    packages = [{"id": f"id-{n}", "name": f"set-{n}", "title": f"Set {n}"} for n in range(count)]

    def search(path):
        start = int(parse_qs(path)["start"][0])
        result = before_page(start, packages)
        return result or json.dumps({"result": {"count": len(packages), "results": packages[start : start + 2]}})

    web.pages[SEARCH] = search
    return packages


@pytest.mark.parametrize("typed", ["", "/", "/dataset/", "/api/3", f"{SEARCH}?start=0&start=0"])
def test_a_portal_is_found_and_read_to_its_end(web, listed, typed):
    serve_portal(web, 5)
    web.pages["/"] = '<html><a href="guide.pdf">Guide</a></html>'
    listing = listed(typed)
    assert (listing.kind, listing.gaps) == ("ckan", [])
    assert [each.name for each in listing.datasets] == [f"set-{n}" for n in range(5)]
    assert listing.removed([f"{web.url}/dataset/id-0", "gone"]) == ["gone"]


@pytest.mark.parametrize("answer", [500, "<html>Back soon</html>", '{"result": {"count": 5, "results": []}}'])
def test_a_portal_that_stops_half_way_removes_nothing(web, listed, answer):
    serve_portal(web, 5, lambda start, packages: start and answer)
    listing = listed()
    assert len(listing.datasets) == 2
    assert listing.removed([f"{web.url}/dataset/id-4"]) == []


def test_a_dataset_that_slips_between_pages_is_not_removed(web, listed):
    serve_portal(web, 5, lambda start, packages: start == 2 and packages.remove(packages[0]))
    listing = listed()
    assert "set-2" not in [each.name for each in listing.datasets]
    assert listing.removed([f"{web.url}/dataset/id-2"]) == []


@pytest.mark.slow
def test_a_portal_that_asks_for_a_pause_gets_one(web, listed):
    refusals = [(429, {"Retry-After": "1"})]
    serve_portal(web, 3, lambda start, packages: start and refusals and refusals.pop())
    assert len(listed().datasets) == 3


def test_a_known_portals_error_page_is_not_taken_for_an_index(web, listed):
    web.pages["/"] = web.pages[SEARCH] = '<html><a href="notice.pdf">Closed</a></html>'
    with pytest.raises(AutotagError, match="not from CKAN"):
        listed(kind="ckan")


def test_fields_of_any_shape_are_read():
    package = {"id": 7, "title": {"de": "Bäume\0", "en": ""}, "tags": ["x", {"name": "trees"}], "organization": "none"}
    dataset = dataset_of({**package, "resources": [None, {"url": None}], "extras": 3}, "https://data.example")
    assert (dataset.name, dataset.title, dataset.keywords, dataset.publisher) == ("7", "Bäume", ("trees",), "")
    assert [each.url for each in dataset.resources] == [""]


def test_the_publishers_themes_and_coverage_are_read():
    extras = {
        "theme": '["HEAL", "ENVI"]',
        "temporal_start": "2019-03-01T00:00:00",
        "temporal_end": "2020-13-01",
        "spatial": '{"type": "Polygon", "coordinates": [[[-2, 50.5], [1.25, 50.5], [1.25, 52], [-2, 50.5]]]}',
    }
    dataset = dataset_of({"id": "a", "extras": [{"key": k, "value": v} for k, v in extras.items()]}, "")
    assert dataset.themes == ("HEAL", "ENVI")
    assert dataset.coverage == Coverage("2019-03-01", None, (-2, 50.5, 1.25, 52))
    assert dataset_of({"id": "a", "spatial": "North wards"}, "").places == ("North wards",)


def test_one_bad_gateway_does_not_end_a_listing(web, listed):
    failures = [502]
    serve_portal(web, 5, lambda start, packages: start and failures and failures.pop())
    listing = listed()
    assert (len(listing.datasets), listing.gaps) == (5, [])


@pytest.mark.parametrize(
    ("typed", "asked"),
    [
        ("/dataset/?organization=parks", {"fq": ['+organization:"parks"']}),
        ("/organization/parks", {"fq": ['+organization:"parks"']}),
        ('/group/health?tags=a"b&q=beds&page=2', {"fq": ['+tags:"a\\"b" +groups:"health"'], "q": ["beds"]}),
    ],
)
def test_a_pasted_search_page_lists_what_it_shows(web, listed, typed, asked):
    serve_portal(web, 1)
    assert len(listed(typed).datasets) == 1
    sent = parse_qs(web.asked[0].partition("?")[2])
    assert {name: sent[name] for name in sent.keys() & {"q", "fq"}} == asked


def test_dkan_is_listed_without_a_search(web, listed):
    def show(path):
        name = path.rpartition("=")[2]
        package = {"id": name, "name": name, "private": "Published", "resources": [{"url": f"{web.url}/{name}.csv"}]}
        return 404 if name == "lost" else json.dumps({"result": [package]})

    web.pages["/"] = "<html>Welcome</html>"
    web.pages["/api/3/action/package_list"] = json.dumps({"result": ["trees", "lost", "wards"]})
    web.pages["/api/3/action/package_show"] = show
    listing = listed()
    assert [(each.name, len(each.resources)) for each in listing.datasets] == [("trees", 1), ("wards", 1)]
    assert listing.removed([f"{web.url}/dataset/lost"]) == []
    assert listed(kind=listing.kind).datasets == listing.datasets


@pytest.mark.parametrize(
    ("typed", "feed"),
    [("/browse?limitTo=datasets", "/data.json"), ("/explore", "/api/explore/v2.1/catalog/exports/dcat")],
)
def test_a_portals_own_page_leads_to_its_feed(web, listed, typed, feed):
    web.pages[typed.partition("?")[0]] = '<html><a href="terms.csv">Terms</a></html>'
    web.pages[feed] = json.dumps({"dataset": [{"identifier": "t", "title": "Trees"}]})
    listing = listed(typed)
    assert [each.title for each in listing.datasets] == ["Trees"]
    assert listed(typed, kind=listing.kind).datasets == listing.datasets


@pytest.mark.parametrize(("wanted", "title"), [("fr", "Arbres"), ("en", "Bäume")])
def test_a_dataset_in_several_languages_is_read_in_one_and_keeps_the_rest(wanted, title):
    package = {"id": "a", "title_translated": {"fr": "Arbres", "de": "Bäume", "x y": "?"}, "keywords": {"de": ["Grün"]}}
    dataset = dataset_of(package, "", wanted)
    assert (dataset.title, [each.language for each in dataset.translations]) == (title, ["de", "fr"])
    assert dataset.keywords == (("Grün",) if dataset.language == "de" else ())
