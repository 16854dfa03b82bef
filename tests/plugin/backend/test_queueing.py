import pytest
from ckan import model
from ckan.lib import jobs
from ckan.tests import factories
from ckan.tests.helpers import call_action

from tagger.store.backlog import Priority
from tests.plugin.backend.asking import SPENDING, found, tags


def test_a_dataset_is_queued_only_by_its_commit(portal, backlog):
    user = factories.Sysadmin()["name"]
    dataset = call_action("package_create", {"user": user, "defer_commit": True}, name="pending")
    assert not backlog()
    assert not jobs.get_queue().count
    model.Session.commit()
    assert backlog() == {dataset["id"]: Priority.EDIT}
    assert jobs.get_queue().count == 1


def test_a_save_that_is_rolled_back_queues_nothing(portal, backlog):
    call_action("package_create", {"user": factories.Sysadmin()["name"], "defer_commit": True}, name="abandoned")
    model.Session.rollback()
    model.Session.commit()
    assert not backlog()


def test_redis_holds_one_job_however_many_datasets_wait(publish, backlog):
    for _ in range(5):
        publish()
    assert len(backlog()) == 5
    assert jobs.get_queue().count == 1


def test_a_cleared_queue_gets_a_job_at_the_next_save(publish):
    publish()
    call_action("job_clear")
    publish()
    assert jobs.get_queue().count == 1


def test_an_editor_goes_ahead_of_the_harvester(publish, backlog):
    dataset = publish()
    assert backlog() == {dataset["id"]: Priority.HARVEST}
    call_action("package_patch", {"user": factories.Sysadmin()["name"]}, id=dataset["name"], title="Edited")
    assert backlog() == {dataset["id"]: Priority.EDIT}


@pytest.mark.ckan_config("ckan.plugins", "autotag harvest ckan_harvester")
def test_harvest_sources_are_not_queued(portal, app, file_server, backlog):
    context = {"user": factories.Sysadmin()["name"]}
    with app.flask_app.test_request_context():
        call_action("harvest_source_create", context, name="city", title="C", url=file_server.url, source_type="ckan")
    assert not backlog()


def test_saves_and_search_work_without_the_plugins_tables(publish, site):
    site.sql("ALTER TABLE autotag_backlog RENAME TO a; ALTER TABLE autotag_dataset RENAME TO b")
    try:
        dataset = publish(SPENDING)
        call_action("package_patch", id=dataset["id"], title="Still saved")
        assert site.sql("SELECT title FROM package") == [("Still saved",)]
        assert found() == {dataset["name"]}
        call_action("dataset_purge", id=dataset["id"])
        assert not site.sql("SELECT 1 FROM package")
    finally:
        model.Session.remove()
        site.sql("ALTER TABLE a RENAME TO autotag_backlog; ALTER TABLE b RENAME TO autotag_dataset")


@pytest.mark.ckan_config("ckan.plugins", "autotag activity")
def test_tagging_writes_nothing_to_the_dataset(publish, run_worker, site):
    dataset = publish(SPENDING, tags=[{"name": "curated"}])
    before, activities = call_action("package_show", id=dataset["id"]), site.sql("SELECT id FROM activity")
    run_worker()
    assert "money" in tags(dataset)
    assert call_action("package_show", id=dataset["id"]) == before
    assert site.sql("SELECT id FROM activity") == activities


@pytest.mark.parametrize("action", ["package_patch", "bulk_update_private"])
def test_the_store_hides_a_private_dataset_before_any_worker_runs(publish, run_worker, site, action):
    owner = factories.Organization()["id"]
    dataset = publish(SPENDING, owner_org=owner)
    run_worker()
    arguments = {"id": dataset["id"], "private": True, "datasets": [dataset["id"]], "org_id": owner}
    call_action(action, {"user": factories.Sysadmin()["name"]}, **arguments)
    assert site.sql("SELECT private FROM autotag_dataset") == [(True,)]
    assert not found("vocab_auto_tags:money-auto")


def test_a_move_to_another_organisation_is_followed(publish, run_worker, site):
    dataset = publish(SPENDING, owner_org=factories.Organization()["id"])
    run_worker()
    other = factories.Organization()["id"]
    call_action("package_owner_org_update", id=dataset["name"], organization_id=other)
    run_worker()
    assert site.sql("SELECT publisher FROM autotag_dataset") == [(other,)]


def test_a_deleted_dataset_is_forgotten_and_a_restored_one_tagged_again(publish, run_worker, site):
    dataset = publish(SPENDING)
    run_worker()
    call_action("package_delete", id=dataset["name"])
    run_worker()
    assert not site.sql("SELECT 1 FROM autotag_dataset UNION SELECT 1 FROM autotag_file")
    call_action("package_patch", id=dataset["id"], state="active")
    run_worker()
    assert found("vocab_auto_tags:money-auto") == {dataset["name"]}


def test_a_purge_leaves_nothing_even_with_no_worker(publish, run_worker, site):
    dataset = publish(SPENDING)
    run_worker()
    call_action("dataset_purge", id=dataset["name"])
    tables = site.sql("SELECT tablename FROM pg_tables WHERE tablename LIKE 'autotag%' AND tablename !~ 'version'")
    assert len(tables) > 5
    assert [name for (name,) in tables if site.sql(f"SELECT 1 FROM {name}")] == []
