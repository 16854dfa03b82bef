from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from bs4 import BeautifulSoup
from ckan.plugins import toolkit as tk
from rdflib import DCAT, SKOS, Graph, URIRef

from ckanext.autotag.database import engine
from tagger.store.links.committee import committee_is_current
from tagger.tagging.vocabulary import shipped_vocabulary


def keywords(app, name):
    graph = Graph().parse(data=app.get(f"/autotag/dataset/{name}.ttl").body, format="turtle")
    return set(map(str, graph.objects(None, DCAT.keyword)))


def test_each_resource_has_its_columns_or_a_reason(council):
    council.publish("mixed", "spending-2025-01.csv", "allotments.csv")
    council.call("editor", "resource_create", package_id="mixed", url=council.files.link("wards.csv"))
    spending, page, new = council.call(None, "autotag_dataset_show", id="mixed")["resources"]
    assert [each["state"] for each in (spending, page, new)] == ["tagged", "failed", "waiting"]
    assert "web page" in page["failure"]["message"]
    claim = spending["tables"][0]["columns"][5]["tags"][0]
    assert (claim["name"], claim["origin"], bool(claim["reasons"])) == ("money-auto", "model", True)


def test_a_verdict_is_in_search_and_rdf_at_once_and_leaves_the_dataset_alone(months, app):
    column = {"resource_id": months.january["resources"][0]["id"], "column": "Amount (£)"}
    assert "money-auto" in keywords(app, "january")
    verdict = months.call("editor", "autotag_verdict_create", id="january", verdict="reject", tag="money", **column)
    assert months.found("money") == set()
    assert "money-auto" not in keywords(app, "january")
    assert (verdict["author"], verdict["header"]) == ("editor", "Amount (£)")
    assert months.call("editor", "autotag_verdict_list", id="january") == [verdict]
    assert months.call(None, "package_show", id="january")["metadata_modified"] == months.january["metadata_modified"]


def test_a_verdict_outlives_a_harvest_that_gives_the_resource_a_new_id(months):
    resource = months.january["resources"][0]
    column = {"resource_id": resource["id"], "column": "Service area", "tag": "region"}
    months.call("editor", "autotag_verdict_create", id="january", verdict="accept", **column)
    months.call("editor", "package_patch", id="january", resources=[{"url": resource["url"]}])
    assert months.call(None, "autotag_dataset_show", id="january")["resources"][0]["state"] == "tagged"
    months.call("editor", "autotag_dataset_retag", id="january", force=True)
    months.run_worker()
    assert "region" in months.tags("january")


def test_a_verdict_given_twice_at_once_is_kept_once_and_may_be_undone_twice(months, live_server):
    headers = months.headers("editor")

    def post(action, **data):
        return requests.post(f"{live_server}/api/action/{action}", json=data, headers=headers, timeout=60).json()

    with ThreadPoolExecutor(2) as pool:
        clicks = [
            pool.submit(post, "autotag_verdict_create", id="january", verdict="reject", tag="money") for _ in "ab"
        ]
    [verdict] = months.call("editor", "autotag_verdict_list", id="january")
    assert {click.result()["result"]["id"] for click in clicks} == {verdict["id"]}
    assert [post("autotag_verdict_delete", id=verdict["id"])["success"] for _ in "ab"] == [True, True]
    assert months.found("money") == {"january", "february"}


def test_a_new_dataset_and_a_replaced_file_say_that_they_are_being_read(months, app):
    months.call("editor", "package_create", name="fresh", owner_org="finance")
    assert "is being tagged" in app.get("/dataset/fresh").body
    resource = months.january["resources"][0]["id"]
    months.call("editor", "package_patch", id="january", notes="Reworded")
    assert "autotag-waiting" not in app.get("/dataset/january").body
    months.call("editor", "resource_patch", id=resource, url=months.files.link("wards.csv"))
    assert "may be out of date" in app.get("/dataset/january").body
    shown = months.call(None, "autotag_resource_show", id=resource)
    assert (shown["state"], shown["tables"]) == ("waiting", [])
    months.run_worker()
    assert "autotag-waiting" not in app.get("/dataset/january").body


def test_subjects_and_the_place_are_in_the_visitors_language_and_lead_to_their_like(council, app):
    points = "".join(f"Baum {n},50.9{n + 20}1,6.9{n + 30}7\n" for n in range(30))
    council.files.link("trees.csv", f"Name,Latitude,Longitude\n{points}")
    council.publish("trees", "trees.csv", title="Street trees")
    page = BeautifulSoup(app.get("/de/dataset/trees").body, "html.parser")
    subject, place = page.select_one(".autotag-about li"), page.select_one("dd:has(.autotag-map) a")
    assert (subject.a.text, place.text) == (shipped_vocabulary().label("street-trees", "de"), "Köln, Deutschland")
    assert "Street trees" in subject.small.text
    for address in (subject.a["href"], place["href"], "/autotag/tag/street-trees"):
        assert "/dataset/trees" in app.get(address, status=200).body


def test_a_document_is_no_failure(council, app):
    council.files.link("report.pdf", "%PDF-1.7\n1 0 obj\n<<>>\nendobj\n")
    resource = council.publish("report", "report.pdf")["resources"][0]["id"]
    assert council.call(None, "autotag_resource_show", id=resource)["state"] == "not-a-table"
    assert "could not be read" not in app.get(f"/dataset/report/resource/{resource}").body
    assert council.call("admin", "autotag_failure_list")["count"] == 0
    assert council.call("admin", "autotag_status_show")["files_failed"] == 0


def test_a_dataset_that_is_held_up_is_listed_by_name_before_it_is_ever_tagged(council, monkeypatch):
    monkeypatch.setattr("ckanext.autotag.catalogue.PortalCatalogue.datasets", lambda *_: 1 / 0)
    council.publish("unlucky", "wards.csv")
    [failure] = council.call("editor", "autotag_failure_list")["results"]
    assert (failure["dataset"]["title"], failure["kind"], failure["resource"]) == ("Unlucky", "delayed", None)
    assert (failure["attempts"], "ZeroDivisionError" in failure["message"]) == (2, True)


def test_an_inherited_verdict_names_its_source(months):
    column = {"resource_id": months.january["resources"][0]["id"], "column": "Amount (£)", "tag": "percentage"}
    months.call("editor", "autotag_verdict_create", id="january", verdict="accept", **column)
    [table] = months.call("editor", "autotag_resource_show", id=months.february["resources"][0]["id"])["tables"]
    [verdict] = table["columns"][5]["verdicts"]
    assert (verdict["inherited"], verdict["source"]["name"]) == (True, "january")


def test_the_committee_is_evolved_by_a_job_and_not_by_the_request(council):
    for name in ("one", "two", "three"):
        council.publish(name, "wards.csv", title="Wards")
    council.call("editor", "autotag_verdict_create", id="one", other="two", kind="duplicate", verdict="accept")
    for current in (False, True):
        assert council.call("editor", "autotag_question_show", kind="duplicate")
        with engine().connect() as db:
            assert committee_is_current(db) == current
        council.run_worker()


def test_a_wrong_verdict_names_its_field(months):
    resource = months.january["resources"][0]["id"]
    wrong = {
        "tag": {"tag": "nonsense"},
        "verdict": {"tag": "money", "verdict": "maybe"},
        "column": {"tag": "money", "resource_id": resource, "column": "Cost"},
        "resource_id": {"tag": "money", "resource_id": months.february["resources"][0]["id"], "column": "Amount (£)"},
        "kind": {"other": "february"},
    }
    for field, data in wrong.items():
        with pytest.raises(tk.ValidationError) as raised:
            months.call("editor", "autotag_verdict_create", id="january", **{"verdict": "accept", **data})
        assert list(raised.value.error_dict) == [field]


def test_a_tags_iri_leads_to_its_definition_for_people_and_for_programs(months, app, site):
    page = app.get("/autotag/tag/money").body
    assert ("2 datasets" in page, "/dataset/february" in page) == (True, True)
    assert "2 datasets" in app.get("/autotag/tag/money-auto", status=200).body
    answer = app.get("/autotag/tag/money", headers={"Accept": "text/turtle"})
    assert (
        Graph().parse(data=answer.body, format="turtle").value(URIRef(f"{site.url}/autotag/tag/money"), SKOS.definition)
    )
    for extension, syntax in (("ttl", "turtle"), ("jsonld", "json-ld"), ("rdf", "xml")):
        assert len(Graph().parse(data=app.get(f"/autotag/tag.{extension}").body, format=syntax)) > 100
    app.get('/autotag/tag/money-auto" OR name:"january', status=404)


def test_pages_are_shown_even_if_the_store_cannot_be_read(months, app, site):
    from ckan import model

    model.Session.remove()
    site.sql("ALTER TABLE autotag_dataset RENAME TO autotag_broken")
    try:
        assert "January" in app.get("/dataset/january", status=200).body
        app.get(f"/dataset/january/resource/{months.january['resources'][0]['id']}", status=200)
    finally:
        model.Session.remove()
        site.sql("ALTER TABLE autotag_broken RENAME TO autotag_dataset")


def test_a_tag_or_page_that_search_refuses_is_not_found(portal, app):
    app.get("/autotag/tag/_query_", status=404)
    app.get("/autotag/tag/money?page=99999999999", status=404)
