"""A whole running portal, driven through its API and the real harvest consumers."""

from collections.abc import Mapping
from typing import Any

from ckanapi import NotFound, RemoteCKAN

from scripts.stack.daemons import Daemon, wait_for
from scripts.stack.site import Site

HARVESTING = "harvest ckan_harvester"
_UNFINISHED = "state NOT IN ('COMPLETE', 'ERROR')"


def open_portal(site: Site, plugins: str, options: Mapping[str, str] | None = None, port: int = 0) -> Any:
    """Migrate and serve a site, and give its actions as a sysadmin calls them."""
    site.configure({"ckan.plugins": plugins, **(options or {})}, port)
    site.ckan("db", "upgrade")
    token = site.ckan("user", "token", "add", site.name, "scripts", "--quiet").split()[-1]
    site.serve()
    return RemoteCKAN(site.url, apikey=token).action


def start_consumers(site: Site) -> list[Daemon]:
    return [site.spawn(stage, "harvester", f"{stage}-consumer") for stage in ("gather", "fetch")]


def harvest(site: Site, actions: Any, name: str, url: str, seconds: float = 1800) -> None:
    """Harvest a CKAN portal to the end. The consumers must be running."""
    source = begin_harvest(site, actions, name, url)
    wait_for(lambda: is_harvested(site), "the harvest", seconds, every=0.5)
    actions.harvest_jobs_run(source_id=source)
    # On CKAN 2.12 that leaves the source without its type in the index.
    actions.harvest_source_reindex(id=source)


def begin_harvest(site: Site, actions: Any, name: str, url: str) -> str:
    """Returns the source's id once its datasets have been listed."""
    try:
        source = actions.harvest_source_show(id=name)
    except NotFound:
        config = '{"remote_orgs": "create", "force_all": true}'
        source = actions.harvest_source_create(name=name, title=name, url=url, source_type="ckan", config=config)
    # What an interrupted run left open would block this one.
    site.sql("UPDATE harvest_job SET status = 'Finished'")
    site.sql(f"UPDATE harvest_object SET state = 'ERROR' WHERE {_UNFINISHED}")
    job = actions.harvest_job_create(source_id=source["id"])["id"]
    gathered = f"SELECT 1 FROM harvest_job WHERE id = '{job}' AND gather_finished IS NOT NULL"
    wait_for(lambda: site.sql(gathered), "the gather stage", 600, every=0.25)
    return source["id"]


def is_harvested(site: Site) -> bool:
    return not site.sql(f"SELECT 1 FROM harvest_object WHERE {_UNFINISHED} LIMIT 1")


def wait_until_tagged(site: Site, seconds: float = 300) -> None:
    wait_for(lambda: not site.sql("SELECT 1 FROM autotag_backlog LIMIT 1"), "the backlog to empty", seconds, every=0.25)


def wait_until_idle(site: Site, seconds: float = 300) -> None:
    """Until all that is left in the backlog waits for a later try, as a dead link does."""
    busy = "SELECT 1 FROM autotag_backlog WHERE claim IS NOT NULL OR due_at <= extract(epoch FROM now()) LIMIT 1"
    wait_for(lambda: not site.sql(busy), "the workers", seconds, every=0.25)
