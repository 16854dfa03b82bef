import threading
import time
from collections import Counter

from tagger.download.downloader import Downloaded, Downloader, Request
from tagger.download.settings import DownloadSettings


def fetch_all(servers, count, seconds=None, **settings):
    downloader = Downloader(DownloadSettings(tuple(server.host for server in servers), **settings))
    return downloader.fetch_all([Request(f"{s.url}/{n}") for s in servers for n in range(count)], seconds)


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
    outcomes = fetch_all([serve(held_until(release))], 6, seconds=0.05, per_host=2)
    assert [next(outcomes)[1].kind for _ in range(4)] == ["deferred"] * 4
    release.set()
    assert [type(outcome) for _, outcome in outcomes] == [Downloaded] * 2


def test_a_host_that_keeps_asking_for_fewer_requests_is_left_alone(serve):
    server = serve(lambda h: h.reply(status=429, Retry_After=77))
    assert Counter(outcome.retry_after for _, outcome in fetch_all([server], 50, per_host=1)) == {77: 50}
    assert len(server.seen) == 5


def test_few_files_wait_on_disk_and_none_is_left_behind(serve, scratch):
    outcomes = fetch_all([serve(lambda h: h.reply(b"a"))], 100, total=3)
    next(outcomes)[1].delete()
    time.sleep(0.5)
    assert 1 <= len(list(scratch.iterdir())) <= 6
    outcomes.close()
    time.sleep(0.2)
    assert not list(scratch.iterdir())
