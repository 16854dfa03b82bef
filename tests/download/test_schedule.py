import threading
import time
from collections import Counter

import pytest

from tagger.download.downloader import Downloaded, Downloader, Request
from tagger.download.settings import DownloadSettings


def downloader(servers, **settings):
    return Downloader(DownloadSettings(tuple(server.host for server in servers), **settings))


def fetch_all(servers, count, **settings):
    return downloader(servers, **settings).fetch_all([Request(f"{s.url}/{n}") for s in servers for n in range(count)])


def held_until(release):
    return lambda handler: release.wait(20) and handler.reply(b"a")


def test_slow_hosts_get_their_share_and_do_not_stall_a_quick_one(serve):
    release = threading.Event()
    slow = [serve(held_until(release)) for _ in range(3)]
    quick = serve(lambda h: h.reply(b"a"))
    outcomes = fetch_all([*slow, quick], 10, per_host=2, total=6)
    assert all(next(outcomes)[0].url.startswith(quick.url + "/") for _ in range(10))
    assert all(len(server.seen) <= 2 for server in slow)
    release.set()
    assert sum(isinstance(outcome, Downloaded) for _, outcome in outcomes) == 30


def test_requests_not_started_in_time_are_handed_back(serve):
    release = threading.Event()
    server = serve(held_until(release))
    schedule = downloader([server], per_host=2).schedule()
    schedule.add({n: Request(f"{server.url}/{n}") for n in range(6)}, seconds=0.05)
    assert [schedule.take()[1].kind for _ in range(4)] == ["deferred"] * 4
    assert schedule.take(silence=0.01) is None
    release.set()
    assert [type(schedule.take()[1]) for _ in range(2)] == [Downloaded] * 2
    assert schedule.take() is None


def test_a_host_that_asks_for_a_pause_is_asked_for_nothing_else(serve):
    server, other = serve(lambda h: h.reply(status=429, Retry_After=77)), serve(lambda h: h.reply(b"a"))
    outcomes = [outcome for _, outcome in fetch_all([server, other], 50, per_host=1)]
    assert Counter(getattr(each, "kind", "file") for each in outcomes) == {"busy": 1, "host-busy": 49, "file": 50}
    assert all(70 < each.retry_after <= 77 for each in outcomes if not isinstance(each, Downloaded))
    assert len(server.seen) == 1


def test_a_silent_host_costs_one_timeout_however_many_files_it_has(serve):
    release = threading.Event()
    server = serve(held_until(release))
    assert {outcome.kind for _, outcome in fetch_all([server], 30, timeout=0.1)} == {"timeout"}
    release.set()
    assert len(server.seen) == 4


@pytest.mark.slow
def test_few_files_wait_on_disk_and_none_is_left_behind(serve, scratch):
    outcomes = fetch_all([serve(lambda h: h.reply(b"a"))], 100, total=3)
    next(outcomes)[1].delete()
    time.sleep(0.5)
    assert 1 <= len(list(scratch.iterdir())) <= 6
    outcomes.close()
    time.sleep(0.2)
    assert not list(scratch.iterdir())
