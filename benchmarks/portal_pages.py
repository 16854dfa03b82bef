"""Pages with the plugin beside CKAN's own, on one database, as the portal grows."""

import statistics
import time
from collections import defaultdict

import requests

from benchmarks.portal_scale import grow
from scripts.stack.harvesting import HARVESTING
from scripts.stack.site import Site

_ROUNDS = 100


def compare_pages(site: Site, datasets: int) -> None:
    token = site.ckan("user", "token", "add", site.name, "benchmark", "--quiet").split()[-1]
    servers = {}
    for name, plugins in (("off", HARVESTING), ("on", f"autotag {HARVESTING}")):
        site.port = 0
        site.configure({"ckan.plugins": plugins})
        site.serve(name)
        servers[name] = site.url
    names = [name for (name,) in site.sql(f"SELECT name FROM autotag_dataset ORDER BY md5(id) LIMIT {_ROUNDS}")]
    [(size,)] = site.sql("SELECT count(*) FROM autotag_dataset")
    _compare(site, servers, names, token, size)
    _compare(site, servers, names, token, grow(site, datasets))


def _compare(site: Site, servers: dict[str, str], names: list[str], token: str, size: int) -> None:
    # Each has its path with the plugin, CKAN's own page to hold it against, and the request's headers.
    pages = {
        "Dataset page": ("/dataset/{}", "/dataset/{}", {}),
        "Search page": ("/dataset/", "/dataset/", {}),
        "Search for a word": ("/dataset/?q=schools", "/dataset/?q=schools", {}),
        "Review page, beside an editor's dataset page": ("/autotag/review", "/dataset/{}", {"Authorization": token}),
    }
    own_page = 0.0
    for label, (ours, theirs, headers) in pages.items():
        addresses = {"on": servers["on"] + ours, "off": servers["off"] + theirs}
        seconds = defaultdict(list)
        for name in names:
            for side, address in addresses.items():
                began = time.perf_counter()
                requests.get(address.format(name), headers=headers, timeout=120).raise_for_status()
                seconds[side].append(time.perf_counter() - began)
        on, off = (statistics.median(seconds[side]) for side in ("on", "off"))
        own_page = own_page or off
        queries = {side: _queries(site, address.format(names[0]), headers) for side, address in addresses.items()}
        print(
            f"{label}, {size:,} datasets: {on * 1000:.0f} ms against {off * 1000:.0f} ms, {on / off - 1:+.0%}"
            f" (target: at most +10%); {queries['on']} queries against {queries['off']}"
        )
    _time_suggestions(site, servers["on"], token, own_page)


def _time_suggestions(site: Site, url: str, token: str, own_page: float) -> None:
    seconds = []
    for title, notes in site.sql(f"SELECT title, notes FROM package ORDER BY md5(id) LIMIT {_ROUNDS}"):
        began, asked = time.perf_counter(), {"title": title, "notes": notes}
        action = f"{url}/api/action/autotag_keyword_suggest"
        requests.post(action, json=asked, headers={"Authorization": token}, timeout=120).raise_for_status()
        seconds.append(time.perf_counter() - began)
    print(f"Keyword suggestion: {statistics.median(seconds) * 1000:.0f} ms against {own_page * 1000:.0f} ms for a page")


def _queries(site: Site, address: str, headers: dict[str, str]) -> int:
    def log_statements(which: str) -> None:
        site.sql(f"ALTER SYSTEM SET log_statement = '{which}'")
        site.sql("SELECT pg_reload_conf()")
        time.sleep(0.3)

    log = site.services.daemon("postgres").log
    log_statements("all")
    start = log.stat().st_size
    requests.get(address, headers=headers, timeout=120)
    written = log.read_bytes()[start:]
    log_statements("none")
    return written.count(b"statement: SELECT") + written.count(b"statement: WITH")
