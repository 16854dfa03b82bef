"""One PostgreSQL, one Redis and one Solr, shared by any number of CKAN sites."""

import hashlib
import json
import os
import pwd
import secrets
import shutil
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psycopg2
import requests

from scripts.stack.daemons import LOOPBACK, Daemon, daemons_in, free_port, listens
from scripts.stack.programs import CHECKOUT, HOME, IS_ROOT, PROGRAMS, install_programs, locked

SERVERS = ("solr", "postgres", "redis")
SOLR = PROGRAMS / "libexec/apache-solr"
REDIS_DATABASES = 128
_CHECKOUT_ID = hashlib.sha256(bytes(CHECKOUT)).hexdigest()[:8]


class Services:
    """Each checkout has its own. A `label` makes a further set, which can be restarted without troubling the first."""

    def __init__(self, label: str = "main") -> None:
        self.folder = HOME / f"{_CHECKOUT_ID}-{label}"

    @classmethod
    def of_checkout(cls) -> list["Services"]:
        return [cls(folder.name.partition("-")[2]) for folder in HOME.glob(f"{_CHECKOUT_ID}-*")]

    def start(self) -> None:
        """Start whichever servers are not running."""
        install_programs()
        with locked(self.folder / "start.lock"):
            stopped = [name for name in SERVERS if not self.daemon(name).process]
            for name in stopped:
                self._remember(name, free_port(self._state().get(name, 0)))
                getattr(self, f"_start_{name}")()
            self.daemon("postgres").wait_until(self._postgres_answers)
            self.daemon("redis").wait_until(lambda: listens(self.port("redis")))
            self.daemon("solr").wait_until(self._solr_answers)

    def stop(self) -> None:
        for site in self.folder.glob("sites/*"):
            for daemon in daemons_in(site):
                daemon.stop(signal.SIGTERM)
        for name in SERVERS:
            self.stop_server(name)

    def stop_server(self, name: str) -> None:
        # On SIGTERM PostgreSQL would wait for its clients to leave.
        self.daemon(name).stop(signal.SIGINT if name == "postgres" else signal.SIGTERM)

    def running(self) -> bool:
        return any(self.daemon(name).process for name in SERVERS)

    def daemon(self, name: str) -> Daemon:
        return Daemon(self.folder, name)

    def port(self, name: str) -> int:
        return self._state()[name]

    def remembered(self, key: str, make: Callable[[], Any]) -> Any:
        """A value that is made once and is the same ever after."""
        if key not in self._state():
            self._remember(key, make())
        return self._state()[key]

    def database_url(self, database: str, user: str = "ckan") -> str:
        return f"postgresql://{user}:{self.password}@{LOOPBACK}:{self.port('postgres')}/{database}"

    def redis_url(self, site: str) -> str:
        number = self.remembered(f"redis/{site}", lambda: sum(key.startswith("redis/") for key in self._state()))
        # Without the long timeout, ckanext-harvest's idle consumers die after five seconds on CKAN 2.12.
        return f"redis://:{self.password}@{LOOPBACK}:{self.port('redis')}/{number}?socket_timeout=86400"

    @property
    def solr_url(self) -> str:
        return f"http://{LOOPBACK}:{self.port('solr')}/solr"

    @property
    def password(self) -> str:
        return self.remembered("password", secrets.token_hex)

    def sql(self, statement: str, database: str = "postgres") -> list[tuple]:
        connection = psycopg2.connect(self.database_url(database))
        try:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []
        finally:
            connection.close()

    def data_folder(self, name: str) -> Path:
        folder = self.folder / name
        folder.mkdir(mode=0o700, exist_ok=True)
        hand_to_servers(folder)
        return folder

    def _start_postgres(self) -> None:
        folder = self.data_folder("postgres")
        data = folder / "data"
        if not data.exists():
            # Renamed when complete, so that an interrupted first start leaves nothing half made.
            shutil.rmtree(folder / "new", ignore_errors=True)
            (folder / "password").write_text(self.password)
            options = "-D new -U ckan --pwfile=password --auth=password -E UTF8 --no-locale --no-sync"
            command = [str(PROGRAMS / "bin/initdb"), *options.split()]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **_as_server(folder))
            (folder / "new").rename(data)
        # Left by a server that was killed, and its process id may be another program's by now.
        (data / "postmaster.pid").unlink(missing_ok=True)
        options = f"-D data -h {LOOPBACK} -p {self.port('postgres')} -c unix_socket_directories= -c fsync=off"
        self.daemon("postgres").start([PROGRAMS / "bin/postgres", *options.split()], **_as_server(folder))

    def _start_redis(self) -> None:
        folder = self.data_folder("redis")
        settings = {"bind": LOOPBACK, "port": self.port("redis"), "requirepass": self.password}
        lines = [f"{key} {value}" for key, value in settings.items()] + [f"databases {REDIS_DATABASES}", 'save ""']
        (folder / "redis.conf").write_text("\n".join(lines))
        self.daemon("redis").start([PROGRAMS / "bin/redis-server", "redis.conf"], **_as_server(folder))

    def _start_solr(self) -> None:
        folder = self.data_folder("solr")
        variables = {
            "SOLR_HOME": folder,
            "SOLR_LOGS_DIR": folder / "logs",
            "SOLR_PID_DIR": folder,
            "TMPDIR": folder,
            "SOLR_JAVA_HOME": PROGRAMS / "lib/jvm",
            "SOLR_JETTY_HOST": LOOPBACK,
            "SOLR_PORT": self.port("solr"),
            "STOP_PORT": -1,
            "SOLR_HEAP": "768m",
            "SOLR_LOG_LEVEL": "WARN",
            "SOLR_ULIMIT_CHECKS": "false",
            "SOLR_REQUESTLOG_ENABLED": "false",
            # The simple collector leaves the cores of a small machine to CKAN.
            "GC_TUNE": "-XX:+UseSerialGC",
        }
        for leftover in folder.glob("solr-*.p*"):
            leftover.unlink()
        self.daemon("solr").start([SOLR / "bin/solr", "start", "-f"], **_as_server(folder, **variables))

    def _postgres_answers(self) -> bool:
        try:
            return bool(self.sql("SELECT 1"))
        except psycopg2.OperationalError:
            return False

    def _solr_answers(self) -> bool:
        try:
            cores = requests.get(f"{self.solr_url}/admin/cores", timeout=30)
        except requests.RequestException:
            return False
        if not cores.ok:
            return False
        # Solr answers before it has loaded its cores, and does not list those that it has yet to reach.
        loaded = {name for name, core in cores.json()["status"].items() if "instanceDir" in core}
        settled = loaded.union(cores.json()["initFailures"])
        return all(path.parent.name in settled for path in self.folder.glob("solr/*/core.properties"))

    def _state(self) -> dict[str, Any]:
        path = self.folder / "state.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def _remember(self, key: str, value: Any) -> None:
        with locked(self.folder / "state.lock"):
            draft = self.folder / "state.new"
            draft.touch(mode=0o600)
            draft.write_text(json.dumps(self._state() | {key: value}))
            draft.replace(self.folder / "state.json")


def hand_to_servers(path: Path) -> None:
    if IS_ROOT:
        shutil.chown(path, "nobody")


def _as_server(folder: Path, **variables: object) -> dict[str, Any]:
    """Arguments for `subprocess`. Solr and PostgreSQL refuse to run as root."""
    environment = {"PATH": f"{PROGRAMS / 'bin'}:{os.defpath}", "HOME": folder, "LC_ALL": "C", **variables}
    arguments: dict[str, Any] = {"cwd": folder, "env": {key: str(value) for key, value in environment.items()}}
    if IS_ROOT:
        arguments |= {"user": "nobody", "group": pwd.getpwnam("nobody").pw_gid, "extra_groups": []}
    return arguments
