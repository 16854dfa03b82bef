"""Each fault loses nothing, and the work resumes by itself. The servers here are a set of their own."""

import itertools
import os
import resource
import signal
import subprocess
import threading
import time

import pytest
from ckanapi import RemoteCKAN

from scripts.stack.daemons import Daemon, wait_for
from scripts.stack.harvesting import open_portal, wait_until_tagged
from scripts.stack.services import Services
from scripts.stack.site import Site

OPTIONS = {
    "ckanext.autotag.lease_seconds": "3",
    "ckanext.autotag.batch_size": "4",
    "ckanext.autotag.downloads_at_once": "8",
}
NUMBERS = itertools.count()
FATAL_READER = """
import os
import tagger.tagging.inspection as inspection
opens = inspection.open_tables
inspection.open_tables = lambda path, **rest: os.abort() if b"fatal" in path.read_bytes() else opens(path, **rest)
"""


class Portal:
    def __init__(self, site, actions, server):
        self.site, self.actions, self.server = site, actions, server
        self.names = []

    def add(self, count, last_line=b""):
        """Datasets with a file each, no two alike."""
        for number in itertools.islice(NUMBERS, count):
            self.names.append(name := f"payments-{number}")
            content = self.server.files["spending-2025-01.csv"] + b"\n" * number + last_line
            self.actions.package_create(name=name, resources=[{"url": self.server.link(f"{name}.csv", content)}])

    def worker(self, name="worker", **popen):
        return self.site.spawn(name, "jobs", "worker", **popen)

    def pause_downloads(self):
        """Events for when a download has begun, and for letting it go on."""
        begun, resume = threading.Event(), threading.Event()
        self.server.before_file = lambda name: begun.set() or (None if resume.wait(120) else 500)
        return begun, resume

    def assert_all_tagged(self):
        wait_until_tagged(self.site, 120)
        found = self.actions.package_search(fq="vocab_auto_tags:money-auto", rows=1000)["results"]
        assert set(self.names) <= {each["name"] for each in found}


@pytest.fixture(scope="module")
def running():
    services = Services("faults")
    try:
        services.start()
        site = Site(services, "faults")
        site.erase()
        yield site, open_portal(site, "autotag", OPTIONS)
    finally:
        services.stop()


@pytest.fixture
def portal(running, file_server):
    site, actions = running
    site.services.start()
    site.sql("DELETE FROM autotag_backlog")
    yield Portal(site, actions, file_server)
    for name in ("worker", "second"):
        Daemon(site.folder, name).stop(signal.SIGKILL)


def test_a_worker_killed_in_the_middle_of_a_batch(portal):
    portal.add(3)
    begun, resume = portal.pause_downloads()
    worker = portal.worker()
    assert begun.wait(120)
    worker.stop(signal.SIGKILL)
    resume.set()
    portal.actions.job_clear()
    portal.worker()
    portal.assert_all_tagged()


@pytest.mark.parametrize("server", ["solr", "redis", "postgres"])
def test_a_server_restarted_during_a_run(portal, server):
    portal.add(6)
    begun, resume = portal.pause_downloads()
    worker = portal.worker()
    assert begun.wait(120)
    portal.site.services.stop_server(server)
    resume.set()
    time.sleep(3)
    portal.site.services.start()

    def drained():
        # RQ's worker exits if Redis goes away under a job, and relies on a supervisor to start it again.
        if server == "redis" and not worker.process:
            portal.worker()
        return not portal.site.sql("SELECT 1 FROM autotag_backlog")

    wait_for(drained, "the backlog to empty", every=0.5)
    portal.assert_all_tagged()


def test_saves_go_on_while_redis_is_down(portal):
    portal.site.services.stop_server("redis")
    portal.add(2)
    portal.site.services.start()
    portal.site.ckan("jobs", "worker", "--burst")
    portal.assert_all_tagged()


def test_a_busy_server_is_tried_again(portal):
    portal.add(1)
    refusals = [429]
    portal.server.before_file = lambda name: refusals.pop() if refusals else None
    portal.worker()
    portal.assert_all_tagged()


def test_two_workers_share_the_backlog_and_do_nothing_twice(portal):
    # More than one worker holds at a time.
    portal.add(20)
    _, resume = portal.pause_downloads()
    portal.worker(), portal.worker("second")
    claimed = "SELECT count(claim) FROM autotag_backlog"
    wait_for(lambda: portal.site.sql(claimed) == [(20,)], "both workers to claim a batch")
    resume.set()
    portal.assert_all_tagged()
    assert portal.server.answers == {200: 20}


def test_two_retags_at_once(portal):
    portal.add(12)
    command = portal.site.command("autotag", "retag", *portal.names)
    runs = [subprocess.Popen(command, cwd=portal.site.folder) for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    portal.assert_all_tagged()


def test_an_editors_upload_goes_ahead_of_a_bulk_run(portal):
    portal.add(13)
    editor = portal.actions.user_create(name="editor", email="editor@example.org", password=os.urandom(8).hex())
    portal.actions.user_patch(id=editor["id"], sysadmin=True)
    as_editor = RemoteCKAN(portal.site.url, portal.actions.api_token_create(user="editor", name="edit")["token"])
    as_editor.action.package_patch(id=portal.names[-1], title="Edited last")
    order = []
    portal.server.before_file = order.append
    portal.worker()
    portal.assert_all_tagged()
    assert order[0] == f"{portal.names[-1]}.csv"


def test_a_file_that_kills_its_worker_every_time(portal, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FATAL_READER)
    portal.add(1, b"fatal\n")
    fatal = portal.names.pop()
    portal.add(2)
    portal.worker(env={**os.environ, "PYTHONPATH": str(tmp_path), "TMPDIR": str(tmp_path)})
    portal.assert_all_tagged()
    assert portal.actions.autotag_dataset_show(id=fatal)["resources"][0]["failure"]["kind"] == "crashed"
    assert "crashed" in portal.site.ckan("autotag", "status")
    wait_for(lambda: not list(tmp_path.glob("autotag-*")), "the dead jobs' downloads to go", 20)


def test_a_temporary_folder_with_no_room(portal):
    portal.add(1, b"\n" * 2_000_000)
    # Writing past this fails as it does on a full disk, which only root could make.
    small = (1_000_000, resource.RLIM_INFINITY)
    worker = portal.worker(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, small))
    wait_for(lambda: portal.site.sql("SELECT 1 FROM autotag_backlog WHERE note <> ''"), "the download to fail")
    assert portal.names[0] in portal.site.ckan("autotag", "status")
    for process in (worker.process, *worker.process.children()):
        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    # In place of waiting ten minutes for the next try.
    portal.site.sql("UPDATE autotag_resource SET retry_at = retry_at - 600")
    portal.site.sql("UPDATE autotag_backlog SET due_at = due_at - 600")
    portal.assert_all_tagged()
