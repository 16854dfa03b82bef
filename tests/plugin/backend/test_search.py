import json
import re

import pytest
from bs4 import BeautifulSoup
from ckan.lib import search
from ckan.tests import factories
from ckan.tests.helpers import call_action

from ckanext.autotag.search.fields import with_auto_tags
from tests.plugin.backend.asking import SPENDING, found


def test_search_finds_datasets_by_what_is_in_their_tables(publish, run_worker):
    publish(SPENDING, name="payments", title="Council spending over £500")
    publish("road-collisions.csv", name="collisions", title="Road traffic collisions")
    run_worker()
    assert found("vocab_auto_tags:money-auto") == {"payments"}
    assert found("vocab_auto_topics:finance-auto") == {"payments"}
    assert found("vocab_auto_column_tags:latitude-auto") == {"collisions"}
    assert found('vocab_auto_columns:"supplier name"') == {"payments"}
    assert found(q="severity") == {"collisions"}
    assert found("vocab_auto_years:2023") == {"collisions"}
    assert found("vocab_auto_years:[2024 TO 2030]") == {"payments", "collisions"}


def test_a_year_in_a_title_is_indexed_and_shown_with_its_source(publish, run_worker, app):
    publish("libraries.csv", name="libraries", title="Libraries in 2001 and 2021")
    run_worker()
    assert found("vocab_auto_years:2001") == found("vocab_auto_years:2021") == {"libraries"}
    assert found("vocab_auto_years:2011") == set()
    page = app.get("/dataset/libraries").body
    assert "2001, 2021" in page
    assert "(from the title)" in page


def test_dataset_organisation_and_group_pages_have_the_facets(publish, run_worker, app):
    owner, group = factories.Organization(), factories.Group()
    publish(SPENDING, name="payments", owner_org=owner["id"], groups=[{"id": group["id"]}])
    publish("wards.csv", name="wards", owner_org=owner["id"], groups=[{"id": group["id"]}])
    run_worker()
    for path in ("/dataset/", f"/organization/{owner['name']}", f"/group/{group['name']}"):
        assert "vocab_auto_tags=money-auto" in app.get(path).body
        filtered = app.get(f"{path}?vocab_auto_columns=supplier+name").body
        assert "/dataset/payments" in filtered
        assert "/dataset/wards" not in filtered
        assert "Column names" in filtered


def test_each_page_has_its_own_sidebar(publish, app):
    def sidebar(path):
        return BeautifulSoup(app.get(path).body, "html.parser").select_one("aside.secondary").get_text()

    for title in ("Parks Department", "Roads Department"):
        dataset = publish(owner_org=factories.Organization(title=title)["id"])
        assert re.findall(r"\w+ Department", sidebar(f"/dataset/{dataset['name']}")) == [title]
    assert "no-nav" in app.get("/about").body


def test_a_stranger_finds_and_counts_nothing_of_a_private_dataset(publish, run_worker, app):
    publish(SPENDING, private=True, owner_org=factories.Organization()["id"])
    run_worker()
    assert not found("vocab_auto_tags:money-auto")
    assert "money-auto" not in app.get("/dataset/").body
    assert call_action("package_search", fq="vocab_auto_tags:money-auto", include_private=True)["count"] == 1


def test_an_edit_and_a_rebuild_keep_the_tags_in_search(publish, run_worker):
    dataset = publish(SPENDING)
    run_worker()
    call_action("package_update", **{**call_action("package_show", id=dataset["id"]), "title": "Edited"})
    assert found("vocab_auto_tags:money-auto", "Edited") == {dataset["name"]}
    search.rebuild(clear=True, quiet=True)
    assert found("vocab_auto_tags:money-auto") == {dataset["name"]}


def test_tagging_changes_nothing_else_in_the_index(publish, run_worker):
    owner, group = factories.Organization(), factories.Group()
    extras, curated = [{"key": "issued_date", "value": "2024-03-01"}], [{"name": "curated"}]
    dataset = publish(SPENDING, owner_org=owner["id"], groups=[{"id": group["id"]}], extras=extras, tags=curated)

    def document():
        stored = search.show(dataset["id"])
        return {key: stored[key] for key in stored if not key.startswith(("vocab_auto", "indexed_ts", "_version_"))}

    search.rebuild(dataset["id"])
    before = document()
    run_worker()
    assert found("vocab_auto_tags:money-auto")
    assert document() == before


def test_a_field_that_another_plugin_indexes_and_strips_is_kept(publish, run_worker, monkeypatch):
    def move_contact(document):
        shown = json.loads(document["data_dict"])
        contact = shown.pop("author", None) or "nobody"
        return with_auto_tags(document) | {"contact": contact, "data_dict": json.dumps(shown)}

    monkeypatch.setattr("ckanext.autotag.plugin.with_auto_tags", move_contact)
    dataset = publish(SPENDING, author="treasury")
    run_worker()
    assert found("+contact:treasury +vocab_auto_tags:money-auto") == {dataset["name"]}


def test_a_publishers_extra_cannot_pose_as_an_auto_tag(publish):
    publish(extras=[{"key": "vocab_auto_tags", "value": "money-auto"}])
    assert not found("vocab_auto_tags:money-auto")


def test_odd_column_names_are_indexed(publish, run_worker, file_server, backlog):
    file_server.link("odd.csv", f"a\x0bb,{'long' * 20_000},<b>&amp;,Größe\n" + "1,2,3,4\n5,6,7,8\n")
    dataset = publish("odd.csv")
    run_worker()
    assert not backlog()
    assert found('vocab_auto_columns:"größe"') == {dataset["name"]}


@pytest.mark.ckan_config("ckanext.autotag.suffix", ".generated")
def test_the_suffix_can_be_changed(publish, run_worker):
    dataset = publish(SPENDING)
    run_worker()
    assert found("vocab_auto_tags:money.generated") == {dataset["name"]}


def test_a_dataset_that_solr_refuses_holds_up_no_other(publish, run_worker, backlog, monkeypatch):
    publish(SPENDING, name="refused"), publish(SPENDING, name="accepted")

    def spoil(document):
        return with_auto_tags(document) | ({"views_total": "many"} if document["name"] == "refused" else {})

    monkeypatch.setattr("ckanext.autotag.plugin.with_auto_tags", spoil)
    run_worker()
    assert found("vocab_auto_tags:money-auto") == {"accepted"}
    assert not backlog()


def test_a_dataset_that_the_index_lacks_or_has_out_of_date_is_indexed_afresh(publish, run_worker, site):
    missing, stale = publish(SPENDING), publish(SPENDING, owner_org=factories.Organization()["id"])
    search.clear(missing["id"])
    site.sql(f"UPDATE package SET private = true WHERE id = '{stale['id']}'")
    run_worker()
    assert found() == found("vocab_auto_tags:money-auto") == {missing["name"]}
