"""Fetching a source's own pages, through the guarded downloader."""

from dataclasses import dataclass
from pathlib import Path

from tagger.catalogue.download.downloader import Downloaded, Downloader, Outcome, Request
from tagger.errors import FileError
from tagger.tables.limits import MEGABYTE

# A page is parsed in memory.
LARGEST_DOCUMENT = 512 * MEGABYTE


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
    return received(downloader.fetch(Request(url, accept=accept)))


def received(outcome: Outcome) -> Document:
    if isinstance(outcome, FileError):
        raise outcome
    assert isinstance(outcome, Downloaded), "pages are never asked for conditionally"
    with outcome:
        if outcome.truncated:
            raise FileError("too-large", "The page is larger than the download limit.")
        return Document(outcome.url, read_bounded(outcome.path), outcome.content_type or "")


def read_bounded(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_DOCUMENT:
        raise FileError("too-large", f"A page of a catalogue may hold {LARGEST_DOCUMENT // MEGABYTE} MB at most.")
    return path.read_bytes()
