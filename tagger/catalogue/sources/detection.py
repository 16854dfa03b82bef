"""Telling which kind of catalogue a source is, and listing it."""

from pathlib import Path

from tagger.catalogue.download.downloader import Downloader
from tagger.catalogue.sources.ckan_portal import list_portal
from tagger.catalogue.sources.dcat import ACCEPT, list_catalogue
from tagger.catalogue.sources.documents import Document, fetch_document, read_bounded
from tagger.catalogue.sources.folders import list_folder
from tagger.catalogue.sources.listing import Counter, Listing
from tagger.catalogue.sources.rdf_documents import rdf_syntax
from tagger.catalogue.sources.web_index import list_index
from tagger.errors import AutotagError, FileError


def list_source(
    source: str | Path, downloader: Downloader, count: Counter, *, kind: str = "", skipped: Path | None = None
) -> Listing:
    """List a web address, or a path that the user typed.

    Give the `kind` that it was before, or a portal's error page could pass for a nearly empty index.
    """
    try:
        if isinstance(source, str):
            return _list_remote(source, downloader, count, kind)
        if source.is_dir():
            return list_folder(source, count, skipped)
        return list_catalogue(Document(source.resolve().as_uri(), read_bounded(source)), downloader, count)
    except FileError as error:
        raise AutotagError(f"{source}: {error}") from error
    except OSError as error:
        raise AutotagError(f"{source}: {error.strerror}.") from error


def _list_remote(address: str, downloader: Downloader, count: Counter, kind: str) -> Listing:
    if kind == "ckan":
        return list_portal(address, downloader, count)
    try:
        page = fetch_document(
            downloader, address, f"text/html, {ACCEPT}" if kind == "index" else f"{ACCEPT}, */*;q=0.1"
        )
        if kind == "dcat" or (not kind and rdf_syntax(page)):
            return list_catalogue(page, downloader, count)
    except FileError as error:
        # A portal's API may answer although its front page does not.
        if (
            not kind
            and error.kind not in ("unreachable", "timeout")
            and (portal := _portal(address, downloader, count))
        ):
            return portal
        raise
    if not kind and (portal := _portal(address, downloader, count)):
        return portal
    try:
        return list_index(page, downloader, count)
    except FileError as error:
        if kind:
            raise
        raise FileError(error.kind, "This is not a CKAN portal, a DCAT catalogue or an index of files.") from error


def _portal(address: str, downloader: Downloader, count: Counter) -> Listing | None:
    try:
        return list_portal(address, downloader, count)
    except FileError:
        return None
