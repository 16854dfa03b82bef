"""A CKAN site with a database, a Solr core and a Redis database of its own."""

import secrets
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from configparser import RawConfigParser
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import redis
import requests

from scripts.stack.daemons import LOOPBACK, Daemon, daemons_in, free_port, listens
from scripts.stack.programs import CHECKOUT, locked
from scripts.stack.services import SOLR, Services, hand_to_servers


class Site:
    def __init__(self, services: Services, name: str, python: str | Path = sys.executable) -> None:
        self.services = services
        # CKAN's releases differ in their tables and their Solr schema.
        self.name = "_".join([name, *version("ckan").split(".")[:2]])
        self.folder = services.folder / "sites" / self.name
        self.ini = self.folder / "ckan.ini"
        self.python = python
        self.port = 0

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def configure(self, options: Mapping[str, str] | None = None, port: int = 0) -> None:
        """Make whatever the site lacks, and write its settings: those of test.ini, with `options` over them."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.port = self.port or free_port(port)
        with locked(self.services.folder / "sites.lock"):
            self._create_databases()
            self._create_core()
            secret = self.services.remembered(f"secret/{self.name}", secrets.token_hex)
            settings = {
                "ckan.site_id": self.name,
                "ckan.site_url": self.url,
                "SECRET_KEY": secret,
                "sqlalchemy.url": self.services.database_url(self.name),
                "ckan.datastore.write_url": self.services.database_url(f"{self.name}_datastore"),
                "ckan.datastore.read_url": self.services.database_url(f"{self.name}_datastore", "reader"),
                "solr_url": f"{self.services.solr_url}/{self.name}",
                "ckan.redis.url": self.services.redis_url(self.name),
                "ckan.storage_path": str(self.folder / "storage"),
                **(options or {}),
            }
        (self.folder / "storage").mkdir(exist_ok=True)
        ini = RawConfigParser()
        ini.optionxform = str
        ini.read(CHECKOUT / "test.ini")
        ini["app:main"].update({key: value.replace("%", "%%") for key, value in settings.items()})
        with self.ini.open("w") as file:
            ini.write(file)

    def erase(self) -> None:
        """Remove all of the site's data."""
        self.stop()
        for database in (self.name, f"{self.name}_datastore"):
            self.services.sql(f'DROP DATABASE IF EXISTS "{database}" WITH (FORCE)')
        if self._has_core():
            self._ask_solr(action="UNLOAD", core=self.name, deleteInstanceDir="true")
        with locked(self.services.folder / "sites.lock"):
            redis.Redis.from_url(self.services.redis_url(self.name)).flushdb()
        shutil.rmtree(self.folder, ignore_errors=True)

    def command(self, *arguments: str) -> list[str]:
        return [str(Path(self.python).with_name("ckan")), "-c", str(self.ini), *arguments]

    def ckan(self, *arguments: str) -> str:
        """Run a `ckan` command to its end and return what it printed."""
        done = subprocess.run(self.command(*arguments), capture_output=True, text=True, cwd=self.folder)
        if done.returncode:
            raise RuntimeError(f"`ckan {' '.join(arguments)}` failed:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
        return done.stdout

    def spawn(self, name: str, *arguments: str, **popen: Any) -> Daemon:
        """Leave a `ckan` command running."""
        daemon = Daemon(self.folder, name)
        daemon.stop(signal.SIGTERM)
        daemon.start(self.command(*arguments), cwd=self.folder, **popen)
        return daemon

    def serve(self, name: str = "web") -> None:
        options = f"--host {LOOPBACK} --port {self.port} --threaded --disable-reloader --disable-debugger"
        web = self.spawn(name, "run", *options.split())
        web.wait_until(lambda: listens(self.port))

    def sql(self, statement: str) -> list[tuple]:
        return self.services.sql(statement, self.name)

    def stop(self) -> None:
        for daemon in daemons_in(self.folder):
            daemon.stop(signal.SIGTERM)

    def _create_databases(self) -> None:
        sql = self.services.sql
        if not sql("SELECT 1 FROM pg_roles WHERE rolname = 'reader'"):
            sql(f"CREATE ROLE reader LOGIN PASSWORD '{self.services.password}'")
        existing = {name for (name,) in sql("SELECT datname FROM pg_database")}
        if self.name not in existing:
            sql(f'CREATE DATABASE "{self.name}"')
        if (datastore := f"{self.name}_datastore") not in existing:
            sql(f'CREATE DATABASE "{datastore}"')
            template = (files("ckanext.datastore") / "set_permissions.sql").read_text()
            names = {"maindb": self.name, "datastoredb": datastore, "readuser": "reader"}
            script = template.format(mainuser="ckan", writeuser="ckan", **names)
            # The script is written for psql, and its first part is about the main database.
            sql(script.partition(f"\\connect {datastore}")[2], datastore)

    def _create_core(self) -> None:
        if self._has_core():
            return
        core = self.services.data_folder("solr") / self.name
        shutil.rmtree(core, ignore_errors=True)
        shutil.copytree(SOLR / "server/solr/configsets/_default", core)
        (core / "conf/managed-schema.xml").write_bytes((files("ckan") / "config/solr/schema.xml").read_bytes())
        for path in [core, *core.rglob("*")]:
            hand_to_servers(path)
        self._ask_solr(action="CREATE", name=self.name, instanceDir=self.name)

    def _has_core(self) -> bool:
        return self.name in self._ask_solr(action="STATUS", indexInfo="false")["status"]

    def _ask_solr(self, **query: str) -> dict[str, Any]:
        answer = requests.get(f"{self.services.solr_url}/admin/cores", params=query, timeout=120)
        if not answer.ok:
            raise RuntimeError(f"Solr refused {query}: {answer.text[:2000]}")
        return answer.json()
