"""Fetching a source's own pages, through the guarded downloader."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from tagger.download.downloader import Downloaded, Downloader, Outcome, Request
from tagger.errors import FileError
from tagger.messages import Message
from tagger.tables.limits import MEGABYTE

# A page is parsed in memory.
LARGEST_DOCUMENT = 256 * MEGABYTE
# Seconds for which we pause when a server asks us to.
LONGEST_WAIT = 30
# Seconds before each further try at a page that a server failed to send.
PAUSES = (0.5, 2, 5)


@dataclass(frozen=True)
class Document:
    # After redirects.
    url: str
    body: bytes
    content_type: str = ""
    # Nothing in the reply showed that it had come to its end.
    maybe_cut: bool = False

    @property
    def start(self) -> str:
        return self.body[:4096].decode("utf-8-sig", errors="replace").lstrip()


def fetch_document(downloader: Downloader, url: str, accept: str) -> Document:
    [(_, outcome)] = fetch_pages(downloader, [url], accept)
    return received(outcome)


def fetch_pages(downloader: Downloader, urls: Iterable[str], accept: str) -> Iterator[tuple[str, Outcome]]:
    """Each page's last outcome. Those that a server failed to send are asked for again, together."""
    for pause in (*PAUSES, None):
        again = {}
        for request, outcome in downloader.fetch_all([Request(url, accept=accept) for url in urls]):
            if pause is not None and isinstance(outcome, FileError) and outcome.retry_after is not None:
                wait = pause if outcome.kind in ("server-error", "connection") else outcome.retry_after
                if wait <= LONGEST_WAIT:
                    again[request.url] = wait
                    continue
            yield request.url, outcome
        if not again:
            return
        time.sleep(max(again.values()))
        urls = list(again)


def joined(base: str, link: str) -> str:
    try:
        return urlsplit(urljoin(base, link)).geturl()
    except ValueError as error:
        raise FileError("bad-url", "The link is not a valid web address.") from error


def received(outcome: Outcome) -> Document:
    if isinstance(outcome, FileError):
        raise outcome
    assert isinstance(outcome, Downloaded), "pages are never asked for conditionally"
    with outcome:
        body = read_bounded(outcome.path, outcome.truncated)
        return Document(outcome.url, body, outcome.content_type or "", outcome.maybe_cut)


def read_bounded(path: Path, truncated: bool = False) -> bytes:
    if truncated or path.stat().st_size > LARGEST_DOCUMENT:
        message = Message("A page of a catalogue may hold {size} MB at most.", size=LARGEST_DOCUMENT // MEGABYTE)
        raise FileError("too-large", message)
    return path.read_bytes()
