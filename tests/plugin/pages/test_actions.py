import pytest
from ckan.plugins import toolkit as tk
from rdflib import DCAT, SKOS, Graph, URIRef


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
