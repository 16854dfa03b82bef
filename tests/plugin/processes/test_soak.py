"""Two workers, a harvest, edits, verdicts and page views at once, with workers killed along the way."""

import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import requests
from ckanapi import NotFound, ValidationError
from rdflib import Graph
from rdflib.compare import to_isomorphic

from scripts.stack.harvesting import HARVESTING, harvest, open_portal, start_consumers, wait_until_tagged

OPTIONS = {"ckanext.autotag.lease_seconds": "3", "ckanext.autotag.batch_size": "3"}
FILES = ["spending-2025-01.csv", "spending-2025-02.csv", "wards.csv", "libraries.csv", "road-collisions.csv"]
OWN = [f"own-{number}" for number in range(6)]
KILLS = 4
MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+Z]+")


def state(site, actions):
    """What the store, Solr and RDF hold of each dataset."""
    query = {"q": "*:*", "fq": "dataset_type:dataset", "fl": "name vocab_auto_*", "rows": 1000, "sort": "name asc"}
    indexed = requests.get(f"{site.services.solr_url}/{site.name}/select", {**query, "wt": "json"}, timeout=60)
    documents = indexed.json()["response"]["docs"]
    stored = {each["name"]: actions.autotag_dataset_show(id=each["name"]) | {"tagged_at": None} for each in documents}
    rdf = Graph().parse(data=MOMENT.sub("2000-01-01T00:00:00", site.ckan("autotag", "export")))
    return documents, MOMENT.sub("", repr(stored)), to_isomorphic(rdf).graph_digest()


def test_it_ends_as_a_clean_run_does_and_loses_no_verdict(new_site, file_server):
    site, ended, given = new_site, threading.Event(), set()
    actions = open_portal(site, f"autotag {HARVESTING}", OPTIONS)
    start_consumers(site)
    workers = [site.spawn(f"worker{number}", "jobs", "worker") for number in range(2)]
    for name, file in zip(OWN, FILES * 2, strict=False):
        actions.package_create(name=name, title=f"Figures {name}", resources=[{"url": file_server.link(file)}])

    def edit(rng):
        resources = [{"url": file_server.link(file)} for file in rng.sample(FILES, rng.randint(1, 2))]
        actions.package_patch(id=rng.choice(OWN), title=rng.choice(["Parking", "Libraries"]), resources=resources)

    def judge(rng):
        verdict = {"verdict": rng.choice(["accept", "reject"]), "tag": rng.choice(["money", "date", "url", "health"])}
        # It may not have been harvested or tagged yet.
        with suppress(NotFound, ValidationError):
            name = rng.choice([*OWN, *file_server.datasets])
            given.add(actions.autotag_verdict_create(id=name, **verdict)["id"])

    def view(rng):
        page = rng.choice(["dataset/", f"dataset/{rng.choice(OWN)}", "dataset/?vocab_auto_tags=money-auto"])
        assert requests.get(f"{site.url}/{page}", timeout=60).ok

    def repeat(act, seed):
        rng = Random(seed)
        while not ended.wait(rng.uniform(0.2, 0.8)):
            act(rng)

    with ThreadPoolExecutor(4) as pool:
        running = [pool.submit(repeat, act, seed) for seed, act in enumerate((edit, judge, view))]
        try:
            harvesting, rng = pool.submit(harvest, site, actions, "city", file_server.url), Random(9)
            for turn in range(KILLS):
                ended.wait(rng.uniform(4, 8))
                workers[turn % 2].stop(signal.SIGKILL)
                site.spawn(workers[turn % 2].name, "jobs", "worker")
            harvesting.result()
        finally:
            ended.set()
        for each in running:
            each.result()
    wait_until_tagged(site)
    assert given
    assert given <= {verdict for (verdict,) in site.sql("SELECT id FROM autotag_verdict")}
    disturbed = state(site, actions)
    assert len(disturbed[0]) == len(OWN) + len(file_server.datasets)

    for worker in workers:
        worker.stop(signal.SIGTERM)
    site.ckan("autotag", "clear")
    site.ckan("autotag", "retag", "--all")
    assert state(site, actions) == disturbed
