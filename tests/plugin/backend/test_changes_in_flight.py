"""Datasets that change while their file is downloading, or while they are being indexed."""

import threading
import time

import pytest
from ckan import model
from ckan.tests import factories
from ckan.tests.helpers import call_action

from ckanext.autotag import plugin
from tests.plugin.backend.asking import SPENDING, found, tags


@pytest.fixture
def act(app):
    """Call an action as another process would: in a session of its own."""
    user = factories.Sysadmin()["name"]

    def call(action, **arguments):
        with app.flask_app.test_request_context():
            call_action(action, {"user": user}, **arguments)
        model.Session.remove()

    return call


def once(change):
    pending = [change]
    return lambda *_: pending.pop()() if pending else None


def test_an_edit_during_the_download_wins(publish, run_worker, file_server, act, backlog):
    dataset = publish(SPENDING)
    other = {"id": dataset["resources"][0]["id"], "url": file_server.link("road-collisions.csv")}
    file_server.before_file = once(lambda: act("resource_patch", **other))
    run_worker()
    assert "location" in tags(dataset)
    assert "money" not in tags(dataset)
    assert not backlog()


def test_made_private_during_the_download(publish, run_worker, file_server, act, site):
    dataset = publish(SPENDING, owner_org=factories.Organization()["id"])
    file_server.before_file = once(lambda: act("package_patch", id=dataset["id"], private=True))
    run_worker()
    assert "money" in tags(dataset)
    assert not found()
    assert site.sql("SELECT private FROM autotag_dataset") == [(True,)]


def test_purged_during_the_download(publish, run_worker, file_server, act, site, backlog):
    dataset, other = publish(SPENDING), publish("wards.csv")
    file_server.before_file = once(lambda: act("dataset_purge", id=dataset["id"]))
    run_worker()
    assert site.sql("SELECT id FROM autotag_dataset") == [(other["id"],)]
    assert site.sql("SELECT count(*) FROM autotag_file") == [(1,)]
    assert found() == {other["name"]}
    assert not backlog()


@pytest.mark.parametrize("action", ["package_patch", "package_delete", "dataset_purge"])
def test_a_worker_never_indexes_as_public_what_was_just_withdrawn(publish, run_worker, act, monkeypatch, action):
    dataset = publish(SPENDING, owner_org=factories.Organization()["id"])
    editor = threading.Thread(target=act, args=[action], kwargs={"id": dataset["id"], "private": True})
    with_auto_tags = plugin.with_auto_tags

    def withdraw_before_sending(document):
        if not editor.ident:
            editor.start()
            time.sleep(1)
        return with_auto_tags(document)

    monkeypatch.setattr(plugin, "with_auto_tags", withdraw_before_sending)
    run_worker()
    editor.join()
    assert not found()


@pytest.mark.parametrize("being_sent", [True, False])
def test_a_group_joined_while_a_batch_is_indexed_stays_in_search(publish, run_worker, act, monkeypatch, being_sent):
    group, ids = factories.Group(), {publish(SPENDING, name=name)["id"]: name for name in ("one", "two")}
    with_auto_tags, joined = plugin.with_auto_tags, []

    def join_before_sending(document):
        if not joined:
            joined.extend(each for each in ids if (each == document["id"]) == being_sent)
            # This neither waits for the dataset's row nor changes it.
            membership = {"id": group["id"], "object": joined[0], "object_type": "package", "capacity": "public"}
            editor = threading.Thread(target=act, args=["member_create"], kwargs=membership)
            editor.start()
            editor.join()
        return with_auto_tags(document)

    monkeypatch.setattr(plugin, "with_auto_tags", join_before_sending)
    run_worker()
    assert found(f"+groups:{group['name']} +vocab_auto_tags:money-auto") == {ids[joined[0]]}
