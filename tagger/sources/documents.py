"""Fetching a source's own pages, through the guarded downloader."""

import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from tagger.download.downloader import Downloaded, Downloader, Outcome, Request
from tagger.errors import FileError
from tagger.tables.limits import MEGABYTE

# A page is parsed in memory.
LARGEST_DOCUMENT = 256 * MEGABYTE
# Seconds for which we pause when a server asks us to.
LONGEST_WAIT = 30


@dataclass(frozen=True)
class Document:
    # After redirects.
    url: str
    body: bytes
    content_type: str = ""

    @property
    def start(self) -> str:
        return self.body[:4096].decode("utf-8-sig", errors="replace").lstrip()


def fetch_document(downloader: Downloader, url: str, accept: str) -> Document:
    request = Request(url, accept=accept)
    try:
        return received(downloader.fetch(request))
    except FileError as error:
        if error.retry_after is None or error.retry_after > LONGEST_WAIT:
            raise
        time.sleep(error.retry_after)
    return received(downloader.fetch(request))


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
        return Document(outcome.url, read_bounded(outcome.path, outcome.truncated), outcome.content_type or "")


def read_bounded(path: Path, truncated: bool = False) -> bytes:
    if truncated or path.stat().st_size > LARGEST_DOCUMENT:
        raise FileError("too-large", f"A page of a catalogue may hold {LARGEST_DOCUMENT // MEGABYTE} MB at most.")
    return path.read_bytes()
