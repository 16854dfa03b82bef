"""Downloads files safely and politely."""

import http.client
import re
import threading
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from http.cookiejar import CookieJar
from typing import cast
from urllib.parse import quote, urljoin

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from tagger.download.body import save_body
from tagger.download.connections import Connections
from tagger.download.failures import connection_failure, status_failure
from tagger.download.outcomes import Downloaded, NotModified, Outcome, Request, origin_of
from tagger.download.pace import Pace, current_pace
from tagger.download.schedule import Schedule
from tagger.download.settings import DownloadSettings
from tagger.errors import FileError
from tagger.messages import Message
from tagger.tables.kinds import MAP_SERVICE, not_a_table

__all__ = ["Downloaded", "Downloader", "NotModified", "Outcome", "Request"]

MOST_REDIRECTS = 10
# A service's own address gives a page or an error. One that asks it for features gives a file.
_MAP_SERVICE = re.compile(
    r"(?i)[?&]service=(?:wms|wmts|wcs|wfs)\b|/geoserver/(?:[^/?]+/)*(?:wms|wfs|ows)/?(?:\?|$)"
    r"|/services/.*/(?:wmsserver|wfsserver|(?:map|feature|image)server(?:/\d+)?)/?(?:\?|$)"
)
_FEATURES = re.compile(r"(?i)[?&](?:request=getfeature|outputformat=)")
_PRINTABLE = "".join(map(chr, range(32, 127)))


class Downloader:
    def __init__(self, settings: DownloadSettings) -> None:
        self.settings = settings
        self._connections = Connections(settings)

    def fetch(self, request: Request) -> Downloaded | NotModified:
        """Raises FileError. Only a conditional request can give NotModified."""
        outcome = self._attempt(request, threading.Event())
        if isinstance(outcome, FileError):
            raise outcome
        return outcome

    def fetch_all(self, requests: Iterable[Request]) -> Iterator[tuple[Request, Outcome]]:
        """Each request once, as it ends."""
        with closing(self.schedule()) as schedule:
            schedule.add({request: request for request in requests})
            while finished := schedule.take():
                yield finished

    def schedule(self) -> Schedule:
        return Schedule(self._attempt, self.settings)

    def _attempt(self, request: Request, abandoned: threading.Event) -> Outcome:
        current_pace.set(Pace(self.settings.limits.seconds, 2 * self.settings.timeout, abandoned))
        try:
            return self._follow(request)
        except FileError as error:
            return error
        except (HTTPError, http.client.HTTPException, OSError, UnicodeError) as error:
            return connection_failure(error)

    def _follow(self, request: Request) -> Downloaded | NotModified:
        plain = _headers({"User-Agent": self.settings.user_agent, "Accept": request.accept, "Accept-Encoding": "gzip"})
        validators = _headers({"If-None-Match": request.etag, "If-Modified-Since": request.last_modified})
        url = _web_address(request.url)
        if _MAP_SERVICE.search(url.request_uri) and not _FEATURES.search(url.request_uri):
            raise not_a_table(MAP_SERVICE, "map-service")
        origin = request.origin or origin_of(url)
        # Some servers redirect until their cookie comes back. It lasts for this one download.
        cookies = CookieJar()
        for _ in range(MOST_REDIRECTS + 1):
            # Another address would compare them with another file.
            conditions = validators if origin_of(url) == origin else {}
            sent = urllib.request.Request(url.url, headers=plain | conditions)
            cookies.add_cookie_header(sent)
            response = self._connections.get(url, {name.title(): value for name, value in sent.header_items()})
            try:
                if location := response.get_redirect_location():
                    cookies.extract_cookies(cast(http.client.HTTPResponse, response), sent)
                    # http.client reads headers as Latin-1; escaping those bytes gives back the link as it was sent.
                    url = _web_address(quote(location, safe=_PRINTABLE, encoding="latin-1"), base=url.url)
                elif response.status == 304 and conditions:
                    return NotModified()
                elif response.status in (200, 203, 204):
                    return save_body(response, url, self.settings.limits.download_bytes)
                else:
                    raise status_failure(response)
            finally:
                _finish(response)
        raise FileError(
            "redirect-loop", Message("The link was redirected more than {most} times.", most=MOST_REDIRECTS)
        )


def _headers(given: dict[str, str | None]) -> dict[str, str]:
    return {name: quote(value, safe=_PRINTABLE) for name, value in given.items() if value}


def _web_address(link: str, base: str = "") -> Url:
    try:
        url = parse_url(urljoin(base, link.strip()))
    except ValueError as error:
        raise FileError("bad-url", Message("The link is not a valid web address.")) from error
    if url.scheme not in ("http", "https") or not url.host:
        raise FileError("bad-url", Message("Only links that start with http:// or https:// are opened."))
    return url._replace(auth=None, fragment=None)


def _finish(response: BaseHTTPResponse) -> None:
    """Keeps the connection for the next request, unless a body is left on it."""
    if response.length_remaining == 0:
        with suppress(HTTPError, OSError):
            response.drain_conn()
    response.close()
    response.release_conn()
