import socket
import tempfile
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.serving import serving


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.seen.append((self.path, self.headers, self.client_address))
        with suppress(ConnectionError):
            self.server.answer(self)

    def reply(self, body=b"", status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def serve():
    """Starts a loopback server that answers with the given function."""
    servers = []

    def start(answer, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.seen = answer, []
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"{'https' if tls else 'http'}://{server.host}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        servers.append(running.enter_context(serving(server)))
        return server

    with ExitStack() as running, pytest.MonkeyPatch.context() as patch:
        connect = socket.socket.connect

        def only_to_these_servers(sock, address):
            assert address[:2] in [server.server_address for server in servers], f"connected to {address}"
            connect(sock, address)

        patch.setattr(socket.socket, "connect", only_to_these_servers)
        yield start


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder
