"""Telling which kind of catalogue a source is, and listing it."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urlsplit

from tagger.download.downloader import Downloader
from tagger.download.settings import DownloadSettings
from tagger.errors import AutotagError, FileError
from tagger.messages import Message
from tagger.sources.ckan_portal import list_dkan, list_portal
from tagger.sources.dcat import ACCEPT, list_catalogue
from tagger.sources.documents import LARGEST_DOCUMENT, Document, fetch_document, joined, read_bounded
from tagger.sources.folders import list_folder
from tagger.sources.listing import Counter, Listing
from tagger.sources.rdf_documents import rdf_syntax
from tagger.sources.web_index import list_index, says_index

# Where Socrata, DKAN and ArcGIS Hub, and Opendatasoft, publish their catalogue.
_FEEDS = ("data.json", "api/explore/v2.1/catalog/exports/dcat")
# Those portals' own lists of datasets, which people paste as often as the front page.
_CATALOGUE_PAGE = re.compile(r"(/(browse|explore|search|datasets?))?/*$")


def list_source(
    source: str | Path, settings: DownloadSettings, count: Counter, *, kind: str = "", skipped: Path | None = None
) -> Listing:
    """List a web address, or a path that the user typed.

    Give the `kind` that it was before, or a portal's error page could pass for a nearly empty index.
    """
    downloader = Downloader(replace(settings, limits=replace(settings.limits, download_bytes=LARGEST_DOCUMENT)))
    try:
        if isinstance(source, str):
            return _list_remote(source, downloader, count, kind)
        if source.is_dir():
            return list_folder(source, count, skipped)
        # Relative IRIs in it are resolved against this, which tells nothing of the machine.
        return list_catalogue(Document(f"file:///{quote(source.name)}", read_bounded(source)), downloader, count)
    except FileError as error:
        advice = " Give a folder of files, or a DCAT catalogue." if error.kind == "not-rdf" else ""
        raise AutotagError(f"{source}: {error}{advice}") from error
    except OSError as error:
        raise AutotagError(f"{source}: {error.strerror}.") from error


def _list_remote(address: str, downloader: Downloader, count: Counter, kind: str) -> Listing:
    address = joined("", address.strip())
    if kind == "ckan":
        return list_portal(address, downloader, count)
    if kind == "dkan":
        return list_dkan(address, downloader, count)
    if kind == "feed":
        return _list_feed(address, downloader, count)
    if kind == "dcat":
        return list_catalogue(fetch_document(downloader, address, ACCEPT), downloader, count)
    if kind == "index":
        return list_index(address, fetch_document(downloader, address, "text/html"), downloader, count)
    return _detect(address, downloader, count)


def _detect(address: str, downloader: Downloader, count: Counter) -> Listing:
    try:
        return list_portal(address, downloader, count)
    except FileError as error:
        if error.kind in ("unreachable", "timeout"):
            raise
        api_error = error
    try:
        page = fetch_document(downloader, address, ACCEPT)
    except FileError as error:
        if error.kind == "not-found" and (listing := _other_portal(address, downloader, count)):
            return listing
        raise
    if rdf_syntax(page):
        return list_catalogue(page, downloader, count)
    if 'name="generator" content="ckan' in page.start:
        message = Message("This is a CKAN portal, but its API did not answer here. {why}", why=api_error.message)
        raise FileError(api_error.kind, message)
    if not says_index(page) and (listing := _other_portal(address, downloader, count)):
        return listing
    try:
        return list_index(address, page, downloader, count)
    except FileError as error:
        if error.kind != "not-an-index":
            raise
        raise FileError(error.kind, "This is not a CKAN portal, a DCAT catalogue or an index of files.") from error


def _other_portal(address: str, downloader: Downloader, count: Counter) -> Listing | None:
    for list_it in (_list_feed, list_dkan):
        with suppress(FileError):
            if (listing := list_it(address, downloader, count)).datasets:
                return listing
    return None


def _list_feed(address: str, downloader: Downloader, count: Counter) -> Listing:
    parts = urlsplit(address)
    root = parts._replace(path=_CATALOGUE_PAGE.sub("", parts.path, count=1), query="", fragment="").geturl()
    for feed in _FEEDS:
        try:
            listing = list_catalogue(fetch_document(downloader, f"{root}/{feed}", ACCEPT), downloader, count)
            return replace(listing, kind="feed")
        except FileError as error:
            if error.retry_after is not None:
                raise
    raise FileError("not-dcat", "The portal publishes no catalogue at the usual addresses.")
