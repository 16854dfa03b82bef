"""Serves examples/portal through as much of CKAN's API as a harvester needs."""

import hashlib
import json
import sys
import uuid
from collections import Counter
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from scripts.stack.daemons import LOOPBACK
from scripts.stack.programs import CHECKOUT

FOLDER = CHECKOUT / "examples/portal"


class ExamplePortal(ThreadingHTTPServer):
    """`files` and `datasets` may be changed while it runs. `answers` counts the statuses sent for files."""

    request_queue_size = 64

    def __init__(self, port: int = 0) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.url = f"http://{LOOPBACK}:{self.server_port}"
        self.files = {path.name: path.read_bytes() for path in (FOLDER / "files").iterdir()}
        self.answers: Counter[int] = Counter()
        # Called with a file's name before it is sent. A status that it returns is sent in the file's place.
        self.before_file: Callable[[str], int | None] = lambda name: None
        catalogue = json.loads((FOLDER / "catalogue.json").read_bytes())
        self.organizations = {
            name: {"id": _identifier(name), "name": name, "title": title}
            for name, title in catalogue["organizations"].items()
        }
        self.datasets = {entry["name"]: self._package(entry) for entry in catalogue["datasets"]}

    def link(self, name: str, content: str | bytes | None = None) -> str:
        """The address of a file, which from now on has this content if any is given."""
        if content is not None:
            self.files[name] = content.encode() if isinstance(content, str) else content
        return f"{self.url}/files/{name}"

    def answer(self, action: str, query: dict[str, str]) -> Any:
        if action == "package_search":
            start, datasets = int(query.get("start", 0)), list(self.datasets.values())
            return {"count": len(datasets), "results": datasets[start : start + int(query.get("rows", 10))]}
        known = {"package_show": self.datasets, "organization_show": self.organizations}.get(action, {})
        return next((each for each in known.values() if query.get("id") in (each["id"], each["name"])), None)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Clients are killed on purpose.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def _package(self, entry: dict[str, Any]) -> dict[str, Any]:
        organization = self.organizations[entry["organization"]]
        return {
            **{key: entry[key] for key in ("name", "title", "notes")},
            "id": _identifier(entry["name"]),
            "type": "dataset",
            "license_id": "cc-zero",
            "metadata_modified": "2025-05-06T09:00:00",
            "owner_org": organization["id"],
            "organization": organization,
            "tags": [{"name": tag} for tag in entry["tags"]],
            "resources": [
                {"id": _identifier(name), "name": name, "format": Path(name).suffix[1:].upper(), "url": self.link(name)}
                for name in entry["files"]
            ],
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: ExamplePortal

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        folder, _, name = url.path.rpartition("/")
        if folder == "/files":
            self._send_file(name)
        else:
            result = self.server.answer(name, dict(parse_qsl(url.query)))
            body = json.dumps({"success": bool(result), "result": result}).encode()
            self._send(200 if result else 404, body, {"Content-Type": "application/json"})

    def _send_file(self, name: str) -> None:
        status = self.server.before_file(name) or (200 if name in self.server.files else 404)
        body = self.server.files.get(name, b"")
        etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        if status == 200 and self.headers["If-None-Match"] == etag:
            status = 304
        self.server.answers[status] += 1
        self._send(status, body if status == 200 else b"", {"ETag": etag, "Retry-After": "2"})

    def _send(self, status: int, body: bytes, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


def _identifier(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, f"{name}.aldermouth.example"))


if __name__ == "__main__":
    ExamplePortal(int(sys.argv[1])).serve_forever()
