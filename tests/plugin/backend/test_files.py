"""Links, uploads and DataStore tables."""

import time

import ckan
import pytest
from ckan.tests import factories
from ckan.tests.helpers import call_action

from scripts.stack.example_portal import ExamplePortal
from tests.plugin.backend.asking import SPENDING, result, tags
from tests.serving import serving

ROWS = [{"Supplier": f"Harbour Works {n} Ltd", "Amount paid": 1250.5 + 37 * n} for n in range(20)]


def headers(dataset):
    return [column["header"] for column in result(dataset)["resources"][0]["tables"][0]["columns"]]


def test_a_bad_file_gets_a_reason_and_the_rest_are_tagged(publish, run_worker, backlog):
    dataset = publish("allotments.csv", "missing.csv", SPENDING)
    run_worker()
    failures = [each["failure"] and each["failure"]["kind"] for each in result(dataset)["resources"]]
    assert failures == ["web-page", "not-found", None]
    assert {"money", "organisation"} <= tags(dataset)
    assert not backlog()


@pytest.mark.ckan_config("ckanext.autotag.allowed_hosts", [])
def test_a_private_address_is_refused_by_default(publish, run_worker, file_server):
    dataset = publish(SPENDING)
    run_worker()
    assert result(dataset)["resources"][0]["state"] == "failed"
    assert not file_server.answers


@pytest.mark.ckan_config("ckanext.autotag.limits.download_bytes", 4000)
def test_a_limit_can_be_set(publish, run_worker):
    dataset = publish(SPENDING)
    run_worker()
    assert result(dataset)["resources"][0]["tables"][0]["truncated"]
    # Its rows give no time, so only the year in its name is known.
    coverage = result(dataset)["coverage"]
    assert (coverage["start"], coverage["end"], "name" in coverage["time_source"]) == ("2025", "2025", True)


@pytest.mark.ckan_config("ckanext.autotag.allowed_hosts", [])
def test_an_upload_is_read_from_storage_and_again_when_replaced(publish, run_worker, create_with_upload, file_server):
    dataset = publish(private=True, owner_org=factories.Organization()["id"])
    resource = create_with_upload(file_server.files[SPENDING], "data.csv", package_id=dataset["id"])
    run_worker()
    assert "money" in tags(dataset)
    create_with_upload(file_server.files["wards.csv"], "data.csv", action="resource_update", id=resource["id"])
    run_worker()
    assert headers(dataset)[0] == "Ward code"


@pytest.mark.skipif(ckan.__version__.startswith("2.11"), reason="File storages came with CKAN 2.12")
@pytest.mark.ckan_config("ckan.files.storage.resources.type", "ckan:memory")
def test_an_upload_is_read_from_a_file_storage(publish, run_worker, create_with_upload, file_server):
    dataset = publish()
    create_with_upload(file_server.files[SPENDING], "data.csv", package_id=dataset["id"])
    run_worker()
    assert "money" in tags(dataset)


@pytest.mark.parametrize("url_type", ["", "upload"])
def test_a_link_to_a_private_upload_reveals_nothing(
    publish, run_worker, create_with_upload, file_server, live_server, url_type
):
    secret = publish(private=True, owner_org=factories.Organization()["id"])
    upload = create_with_upload(file_server.files[SPENDING], "data.csv", package_id=secret["id"])
    run_worker()
    pointer = publish(resources=[{"url": upload["url"], "url_type": url_type}])
    run_worker()
    assert "money" in tags(secret)
    assert not tags(pointer)
    assert result(pointer)["resources"][0]["state"] == "failed"


@pytest.mark.ckan_config("ckan.plugins", "autotag datastore")
def test_a_table_that_is_only_in_the_datastore_is_tagged_and_followed(publish, run_worker):
    dataset = publish()
    table = call_action("datastore_create", resource={"package_id": dataset["id"]}, records=ROWS)
    run_worker()
    assert headers(dataset) == ["Supplier", "Amount paid"]
    assert "money" in tags(dataset)
    call_action("datastore_upsert", resource_id=table["resource_id"], method="insert", records=ROWS[:5])
    run_worker()
    assert result(dataset)["resources"][0]["tables"][0]["rows"] == 25


@pytest.mark.ckan_config("ckanext.autotag.engine", "pymc")
def test_the_pymc_engine_can_be_chosen(publish, run_worker):
    dataset = publish(SPENDING)
    run_worker()
    assert {"money", "organisation"} <= tags(dataset)


def test_a_server_that_is_down_today_keeps_yesterdays_tags(publish, run_worker, file_server, backlog):
    dataset = publish(SPENDING)
    run_worker()
    file_server.before_file = lambda name: 503
    call_action("package_patch", id=dataset["id"], title="Edited")
    run_worker()
    assert file_server.answers[503]
    assert "money" in tags(dataset)
    assert dataset["id"] in backlog()


def test_a_slow_host_does_not_hold_up_a_quick_one(publish, run_worker, site, monkeypatch):
    quick_was_done = []

    def dawdle(name):
        quick_was_done.append(bool(site.sql("SELECT 1 FROM autotag_tag WHERE tag = 'money'")))
        time.sleep(0 if quick_was_done[-1] else 2)

    with serving(ExamplePortal()) as slow:
        slow.before_file = dawdle
        publish(resources=[{"url": slow.link(f"{number}.csv", "a,b\n1,2\n")} for number in range(12)])
        publish(SPENDING)
        monkeypatch.setattr("ckanext.autotag.jobs.draining.LINGER_SECONDS", 1.5)
        run_worker()
    assert quick_was_done == [False] * 4 + [True] * 8
