import errno
import gzip
import hashlib
import shutil
import socket
import ssl
import subprocess
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from tagger.download import connections
from tagger.download.downloader import Downloader, NotModified, Request
from tagger.download.settings import DownloadSettings
from tagger.errors import FileError
from tagger.tables.limits import Limits

TABLE = b"town,people\nLeeds,812000\n"


def fetch(server, path="/a.csv", **settings):
    return Downloader(DownloadSettings((server.host,), **settings)).fetch(Request(server.url + path))


def failure(server, **settings):
    with pytest.raises(FileError) as caught:
        fetch(server, **settings)
    return caught.value


def test_a_file_arrives_with_its_hash_and_name(serve, scratch):
    server = serve(lambda h: h.reply(TABLE, ETag='"1"', Content_Disposition='attachment; filename="../towns.csv"'))
    with fetch(server, user_agent="autotag (Données)\r\nX: y") as file:
        assert file.path.read_bytes() == TABLE
        assert (file.content_hash, file.etag, file.name) == (hashlib.sha256(TABLE).hexdigest(), '"1"', "towns.csv")
        assert not file.truncated
    assert server.seen[0][1]["User-Agent"] == "autotag (Donn%C3%A9es)%0D%0AX: y"
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("service", "features"),
    [
        ("/maps?SERVICE=WFS", "&REQUEST=GetFeature&TYPENAMES=wells"),
        ("/geoserver/city/ows", "?request=GetFeature"),
        ("/arcgis/rest/services/Wells/FeatureServer/0", "/query?where=1=1&f=geojson"),
    ],
)
def test_a_map_service_is_named_and_its_features_are_fetched(serve, service, features):
    server = serve(lambda h: h.reply(TABLE))
    assert (failure(server, path=service).kind, server.seen) == ("map-service", [])
    with fetch(server, service + features) as file:
        assert file.path.read_bytes() == TABLE


def test_an_unchanged_file_is_not_sent_again_and_the_connection_is_kept(serve):
    server = serve(lambda h: h.reply(status=304) if h.headers["If-None-Match"] == '"1"' else h.reply(TABLE, ETag='"1"'))
    downloader = Downloader(DownloadSettings((server.host,)))
    etag = downloader.fetch(Request(server.url)).etag
    assert [downloader.fetch(Request(server.url, etag)) for _ in range(2)] == [NotModified()] * 2
    assert len({client for _, _, client in server.seen}) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelt(serve, host):
    server = serve(lambda h: h.reply(TABLE))
    with pytest.raises(FileError, match="private"):
        Downloader(DownloadSettings()).fetch(Request(f"http://{host}:{server.server_port}/"))
    assert not server.seen


def test_a_redirect_to_a_private_host_is_refused(serve):
    inner = serve(lambda h: h.reply(TABLE))
    assert failure(serve(lambda h: h.reply(status=302, Location=inner.url))).kind == "private-address"
    assert not inner.seen


def test_the_address_that_was_checked_is_the_one_connected_to(serve, monkeypatch):
    server = serve(lambda h: h.reply(TABLE))
    look_up, asked = socket.getaddrinfo, []

    def resolver(host, *args, **kwargs):
        asked.append(host)
        return look_up("127.0.0.1", *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolver)
    Downloader(DownloadSettings(("127.0.0.1",))).fetch(Request(f"http://files.example:{server.server_port}/"))
    assert asked == ["files.example", "127.0.0.1"]


@pytest.mark.parametrize("link", ["file:///data.csv", "ftp://files.example/a", "data.csv", "http://", "http://[", ""])
def test_only_web_links_are_opened(serve, link):
    with pytest.raises(FileError) as caught:
        Downloader(DownloadSettings()).fetch(Request(link))
    assert (caught.value.kind, caught.value.retry_after) == ("bad-url", None)


def test_no_credentials_are_sent(serve, tmp_path, monkeypatch):
    server = serve(lambda h: h.reply(TABLE) if h.path == "/b" else h.reply(status=302, Location="/b"))
    proxy = serve(lambda h: h.reply(TABLE))
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", proxy.url)
    file = Downloader(DownloadSettings((server.host,))).fetch(Request(f"http://me:secret@{server.host}/a"))
    assert file.url == f"{server.url}/b"
    assert [(headers["Authorization"], headers["Cookie"]) for _, headers, _ in server.seen] == [(None, None)] * 2
    assert not proxy.seen


def test_a_redirects_cookie_goes_back_to_its_host_for_that_download_alone(serve):
    def answer(handler):
        if handler.headers["Cookie"] != "seen=1":
            return handler.reply(status=302, Location="/a.csv", Set_Cookie="seen=1; Path=/")
        return handler.reply(status=302, Location=f"http://localhost:{other.server_port}/")

    server, other = serve(answer), serve(lambda h: h.reply(TABLE))
    downloader = Downloader(DownloadSettings(("127.0.0.1",)))
    assert [downloader.fetch(Request(server.url)).path.read_bytes() for _ in range(2)] == [TABLE] * 2
    assert [headers["Cookie"] for _, headers, _ in server.seen + other.seen] == [None, "seen=1"] * 2 + [None] * 2


@pytest.mark.parametrize(
    ("first", "second", "unchanged"),
    [
        ("/2025.csv", "/2025.csv", True),
        ("/2025.csv", "/2026.csv", False),
        ("/get?id=1", "/get?id=2", False),
        ("/a.csv?X-Amz-Signature=1", "/a.csv?X-Amz-Signature=2", True),
    ],
)
def test_validators_go_only_to_the_address_that_gave_them(serve, first, second, unchanged):
    targets = [second, first]

    def answer(handler):
        if handler.headers["If-Modified-Since"]:
            return handler.reply(status=304)
        if handler.path == "/latest":
            return handler.reply(status=302, Location=targets.pop())
        return handler.reply(TABLE, Last_Modified=formatdate(0, usegmt=True))

    server = serve(answer)
    file = fetch(server, "/latest")
    again = Request(f"{server.url}/latest", file.etag, file.last_modified, file.origin)
    assert (Downloader(DownloadSettings((server.host,))).fetch(again) == NotModified()) == unchanged
    assert not targets


def test_a_body_of_no_stated_length_keeps_no_validator(serve):
    file = fetch(serve(lambda h: h.reply(TABLE, Content_Length=None, Connection="close", ETag='"1"')))
    assert (file.path.read_bytes(), file.maybe_cut, file.etag) == (TABLE, True, None)


def test_proxy_variables_are_followed_where_asked(serve, monkeypatch):
    proxy, server = serve(lambda h: h.reply(b"by proxy")), serve(lambda h: h.reply(b"direct"))
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "files.example")
    assert fetch(server, proxy_variables=True).path.read_bytes() == b"by proxy"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert fetch(server, proxy_variables=True).path.read_bytes() == b"direct"


def test_the_proxy_is_used_but_not_for_private_hosts(serve):
    proxy, server = serve(lambda h: h.reply(TABLE)), serve(lambda h: h.reply(b""))
    assert fetch(server, proxy=f"http://me:secret@{proxy.host}").path.read_bytes() == TABLE
    with pytest.raises(FileError, match="private"):
        Downloader(DownloadSettings(proxy=proxy.url)).fetch(Request(server.url))
    [(path, headers, _)] = proxy.seen
    assert (path, headers["Proxy-Authorization"]) == (f"{server.url}/a.csv", "Basic bWU6c2VjcmV0")
    assert not server.seen


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_https_checks_the_address_and_the_certificate(serve, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    server = serve(lambda h: h.reply(TABLE), tls)
    assert failure(server).kind == "certificate"
    monkeypatch.setattr(connections, "_trusted_authorities", lambda: ssl.create_default_context(cafile=certificate))
    assert fetch(server).path.read_bytes() == TABLE
    with pytest.raises(FileError, match="private"):
        Downloader(DownloadSettings()).fetch(Request(server.url))


def test_links_with_spaces_and_accents(serve):
    moved = "/où.csv".encode().decode("latin-1")
    server = serve(lambda h: h.reply(status=301, Location=moved) if "caf" in h.path else h.reply(TABLE))
    assert fetch(server, "/le café.csv ").name == "où.csv"
    assert [path for path, _, _ in server.seen] == ["/le%20caf%C3%A9.csv", "/o%C3%B9.csv"]


@pytest.mark.parametrize(
    ("status", "retry_after", "wait"),
    [(202, None, 60), (429, "120", 120), (503, "soon", 900), (500, None, 900), (404, None, None), (403, "5", None)],
)
def test_statuses_say_when_to_try_again(serve, status, retry_after, wait):
    server = serve(lambda h: h.reply(b"{}", status, Retry_After=retry_after))
    assert failure(server).retry_after == wait
    assert len(server.seen) == 1


def test_retry_after_may_be_a_date(serve):
    server = serve(lambda h: h.reply(status=503, Retry_After=formatdate(time.time() + 500, usegmt=True)))
    assert failure(server).retry_after == pytest.approx(500, abs=10)


def test_a_redirect_loop_ends(serve):
    assert failure(serve(lambda h: h.reply(status=302, Location="/a.csv"))).kind == "redirect-loop"


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (TABLE, {"Content_Length": 999}),
        (b"5\r\ntown,\r\n", {"Content_Length": None, "Transfer_Encoding": "chunked"}),
        (gzip.compress(TABLE)[:-12], {"Content_Encoding": "gzip"}),
    ],
)
def test_a_cut_body_is_not_taken_for_the_file(serve, scratch, body, headers):
    error = failure(serve(lambda h: h.reply(body, Connection="close", **headers)))
    assert (error.kind, error.retry_after) == ("connection", 900)
    assert not list(scratch.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_slow_drip_ends(serve, scratch, start):
    def drip(handler):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(b"a")
            time.sleep(0.02)

    assert failure(serve(drip), timeout=0.3).kind == "timeout"
    assert not list(scratch.iterdir())


def test_an_endless_body_is_cut_at_the_limit(serve):
    def endless(handler):
        handler.reply(Content_Length=None)
        while True:
            handler.wfile.write(TABLE * 100)

    file = fetch(serve(endless), limits=Limits(download_bytes=10_000))
    assert (file.truncated, file.path.stat().st_size) == (True, 10_000)
    assert file.content_hash != hashlib.sha256(file.path.read_bytes()).hexdigest()


@pytest.mark.parametrize(("size", "truncated"), [(1000, False), (1001, True), (20_000_000, True)])
def test_the_limit_counts_unpacked_bytes(serve, size, truncated):
    server = serve(lambda h: h.reply(gzip.compress(b"a" * size), Content_Encoding="gzip"))
    file = fetch(server, limits=Limits(download_bytes=1000))
    assert (file.truncated, file.path.read_bytes()) == (truncated, b"a" * 1000)


def test_a_server_that_is_down_is_tried_again(serve, monkeypatch):
    def refuse(*args):
        raise ConnectionRefusedError

    server = serve(lambda h: h.reply(TABLE))
    monkeypatch.setattr(socket.socket, "connect", refuse)
    error = failure(server)
    monkeypatch.undo()
    assert (error.kind, error.retry_after) == ("unreachable", 900)


def test_a_full_temporary_folder_is_tried_again(serve, scratch, monkeypatch):
    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "open", full)
    error = failure(serve(lambda h: h.reply(TABLE)))
    assert (error.kind, error.retry_after) == ("no-space", 600)
    assert not list(scratch.iterdir())
