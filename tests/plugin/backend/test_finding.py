"""Finding datasets by what they are about, where and when."""

import json
from urllib.parse import parse_qs

import pytest
import requests
from bs4 import BeautifulSoup
from ckan.tests import factories
from ckan.tests.helpers import call_action

from ckanext.autotag.search import facets
from tests.plugin.backend.asking import SPENDING, found

COLOGNE = "Nr,Breitengrad,Längengrad\n" + "".join(
    f"{n},{50.92 + n / 997:.5f},{6.94 + n / 991:.5f}\n" for n in range(30)
)


def ranked(q, **more):
    return [each["name"] for each in call_action("package_search", q=q, **more)["results"]]


def facet(app, path, title):
    page = BeautifulSoup(app.get(path).body, "html.parser")
    return page.select_one(f"nav[aria-label='{title}']")


def labels(element):
    return [each.get_text() for each in element.select(".item-label")]


@pytest.fixture
def city(publish, run_worker, file_server):
    file_server.link("punkte.csv", COLOGNE)
    publish("punkte.csv", name="kataster", title="Baumkataster", notes="Die Straßenbäume der Stadt")
    publish(SPENDING, name="payments", title="Council spending over £500")
    publish("road-collisions.csv", name="collisions", title="Road traffic collisions")
    publish(name="kitas", title="Childcare providers and nurseries")
    run_worker()


def test_search_crosses_languages_and_the_publishers_words_come_first(city, publish, run_worker):
    publish(name="minutes", title="Minutes", notes="Decisions of the meeting. " * 80 + "One was on trees.")
    assert ranked("trees") == ["minutes", "kataster"]
    assert ranked("Kindergärten") == ["kitas"]
    assert ranked("Verkehr") == ["collisions"]
    assert ranked("trees Stadt") == ["kataster"]
    assert ranked("trees elephants") == []


def test_the_suffix_is_no_word_of_a_datasets(city, publish, run_worker):
    publish(name="garages", title="Auto repair shops")
    run_worker()
    assert ranked("auto") == ranked("Autos") == ["garages"]
    assert ranked("money-auto") == ["payments"]


@pytest.mark.parametrize("q", ['"trees', "trees AND", "title:trees", "trees) OR (x", "{!x}trees", "l'arbre -x"])
def test_any_search_gets_the_answer_that_it_gets_without_us(portal, app, q):
    with_us = app.get("/api/action/package_search", query_string={"q": q}).status_code
    assert with_us == app.get("/api/action/package_search", query_string={"q": q, "qf": "text"}).status_code


def test_a_place_is_found_by_its_names_and_under_its_country(city, app):
    assert ranked("Cologne") == ranked("Köln") == ranked("Allemagne") == ["kataster"]
    assert found("vocab_auto_places:DE") == {"kataster"}
    assert "Köln" in labels(facet(app, "/de/dataset/", "Orte (automatisch)"))


def test_subjects_are_a_facet_under_their_topics(city, app):
    subjects = facet(app, "/dataset/", "Subjects (automatic)")
    topic = next(each for each in subjects.select("li") if labels(each) == ["Transport"])
    [link] = topic.find_next_sibling().select("a")
    filtered = app.get(f"/dataset/{link['href']}").body
    assert ("/dataset/collisions" in filtered, "/dataset/payments" in filtered) == (True, False)


def test_broad_tags_do_not_crowd_the_facet(city, app):
    shown = labels(facet(app, "/dataset/", "Holds (automatic)"))
    assert "Money" in shown
    assert not {"Time", "Location"} & set(shown)


def test_each_visitor_gets_labels_in_their_language_and_counts_as_they_now_are(city, app, publish, run_worker):
    def counts(path, title):
        links = facet(app, path, title).select("a")
        return {labels(each)[0]: each.select_one(".item-count").get_text() for each in links}

    assert counts("/dataset/", "Holds (automatic)")["Money"] == "1"
    publish(SPENDING)
    run_worker()
    assert counts("/de/dataset/", "Inhalte (automatisch)")["Geldbetrag"] == "2"
    assert counts("/dataset/", "Holds (automatic)")["Money"] == "2"


def test_a_facets_links_keep_the_search_and_the_one_in_use_removes_itself(city, app):
    path = "/dataset/?ext_note=a+%26+b&page=1&vocab_auto_topics=transport-auto"
    used, subject, *_ = (parse_qs(each["href"][1:]) for each in facet(app, path, "Subjects (automatic)").select("a"))
    assert used == {"ext_note": ["a & b"]}
    assert subject.pop("vocab_auto_subjects")
    assert subject == {"ext_note": ["a & b"], "vocab_auto_topics": ["transport-auto"]}


def test_the_search_page_counts_no_years_and_builds_each_tree_once(city, app, monkeypatch):
    built, counted = [], {}
    monkeypatch.setattr(facets, "facet_tree", lambda name, found: built.append(name) or counted.update(found))
    assert "ext_year_from" in app.get("/dataset/").body
    assert len(built) == len(set(built)) == 4
    assert not [item for each in counted.values() for item in each["items"] if item["name"] == "2023"]


def test_a_filter_by_one_year_can_be_removed_and_an_empty_search_offers_no_years(city, app):
    page = BeautifulSoup(app.get("/dataset/?vocab_auto_years=2023").body, "html.parser")
    assert "Years covered: 2023" in " ".join(page.select_one(".filter-list").get_text().split())
    assert "ext_year_from" not in app.get("/dataset/?vocab_auto_places=FR").body


def test_a_range_of_years_combines_with_other_filters(publish, run_worker, app):
    owner = factories.Organization()
    publish(SPENDING, name="payments", owner_org=owner["id"])
    publish("road-collisions.csv", name="collisions", owner_org=owner["id"])
    run_worker()

    def listed(arguments):
        body = app.get(f"/organization/{owner['name']}?{arguments}").body
        return [name for name in ("payments", "collisions") if f"/dataset/{name}" in body]

    assert listed("ext_year_from=2025") == ["payments"]
    assert listed("ext_year_from=2023&ext_year_to=999") == ["collisions"]
    assert listed("ext_year_from=soon&ext_year_to=") == ["payments", "collisions"]
    assert listed("ext_year_to=2030&vocab_auto_tags=money-auto") == ["payments"]


@pytest.mark.parametrize(
    "order",
    [
        pytest.param(order, marks=pytest.mark.ckan_config("ckan.plugins", order))
        for order in ("autotag spatial_query", "spatial_query autotag")
    ],
)
def test_the_map_search_of_ckanext_spatial_finds_our_box_but_prefers_the_publishers(
    order, publish, run_worker, file_server, site
):
    solr = f"{site.services.solr_url}/{site.name}"
    # The fields that its manual has an administrator add.
    for name in ("minx", "miny", "maxx", "maxy"):
        requests.post(f"{solr}/schema", json={"add-field": {"name": name, "type": "float", "stored": True}}, timeout=60)
    file_server.link("punkte.csv", COLOGNE)
    lisbon = {"type": "Polygon", "coordinates": [[[-9.3, 38.6], [-9, 38.6], [-9, 38.8], [-9.3, 38.8], [-9.3, 38.6]]]}
    publish("punkte.csv", name="ours")
    publish("punkte.csv", name="stated", extras=[{"key": "spatial", "value": json.dumps(lisbon)}])
    run_worker()
    assert ranked("", extras={"ext_bbox": "6,50,8,52"}) == ["ours"]
    assert ranked("", extras={"ext_bbox": "-10,38,-8,39"}) == ["stated"]
