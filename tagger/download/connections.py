"""Connections that check where they lead. urllib3 keeps no cookies and reads no .netrc or proxy variable."""

import socket
import ssl
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import certifi
import urllib3
from urllib3.connection import HTTPConnection
from urllib3.util import Url, parse_url

from tagger.download.addresses import permitted_addresses
from tagger.download.pace import PacedResponse, current_pace
from tagger.download.settings import DownloadSettings
from tagger.errors import AutotagError


class Connections:
    def __init__(self, settings: DownloadSettings) -> None:
        self._settings = settings
        self._variables = getproxies() if settings.proxy_variables and not settings.proxy else {}
        self._managers = {settings.proxy: _manager(settings.proxy, settings)}

    def get(self, url: Url, headers: dict[str, str]) -> urllib3.BaseHTTPResponse:
        """One request, with no redirect followed and the body left unread."""
        proxy = self._proxy_for(url)
        if proxy not in self._managers:
            self._managers[proxy] = _manager(proxy, self._settings)
        if proxy:
            # The proxy makes the connection, and may know names that this machine cannot look up.
            with suppress(socket.gaierror):
                port = url.port or (443 if url.scheme == "https" else 80)
                permitted_addresses(url.host or "", port, self._settings.allowed_hosts)
        # A kept connection may have been closed by the server just as it is used again.
        with suppress(urllib3.exceptions.ProtocolError):
            return self._send(self._managers[proxy], url, headers)
        return self._send(self._managers[proxy], url, headers)

    def _proxy_for(self, url: Url) -> str | None:
        named = self._variables.get(url.scheme or "") or self._variables.get("all")
        return named if named and not proxy_bypass(url.netloc or "") else self._settings.proxy

    def _send(self, manager: urllib3.PoolManager, url: Url, headers: dict[str, str]) -> urllib3.BaseHTTPResponse:
        return manager.urlopen(
            "GET",
            url.url,
            headers=headers,
            timeout=min(self._settings.timeout, self._settings.limits.seconds),
            redirect=False,
            retries=False,
            preload_content=False,
            decode_content=False,
        )


def _manager(proxy: str | None, settings: DownloadSettings) -> urllib3.PoolManager:
    options: dict[str, Any] = {"num_pools": settings.total, "maxsize": settings.per_host}
    manager = _proxy_manager(proxy, options) if proxy else urllib3.PoolManager(**options)
    manager.pool_classes_by_scheme = {
        pool.scheme: type(
            pool.__name__, (pool,), {"ConnectionCls": _guarded(pool.ConnectionCls, settings, bool(proxy))}
        )
        for pool in (urllib3.HTTPConnectionPool, urllib3.HTTPSConnectionPool)
    }
    return manager


def _proxy_manager(proxy: str, options: dict[str, Any]) -> urllib3.PoolManager:
    try:
        url = parse_url(proxy if "://" in proxy else f"http://{proxy}")
        login = urllib3.make_headers(proxy_basic_auth=unquote(url.auth)) if url.auth else None
        return urllib3.ProxyManager(url._replace(auth=None).url, proxy_headers=login, **options)
    except urllib3.exceptions.LocationValueError as error:
        raise AutotagError("The download proxy must be an http:// or https:// address.") from error


def _guarded(base: Any, settings: DownloadSettings, proxied: bool) -> type[HTTPConnection]:
    class Guarded(base):
        response_class = PacedResponse

        def connect(self) -> None:
            if hasattr(self, "ssl_context"):
                self.ssl_context = _trusted_authorities()
            super().connect()

        def _new_conn(self) -> socket.socket:
            if proxied:
                return super()._new_conn()
            *others, last = permitted_addresses(self.host, self.port, settings.allowed_hosts)
            for address in others:
                with suppress(OSError):
                    return self._connect_to(address)
            try:
                return self._connect_to(last)
            except OSError as error:
                raise urllib3.exceptions.NewConnectionError(self, str(error)) from error

        def _connect_to(self, address: str) -> socket.socket:
            current_pace.get().check()
            return urllib3.util.connection.create_connection(
                (address, self.port), self.timeout, socket_options=self.socket_options
            )

    return Guarded


@cache
def _trusted_authorities() -> ssl.SSLContext:
    """Shared, because loading certificates takes longer than a small download."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
