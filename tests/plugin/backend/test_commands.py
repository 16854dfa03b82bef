import json

import pytest
import rdflib
from ckan.lib import search
from ckan.tests import factories
from ckan.tests.helpers import call_action

from ckanext.autotag.jobs.foreground import shares
from tests.plugin.backend.asking import SPENDING, found, tags


def test_retag_tags_without_a_worker_and_a_second_run_does_nothing(publish, run, file_server):
    dataset = publish(SPENDING, "allotments.csv")
    assert "1 changed" in run("retag", "--all")
    assert found("vocab_auto_tags:money-auto") == {dataset["name"]}
    indexed = search.show(dataset["id"])["indexed_ts"]
    assert "0 changed" in run("retag", "--all")
    assert file_server.answers == {200: 2, 304: 2}
    assert search.show(dataset["id"])["indexed_ts"] == indexed
    run("retag", dataset["name"], "--force")
    assert file_server.answers[200] == 4


@pytest.mark.parametrize(
    ("datasets", "expected"), [(0, (1, 50)), (49, (1, 50)), (60, (2, 50)), (401, (2, 101)), (50_000, (2, 200))]
)
def test_retag_takes_larger_batches_of_many_datasets_and_shares_them_evenly(datasets, expected):
    assert shares(datasets, most_processes=2, usual_size=50) == expected


@pytest.mark.ckan_config("ckanext.autotag.batch_size", 1)
def test_retag_in_two_processes_leaves_all_in_search_with_their_links_ranked(publish, run, site, monkeypatch):
    monkeypatch.setattr("ckanext.autotag.search.indexing._LOCKED_AT_ONCE", 2)
    names = {publish(SPENDING)["name"] for _ in range(6)}
    run("retag", "--all")
    assert found("vocab_auto_tags:money-auto") == names
    assert site.sql("SELECT count(*) FROM autotag_link_list") == [(6,)]


def test_retag_notices_a_changed_file(publish, run, file_server):
    dataset = publish(SPENDING)
    run("retag", "--all")
    file_server.link(SPENDING, file_server.files["road-collisions.csv"])
    run("retag", dataset["id"])
    assert found("vocab_auto_tags:location-auto") == {dataset["name"]}
    assert not found("vocab_auto_tags:money-auto")


def test_a_dry_run_lists_an_organisations_datasets_and_queues_none(publish, run, run_worker, backlog):
    owner = factories.Organization()
    publish(name="ours", owner_org=owner["id"]), publish(name="theirs")
    run_worker()
    listed = run("retag", "--organization", owner["name"], "--dry-run")
    assert "ours" in listed
    assert "theirs" not in listed
    assert not backlog()
    run("retag", "--organization", owner["name"], "--background")
    assert len(backlog()) == 1


def test_an_unknown_name_fails_after_the_others_are_done(publish, run):
    dataset = publish(SPENDING)
    assert "nonesuch" in run("retag", "nonesuch", dataset["name"], status=1)
    assert "money" in tags(dataset)
    assert "no organisation" in run("retag", "--organization", "nonesuch", status=1)
    assert "no harvest source" in run("retag", "--source", "nonesuch", status=1)
    run("retag", status=2)
    run("retag", "--all", dataset["name"], status=2)


def test_status_says_what_waits_and_what_failed_and_why(publish, run, run_worker, file_server):
    file_server.before_file = lambda name: 503 if name == "wards.csv" else None
    publish("allotments.csv"), publish("wards.csv", name="busy")
    assert "2 waiting" in run("status")
    run_worker()
    report = run("status")
    assert "web page" in report
    assert "busy (" in report
    assert "ckan jobs worker" in report
    assert json.loads(run("status", "--format", "json"))["files"] == 2


def test_show_prints_columns_and_reasons(publish, run, run_worker):
    dataset = publish(SPENDING, "allotments.csv")
    assert "Not tagged yet" in run("show", dataset["name"])
    run_worker()
    shown = run("show", dataset["name"])
    assert "Supplier name" in shown
    assert "web page" in shown
    assert json.loads(run("show", dataset["name"], "--format", "json"))["id"] == dataset["id"]


def test_clear_empties_the_store_and_search_and_retag_restores_them(publish, run, run_worker, site):
    dataset = publish(SPENDING)
    run_worker()
    before = call_action("package_show", id=dataset["id"])
    run("clear")
    assert not site.sql("SELECT 1 FROM autotag_dataset UNION SELECT 1 FROM autotag_file")
    assert not [field for field in search.show(dataset["id"]) if field.startswith("vocab_auto")]
    assert call_action("package_show", id=dataset["id"]) == before
    run("retag", "--all")
    assert found("vocab_auto_tags:money-auto") == {dataset["name"]}


@pytest.mark.parametrize(("name", "syntax"), [("all.ttl", "turtle"), ("all.jsonld", "json-ld"), ("all.rdf", "xml")])
def test_export_writes_the_public_datasets_only(publish, run, run_worker, site, tmp_path, name, syntax):
    owner = factories.Organization()["id"]
    publish(SPENDING, name="open", owner_org=owner)
    secret = publish("spending-2025-02.csv", name="secret", owner_org=owner)
    run_worker()
    # As if it were made private while the plugin was off.
    site.sql("UPDATE package SET private = true WHERE name = 'secret'")
    run("export", "--out", tmp_path / name)
    text = (tmp_path / name).read_text()
    assert (None, rdflib.DCAT.keyword, rdflib.Literal("money-auto")) in rdflib.Graph().parse(data=text, format=syntax)
    assert secret["id"] not in text
    assert run("export", "--format", syntax) == text


def test_retag_forgets_the_last_dataset_though_it_has_none_to_tag(publish, run, site):
    publish(SPENDING)
    run("retag", "--all")
    site.sql("UPDATE package SET state = 'deleted'")
    run("retag", "--all")
    assert not site.sql("SELECT 1 FROM autotag_dataset")


def test_a_label_typed_twice_is_imported_once(publish, run, run_worker, site, tmp_path):
    dataset = publish(SPENDING)
    run_worker()
    (tmp_path / "labels.csv").write_text("table,index,tag\n" + f"{dataset['name']},2,region\n" * 2)
    run("verdicts", "import", tmp_path / "labels.csv")
    assert site.sql("SELECT count(*) FROM autotag_verdict") == [(1,)]
