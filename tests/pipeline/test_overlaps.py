"""Changes that meet: in one batch, or while a worker is busy."""

from dataclasses import replace

import pytest

from tagger.store import backlog, schema
from tagger.store.model_versions import switch_version
from tagger.tagging.records import Resource

pytestmark = pytest.mark.slow

JANUARY = "spending-2025-01.csv"


def test_a_dataset_replaced_by_another_with_its_file_keeps_the_tags(town):
    town.add("old", JANUARY)
    town.run()
    del town.listed["old"]
    town.queue("old")
    town.add("new", JANUARY)
    town.run()
    assert "money" in town.tags("new")
    assert town.count(schema.file) == 1


def test_rules_loaded_during_a_first_download_are_applied(town):
    def switch(name):
        town.server.before_file = lambda name: None
        with town.engine.begin() as db:
            switch_version(db, "rules", rules='version 1\nmoney and "supplier" -> spending (0.9)\n')

    town.server.before_file = switch
    town.add("spending", JANUARY)
    town.run()
    assert "spending" in town.tags("spending")


def test_a_verdict_undone_before_any_worker_ran_is_published_again(town):
    town.add("spending", JANUARY)
    town.run()
    town.undo(town.judge("spending", "Amount (£)", "percentage"))
    town.run()
    assert town.published == ["spending"]


def test_force_publishes_what_has_not_changed(town):
    town.add("spending", JANUARY)
    town.run()
    town.queue("spending", force=True)
    town.run()
    assert town.published == ["spending"]


def test_a_replaced_upload_never_keeps_its_old_tables(town):
    upload = Resource("upload", "", JANUARY, local_version="1")
    for version, name in enumerate([JANUARY, "allotments.csv", "libraries.csv"]):
        town.add("own", resources=(replace(upload, name=name, local_version=str(version)),))
        town.run()
        assert ("money" in town.tags("own")) == (name == JANUARY)
    assert "url" in town.tags("own")


def test_a_series_follows_a_verdict_only_while_its_dataset_is_public(town):
    town.add("january", JANUARY)
    town.add("february", "spending-2025-02.csv")
    town.run()
    town.judge("january", "Amount (£)", "percentage")
    town.run()
    for private, tag in ((True, "money"), (False, "percentage")):
        town.add("january", JANUARY, private=private)
        town.run()
        assert town.column_tag("february", "Amount (£)") == tag


def test_a_table_that_never_stops_growing_is_tagged_and_read_again_after_a_rest(town, later):
    def grow(name):
        with town.engine.begin() as db:
            backlog.note_new_rows(db, "feed")

    town.server.before_file = grow
    town.add("feed", JANUARY)
    assert len(town.run()) == 1
    assert "money" in town.tags("feed")
    town.server.before_file = lambda name: None
    later(61)
    town.run()
    assert (town.server.answers, town.count(schema.backlog)) == ({304: 1}, 0)
