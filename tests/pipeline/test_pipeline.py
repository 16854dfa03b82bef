import shutil
from dataclasses import replace

import pytest

from tagger import shipped
from tagger.store import schema
from tagger.store.files import load_files
from tagger.store.model_versions import roll_back_version, switch_version
from tagger.store.models import store_model
from tagger.store.removal import clear, purge
from tagger.tables.limits import Limits
from tagger.tagging.inspection import Inspector
from tagger.tagging.model import Model
from tagger.tagging.records import Resource
from tests.people import STAFF

pytestmark = pytest.mark.slow

JANUARY = "spending-2025-01.csv"


def test_a_dataset_is_tagged_and_published(town):
    town.add("spending", JANUARY)
    town.run()
    assert {"money", "organisation"} <= town.tags("spending")
    assert town.result("spending").summary.coverage.start == "2025-01-01"
    assert town.published == ["spending"]
    assert town.count(schema.backlog) == 0


def test_each_bad_file_gets_a_reason_and_the_rest_goes_on(town):
    town.add("mixed", "allotments.csv", "missing.csv", JANUARY)
    town.run()
    assert [each.failure and each.failure.kind for each in town.result("mixed").resources] == [
        "web-page",
        "not-found",
        None,
    ]
    assert "money" in town.tags("mixed")


def test_an_address_that_names_a_local_file_is_not_opened(town):
    town.add("local", resources=(Resource("r", f"file://{__file__}"), Resource("s", __file__)))
    town.run()
    assert {each.failure.kind for each in town.result("local").resources} == {"bad-url"}


def test_nothing_unchanged_is_sent_or_published_again(town):
    town.add("spending", JANUARY)
    town.run()
    town.queue("spending")
    town.run()
    assert (town.server.answers, town.published) == ({304: 1}, [])


def test_force_reads_the_file_again(town):
    town.add("spending", JANUARY)
    town.run()
    town.queue("spending", force=True)
    town.run()
    assert town.server.answers == {200: 1}


def test_a_changed_file_replaces_its_tags_and_its_cache(town):
    town.add("changing", JANUARY)
    town.run()
    town.server.files[JANUARY] = town.server.files["libraries.csv"]
    town.queue("changing")
    town.run()
    assert "url" in town.tags("changing")
    assert "money" not in town.tags("changing")
    assert town.count(schema.file) == 1


def test_one_file_listed_twice_is_read_once(town, monkeypatch):
    read, tables = [], Inspector.tables
    monkeypatch.setattr(Inspector, "tables", lambda self, given: read.extend(given) or tables(self, given))
    town.server.link("copy.csv", town.server.files[JANUARY])
    town.add("first", JANUARY)
    town.run()
    town.add("second", "copy.csv", JANUARY)
    town.run()
    assert len(read) == 1
    assert town.tags("first") == town.tags("second")


def test_a_new_model_retags_without_downloading_and_can_be_rolled_back(town, tmp_path):
    town.add("spending", JANUARY)
    town.run()
    first = town.result("spending").model
    folder = shutil.copytree(shipped.MODEL, tmp_path / "model")
    (folder / "vocabulary.toml").write_text('[tags.plot]\nlabel = "Plot"\ndefinition = "A plot number."\n')
    own = Model.load(folder)
    with town.engine.begin() as db:
        store_model(db, own)
        switch_version(db, "own", model=own.id)
    town.queue("spending", check_files=False)
    town.run()
    assert (town.result("spending").model, town.server.answers) == (own.id, {})
    with town.engine.begin() as db:
        roll_back_version(db)
    town.queue("spending", check_files=False)
    town.run()
    assert town.result("spending").model == first != own.id


def test_after_an_upgrade_the_first_retag_downloads_nothing_and_the_next_reads_afresh(town, monkeypatch):
    town.add("spending", JANUARY)
    town.run()
    monkeypatch.setattr("tagger.pipeline.download_batch.READER_VERSION", 999)
    answers = []
    for _ in range(3):
        town.queue("spending")
        town.run()
        answers += town.server.answers.elements()
        assert "money" in town.tags("spending")
    assert answers == [304, 200, 304]


@pytest.mark.parametrize("outage", ["status", "page"])
def test_a_server_that_is_down_keeps_yesterdays_tags_and_is_tried_again(town, later, outage):
    town.add("spending", JANUARY)
    town.run()
    content = town.server.files[JANUARY]
    if outage == "status":
        town.server.before_file = lambda name: 503
    else:
        town.server.files[JANUARY] = town.server.files["allotments.csv"]
    town.queue("spending")
    town.run()
    assert "money" in town.tags("spending")
    assert town.result("spending").resources[0].failure
    town.server.before_file, town.server.files[JANUARY] = lambda name: None, content
    later(3600)
    town.run()
    assert town.result("spending").resources[0].failure is None
    assert (town.count(schema.backlog), town.count(schema.file)) == (0, 1)


def test_a_server_that_stays_down_is_given_up_on(town, later):
    town.server.before_file = lambda name: 503
    town.add("spending", JANUARY)
    tries = 0
    for _ in range(10):
        town.run()
        tries += town.server.answers[503]
        later(24 * 3600)
    assert (tries, town.count(schema.backlog)) == (6, 0)


def test_raising_a_limit_reads_a_truncated_file_whole(town):
    whole = town.settings
    town.settings = replace(whole, download=replace(whole.download, limits=Limits(download_bytes=2000)))
    town.add("spending", JANUARY)
    town.run()
    assert town.result("spending").resources[0].tables[0].truncated
    assert town.result("spending").summary.coverage.time_in_words() == "2025, from the resource's name"
    town.settings = whole
    town.queue("spending")
    town.run()
    assert not town.result("spending").resources[0].tables[0].truncated


def test_a_local_file_is_not_reached_through_its_address(town):
    upload = Resource("upload", town.server.link("secret.csv"), "libraries.csv", local_version="1")
    town.add("private", resources=(upload,), private=True)
    town.run()
    town.add("prying", "secret.csv")
    town.run()
    assert "url" in town.tags("private")
    assert town.result("prying").resources[0].tables == ()


def test_personal_tags_are_for_editors_only_and_are_not_sketched(town):
    town.server.link("staff.csv", STAFF)
    town.add("staff", "staff.csv")
    town.run()
    public, edited = town.result("staff"), town.result("staff", for_editor=True)
    assert edited.resources[0].tables[0].personal
    assert town.column_tag("staff", "Full name", for_editor=True) == "person-name"
    for word in ("person-name", "'email'", "personal=True", "Full name", "Patel"):
        assert word not in repr(public)
    assert "Full name" not in public.summary.column_names
    with town.engine.connect() as db:
        (stored,) = load_files(db, [public.resources[0].content_hash]).values()
    assert not stored.observed[0].sketches.keys() & {0, 1}


def test_rules_add_their_tags_with_the_rule_as_the_reason(town):
    with town.engine.begin() as db:
        switch_version(db, "rules", rules='version 1\nmoney and "supplier" -> spending (0.9)\n')
    town.add("spending", JANUARY)
    town.run()
    (claim,) = [claim for claim in town.result("spending").summary.tags if claim.id == "spending"]
    assert (claim.origin, claim.probability) == ("rule", 0.9)
    assert "supplier" in claim.reasons[0]


def test_a_dataset_that_is_no_longer_listed_is_forgotten_with_its_files(town):
    town.add("spending", JANUARY)
    town.add("wards", "wards.csv")
    town.run()
    del town.listed["spending"]
    town.queue("spending")
    town.run()
    assert town.result("spending") is None
    assert town.count(schema.file) == 1


def test_purging_and_clearing_leave_nothing(town):
    town.add("spending", JANUARY)
    town.add("wards", "wards.csv")
    town.run()
    town.judge("spending", "Amount (£)", "money")
    town.judge("wards", "Ward name", "region")
    with town.engine.begin() as db:
        purge(db, ["spending"])
        clear(db)
    assert {table.name: n for table in schema.metadata.sorted_tables if (n := town.count(table))} == {
        "autotag_verdict": 1
    }
