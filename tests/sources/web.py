"""A loopback web server for the sources' tests."""

import hashlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

from tests.serving import serving


class Unmeasured(str):
    """A page whose end is marked only by closing the connection."""


class Web(ThreadingHTTPServer):
    """`files` are served with an index of each folder.

    `pages` come first. Each is a text, a status, a status with headers, or a function of the path that gives one.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.files, self.pages = {}, {}
        # Every path asked for, and the files whose bodies were sent.
        self.asked, self.sent = [], []

    def index(self, folder):
        below = {
            "".join(path.removeprefix(folder).partition("/")[:2]) for path in self.files if path.startswith(folder)
        }
        links = "".join(f'<a href="{quote(name)}">entry</a>' for name in sorted(below))
        return f'<h1>Index of</h1><a href="?C=N;O=D">Name</a><a href="../">Parent</a>{links}' if below else 404


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        web, path = self.server, unquote(self.path.partition("?")[0])
        web.asked.append(self.path)
        answer = web.pages.get(path, web.index(path) if path.endswith("/") else web.files.get(path, 404))
        answer = answer(self.path) if callable(answer) else answer
        if f"{path}/" in web.pages or (answer == 404 and web.index(f"{path}/") != 404):
            return self.reply(301, Location=f"{quote(path)}/")
        if isinstance(answer, int):
            return self.reply(answer)
        if isinstance(answer, tuple):
            return self.reply(answer[0], **answer[1])
        if isinstance(answer, Unmeasured):
            self.close_connection = True
            return self.wfile.write(f"HTTP/1.1 200 OK\r\n\r\n{answer}".encode())
        body = answer.encode() if isinstance(answer, str) else answer
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        if self.headers["If-None-Match"] == etag:
            return self.reply(304)
        if path in web.files:
            web.sent.append(path)
        return self.reply(200, body, ETag=etag)

    def reply(self, status, body=b"", **headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def running_web():
    return serving(Web())
