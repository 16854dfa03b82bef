"""The plugin on a real CKAN: python -m benchmarks.portal CORPUS [--quick] [--copies 10] [--datasets 50000]"""

import signal
import time
from contextlib import suppress
from pathlib import Path

import click
import psutil
import requests

from benchmarks.corpus_portal import serve_corpus
from benchmarks.portal_pages import compare_pages
from scripts.stack.daemons import Daemon, free_port, wait_for
from scripts.stack.harvesting import HARVESTING, begin_harvest, is_harvested, open_portal, wait_until_tagged
from scripts.stack.services import Services
from scripts.stack.site import Site

_TURNS, _TURN_SECONDS = 15, 3
_AN_HOUR = 3600


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--copies", default=10, help="How many times serve-portal repeats its 306 datasets.")
@click.option("--datasets", default=50_000, help="The size of the portal on which pages are timed; 0 for no pages.")
@click.option("--delay", default=0.2, help="Seconds before each file is sent, when workers are compared.")
@click.option("--quick", is_flag=True, help="Only retag and the pages, after one harvest without the plugin.")
def main(corpus: Path, copies: int, datasets: int, delay: float, quick: bool) -> None:
    """CORPUS is the labelled corpus, with the program serve-portal beside it."""
    services, port = Services("bench"), free_port()
    try:
        services.start()
        with serve_corpus(corpus, port, copies) as url:
            site, rate = (_plain_harvest if quick else _harvests)(services, url)
            _retags(site, url, rate)
        for seconds in () if quick else (0, delay):
            with serve_corpus(corpus, port, copies, seconds):
                _workers(site, f"files that take {seconds} s")
        if datasets:
            compare_pages(site, datasets)
    finally:
        services.stop()


def _plain_harvest(services: Services, url: str) -> tuple[Site, float]:
    """A portal that harvests without the plugin, and then installs it."""
    site = Site(services, "on")
    _start_harvest(site, HARVESTING, url)
    before, began = _count(site), time.monotonic()
    wait_for(lambda: is_harvested(site), "the harvest", _AN_HOUR, every=0.5)
    rate = (_count(site) - before) / (time.monotonic() - began)
    print(f"Harvest of {_count(site):,} datasets, plugin off: {rate:.1f} a second")
    site.stop()
    site.configure({"ckan.plugins": f"autotag {HARVESTING}"})
    site.ckan("db", "upgrade")
    return site, rate


def _start_harvest(site: Site, plugins: str, url: str) -> Daemon:
    """Gives the fetch consumer, once it is at work."""
    site.erase()
    actions = open_portal(site, plugins)
    site.spawn("gather", "harvester", "gather-consumer")
    begin_harvest(site, actions, "source", url)
    fetching = site.spawn("fetch", "harvester", "fetch-consumer")
    wait_for(lambda: _count(site) > 5, "the first datasets")
    return fetching


def _harvests(services: Services, url: str) -> tuple[Site, float]:
    """Three portals harvest by turns, so that each has the machine to itself in the same conditions."""
    sites = {name: Site(services, name) for name in ("off", "on", "working")}
    running: dict[str, list[Daemon]] = {}
    for name, site in sites.items():
        running[name] = [_start_harvest(site, HARVESTING if name == "off" else f"autotag {HARVESTING}", url)]
        if name == "working":
            running[name].append(site.spawn("worker", "jobs", "worker"))
            wait_for(lambda site=site: site.sql("SELECT 1 FROM autotag_dataset LIMIT 1"), "the first results")
        _signal(running[name], signal.SIGSTOP)
    before, seconds = {name: _count(site) for name, site in sites.items()}, dict.fromkeys(sites, 0.0)
    for _ in range(_TURNS):
        for name in [name for name, site in sites.items() if not is_harvested(site)]:
            began = time.monotonic()
            _signal(running[name], signal.SIGCONT)
            while time.monotonic() < began + _TURN_SECONDS and not is_harvested(sites[name]):
                time.sleep(0.25)
            _signal(running[name], signal.SIGSTOP)
            seconds[name] += time.monotonic() - began
    rates = {name: (_count(site) - before[name]) / seconds[name] for name, site in sites.items()}
    print(f"Harvest of {_count(sites['off']):,} datasets, plugin off: {rates['off']:.1f} a second")
    for name, label in (("on", "plugin on"), ("working", "plugin on, and a worker tagging on the same machine")):
        print(f"Harvest, {label}: {rates['off'] / rates[name] - 1:+.1%} time (target: at most +5%)")
    # One portal finishes its harvest, for the rest of the benchmark.
    for name in ("off", "working", "on"):
        _signal(running[name], signal.SIGCONT)
        while name == "on" and not is_harvested(sites[name]):
            time.sleep(1)
        sites[name].stop()
    return sites["on"], rates["off"]


def _retags(site: Site, url: str, harvest_rate: float) -> None:
    def sent() -> int:
        return requests.get(f"{url}/counts", timeout=60).json()["result"]["bodies"]

    def index_version() -> int:
        luke = f"{site.services.solr_url}/{site.name}/admin/luke?show=index&numTerms=0"
        return requests.get(luke, timeout=60).json()["index"]["version"]

    site.sql("DELETE FROM autotag_backlog; ANALYZE")
    for label, target in (("first time", 5.2), ("nothing changed", 20)):
        bodies, version, began = sent(), index_version(), time.monotonic()
        site.ckan("autotag", "retag", "--all")
        rate = _count(site) / (time.monotonic() - began)
        print(
            f"retag --all, {label}: {rate:.0f} a second, {rate / harvest_rate:.1f} times harvest (target: {target});"
            f" {sent() - bodies:,} files sent, index {'untouched' if index_version() == version else 'written'}"
        )


def _workers(site: Site, label: str) -> None:
    rates = []
    for count in (1, 2):
        site.sql("TRUNCATE autotag_dataset, autotag_file CASCADE")
        site.ckan("autotag", "retag", "--all", "--background")
        workers = [site.spawn(f"worker{number}", "jobs", "worker") for number in range(count)]
        wait_for(lambda: site.sql("SELECT 1 FROM autotag_backlog WHERE claim IS NOT NULL LIMIT 1"), "a first claim")
        began = time.monotonic()
        wait_until_tagged(site, _AN_HOUR)
        rates.append(_count(site) / (time.monotonic() - began))
        for worker in workers:
            worker.stop(signal.SIGTERM)
    print(f"Workers, {label}: one {rates[0]:.0f} a second, two {rates[1]:.0f} ({rates[1] / rates[0]:.2f} times)")


def _count(site: Site) -> int:
    return site.sql("SELECT count(*) FROM package WHERE type = 'dataset'")[0][0]


def _signal(daemons: list[Daemon], how: signal.Signals) -> None:
    for daemon in daemons:
        if process := daemon.process:
            for member in (process, *process.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    member.send_signal(how)


if __name__ == "__main__":
    main()
