"""A portal that harvests the example city and tags it."""

import secrets
import shlex
import sys

from ckanapi import NotFound

from scripts.stack.daemons import LOOPBACK, Daemon, free_port, listens
from scripts.stack.harvesting import HARVESTING, harvest, open_portal, start_consumers, wait_until_idle
from scripts.stack.programs import CHECKOUT
from scripts.stack.services import Services
from scripts.stack.site import Site

PLUGINS = f"autotag {HARVESTING} autotag_index_harvester dcat activity"
ADMIN = "admin"


def run_demo() -> None:
    """What was curated in an earlier run is kept."""
    services = Services()
    print("Starting PostgreSQL, Redis and Solr", flush=True)
    services.start()
    site = Site(services, "demo")
    site.stop()
    print("Starting CKAN", flush=True)
    actions = open_portal(site, PLUGINS, port=services.remembered("demo", lambda: free_port(5000)))
    password = services.remembered("admin", lambda: secrets.token_urlsafe(12))
    try:
        actions.user_show(id=ADMIN)
    except NotFound:
        actions.user_create(name=ADMIN, email="admin@aldermouth.example", password=password)
        actions.user_patch(id=ADMIN, sysadmin=True)

    print("Harvesting and tagging the example portal", flush=True)
    port = services.remembered("example", free_port)
    example = Daemon(site.folder, "example")
    example.start([sys.executable, "-m", "scripts.stack.example_portal", str(port)], cwd=CHECKOUT)
    example.wait_until(lambda: listens(port))
    start_consumers(site)
    site.spawn("worker", "jobs", "worker")
    harvest(site, actions, "aldermouth", f"http://{LOOPBACK}:{port}", seconds=300)
    wait_until_idle(site)
    # What a portal runs from cron: it starts the harvests that are due, and marks those that have ended.
    command = shlex.join(site.command("harvester", "run"))
    Daemon(site.folder, "cron").start(["sh", "-c", f"while sleep 20; do {command}; done"], cwd=site.folder)

    print(site.ckan("autotag", "status"))
    print(f"Commands:  {shlex.join(site.command('autotag', '--help'))}")
    print(f"To curate: log in as {ADMIN} with the password {password}")
    print("To stop:   make stop\n")
    print(site.url)
