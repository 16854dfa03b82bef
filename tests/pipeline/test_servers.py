"""Servers that are slow, busy, or lose a file."""

import threading
from contextlib import closing
from dataclasses import replace

import pytest

from scripts.stack.example_portal import ExamplePortal
from tagger.pipeline.worker import Pipeline
from tagger.store import backlog, schema
from tagger.store.backlog import Priority
from tagger.tagging.records import Resource
from tests.serving import serving
from tests.sources.web import running_web

pytestmark = pytest.mark.slow

JANUARY = "spending-2025-01.csv"


def trust_loopback(town, **settings):
    download = replace(town.settings.download, allowed_hosts=("127.0.0.1",))
    town.settings = replace(town.settings, download=download, **settings)


@pytest.fixture
def silent(town):
    """A second server, which answers once its `release` is set."""
    with serving(ExamplePortal()) as server:
        server.release = threading.Event()
        server.before_file = lambda name: server.release.wait(20) and None
        trust_loopback(town, batch_size=2)
        yield server
        server.release.set()


def test_quick_datasets_and_a_later_edit_are_saved_while_a_silent_host_is_awaited(town, silent):
    town.add("a-slow", resources=(Resource("r", silent.link("wards.csv")),))
    for name in ("b", "c", "d"):
        town.add(name, JANUARY)
    with closing(Pipeline(town.engine, town, town.settings)) as pipeline:
        while not pipeline.run_batch().stalled:
            pass
        assert sorted(town.published) == ["b", "c", "d"]
        town.add("edited", "libraries.csv")
        town.queue("edited", priority=Priority.EDIT)
        assert pipeline.run_batch().done == ("edited",)
        silent.release.set()
        list(pipeline.batches())
    assert town.result("a-slow").resources[0].tables
    assert (silent.answers, town.count(schema.backlog)) == ({200: 1}, 0)


def test_a_download_that_is_left_unfinished_counts_against_nothing(town, silent):
    town.add("slow", resources=(Resource("r", silent.link("wards.csv")),))
    with closing(Pipeline(town.engine, town, town.settings)) as pipeline:
        pipeline.run_batch()
    with town.engine.begin() as db:
        assert [(task.dataset_id, task.attempts) for task in backlog.claim(db, 5, 60)] == [("slow", 0)]


def test_a_request_for_a_pause_holds_back_the_whole_host_for_every_worker(town, later):
    trust_loopback(town)
    with running_web() as web:
        web.pages["/a.csv"], web.files["/b.csv"] = (429, {"Retry-After": "600"}), "year,count\n2020,1\n"
        town.add("first", resources=(Resource("a", f"{web.url}/a.csv"),))
        town.run()
        town.add("second", resources=(Resource("b", f"{web.url}/b.csv"),))
        town.queue("first")
        town.run()
        assert web.asked == ["/a.csv"]
        web.pages["/a.csv"] = web.files["/b.csv"]
        later(601)
        town.run()
    assert all(town.result(name).resources[0].tables for name in ("first", "second"))


def test_queuing_a_dataset_again_asks_a_server_that_had_failed(town):
    town.server.before_file = lambda name: 500
    town.add("spending", JANUARY)
    town.run()
    town.server.before_file = lambda name: None
    town.queue("spending")
    town.run()
    assert "money" in town.tags("spending")


def test_a_link_that_breaks_keeps_its_dated_result_and_is_tried_again(town, later):
    town.add("spending", JANUARY)
    town.run()
    read_at = town.result("spending").resources[0].read_at
    town.server.before_file = lambda name: 404
    town.queue("spending")
    town.run()
    (broken,) = town.result("spending").resources
    assert (broken.failure.kind, broken.read_at) == ("not-found", read_at)
    assert "money" in town.tags("spending")
    town.server.before_file = lambda name: None
    later(61)
    town.run()
    (mended,) = town.result("spending").resources
    assert mended.failure is None
    assert mended.read_at > read_at + 60


def test_a_file_that_is_no_longer_open_to_the_public_is_no_longer_described(town):
    town.add("spending", JANUARY)
    town.run()
    town.server.before_file = lambda name: 403
    town.queue("spending")
    town.run()
    assert town.result("spending").resources[0].tables == ()
