from dataclasses import replace

import pytest

from tagger.store import backlog, schema
from tagger.store.backlog import Priority
from tagger.store.removal import purge
from tagger.store.status import load_status
from tagger.tagging.inspection import Inspector

JANUARY = "spending-2025-01.csv"


class Killed(BaseException):
    pass


def claim(town, most=10):
    with town.engine.begin() as db:
        return [task.dataset_id for task in backlog.claim(db, most, lease=60)]


def test_an_edit_goes_ahead_of_a_bulk_run_and_nothing_is_claimed_twice(town):
    town.queue("a", "b", "c")
    town.queue("z", priority=Priority.EDIT)
    assert [claim(town, 2), claim(town, 2), claim(town, 2), claim(town, 2)] == [["z"], ["a", "b"], ["c"], []]


@pytest.mark.slow
def test_a_dead_workers_batch_is_taken_up_when_its_claim_runs_out(town, later):
    town.add("spending", JANUARY)
    claim(town)
    assert town.run() == []
    later(61)
    town.run()
    assert "money" in town.tags("spending")


@pytest.mark.slow
def test_a_dataset_edited_during_its_download_is_tagged_as_edited(town):
    def edit(name):
        if name == JANUARY:
            town.add("changing", "libraries.csv", private=True)

    town.server.before_file = edit
    town.add("changing", JANUARY)
    town.run()
    assert town.result("changing").dataset.private
    assert "url" in town.tags("changing")
    assert (town.published, town.count(schema.file)) == (["changing"], 1)


def test_a_dataset_purged_during_its_download_leaves_nothing(town):
    def purge_it(name):
        with town.engine.begin() as db:
            purge(db, ["spending"])

    town.server.before_file = purge_it
    town.add("spending", JANUARY)
    town.run()
    assert not any(map(town.count, schema.metadata.sorted_tables))


def test_results_are_published_once_the_index_is_back(town, later, monkeypatch):
    town.add("spending", JANUARY)
    with monkeypatch.context() as patch:
        patch.setattr(town, "publish", lambda ids: 1 / 0)
        town.run()
    with town.engine.connect() as db:
        assert "Not yet in search" in load_status(db).delays[0].reason
    later(60)
    town.run()
    assert (town.published, town.server.answers) == (["spending"], {})


@pytest.mark.slow
def test_a_file_that_kills_every_worker_is_found_and_skipped(town, later, monkeypatch):
    tables = Inspector.tables

    def fatal(self, given):
        if any("Ward code" in table.headers for table in given):
            raise Killed
        return tables(self, given)

    monkeypatch.setattr(Inspector, "tables", fatal)
    town.add("mixed", JANUARY, "wards.csv", "libraries.csv")
    town.add("bystander", "senior-salaries.csv")
    for _ in range(3):
        with pytest.raises(Killed):
            town.run()
        later(3600)
    town.run()
    assert [each.failure and each.failure.kind for each in town.result("mixed").resources] == [None, "crashed", None]
    assert "money" in town.tags("bystander")
    assert town.count(schema.backlog) == 0


@pytest.mark.slow
def test_a_dataset_that_always_fails_shows_as_stuck_and_holds_up_no_other(town, later):
    def amend(dataset, resources, summary):
        if dataset.id == "bad":
            raise ValueError("no good")
        return summary

    town.settings = replace(town.settings, amend=amend)
    town.add("bad", "wards.csv")
    town.add("good", JANUARY)
    for _ in range(3):
        town.run()
        later(600)
    with town.engine.connect() as db:
        status = load_status(db)
    assert (status.stuck, status.datasets, status.delays[0].reason) == (1, 1, "ValueError: no good")


def test_a_dataset_that_kills_every_worker_is_tried_ever_less_often(town, later):
    town.queue("fatal")
    claims = []
    for _ in range(8):
        claims += claim(town)
        later(61)
    with town.engine.connect() as db:
        assert (len(claims), load_status(db).stuck) == (5, 1)
    later(24 * 3600)
    assert claim(town) == ["fatal"]


@pytest.mark.slow
def test_an_unexpected_error_in_reading_is_not_remembered_against_the_file(town, later, monkeypatch):
    town.add("spending", JANUARY)
    with monkeypatch.context() as patch:
        patch.setattr(Inspector, "tables", lambda self, given: 1 / 0)
        town.run()
    assert town.result("spending").resources[0].failure.kind == "unexpected"
    later(3601)
    town.run()
    assert "money" in town.tags("spending")


@pytest.mark.slow
@pytest.mark.parametrize("deaths", [0, 1, 2])
def test_interruptions_never_mark_a_file_as_crashing(town, later, monkeypatch, deaths):
    town.add("spending", JANUARY)
    for stop in [Killed] * deaths + [KeyboardInterrupt] * 5:

        def stopped(self, given, stop=stop):
            raise stop

        with monkeypatch.context() as patch, pytest.raises(stop):
            patch.setattr(Inspector, "tables", stopped)
            town.run()
        later(3600)
    town.run()
    assert "money" in town.tags("spending")
