"""The public datasets of a CKAN or DKAN portal, through its action API."""

import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from tagger.download.downloader import Downloader
from tagger.errors import FileError
from tagger.messages import Message
from tagger.sources.ckan_package import dataset_of, field_text
from tagger.sources.documents import Document, fetch_document, fetch_pages, received
from tagger.sources.listing import Counter, Gap, Listing, at_address
from tagger.tagging.records import Dataset

# A portal with a lower ceiling sends fewer.
PAGE_ROWS = 500
_PAGE = re.compile(r"(/dataset|/(?P<kind>organization|group)/(?P<name>[^/]+)|/api(/\d)?(/action(/\w+)?)?)?/*$")
_FACETS = ("organization", "groups", "tags", "res_format", "license_id")


def list_portal(address: str, downloader: Downloader, count: Counter) -> Listing:
    """Raises FileError where the address is not a portal's."""
    site, filters = _site_and_filters(address)
    datasets: dict[str, Dataset] = {}
    totals, start, gaps = set(), 0, []
    while True:
        try:
            packages, total = _search(site, filters, start, downloader)
        except FileError as error:
            if not start:
                raise
            said = Message("The portal stopped answering after {count} datasets. {why}", count=start, why=error.message)
            gaps.append(Gap("", said))
            break
        before = len(datasets)
        listed = (_dataset(each, site) for each in packages if isinstance(each, dict) and each.get("id"))
        datasets |= {each.id: each for each in listed}
        count(len(datasets))
        totals.add(total)
        start += len(packages)
        if start >= total or len(datasets) == before:
            break
    # A dataset deleted between two pages shifts the rest, so that another is never shown.
    if not gaps and (len(totals) > 1 or len(datasets) < max(totals)):
        counts = {"total": max(totals), "listed": len(datasets)}
        gaps.append(Gap("", Message("The portal counts {total} datasets, but listed {listed}.", **counts)))
    title, description = _about(site, downloader)
    return Listing("ckan", title, [each for each in datasets.values() if not each.private], gaps, description, site)


def list_dkan(address: str, downloader: Downloader, count: Counter) -> Listing:
    """DKAN copies CKAN's API without its search, and wraps each result in a list."""
    site, filters = _site_and_filters(address)
    if filters:
        raise FileError("not-ckan", "This portal cannot be searched, so give its address without a filter.")
    names = _action(site, "package_list", downloader)
    if not isinstance(names, list):
        raise FileError("not-ckan", "The answer is not a list of datasets.")
    datasets, gaps = [], []
    urls = [f"{site}/api/3/action/package_show?{urlencode({'id': name})}" for name in names]
    for url, outcome in fetch_pages(downloader, urls, "application/json"):
        try:
            result = _result(received(outcome))
            package = result[0] if isinstance(result, list) and result else result
            if not isinstance(package, dict) or not package.get("id"):
                raise FileError("not-ckan", "The answer is not a dataset.")
            datasets.append(_dataset(package, site))
        except FileError as error:
            gaps.append(Gap("", at_address(url, error.message)))
        count(len(datasets))
    public = sorted((each for each in datasets if not each.private), key=lambda each: each.id)
    return Listing("dkan", urlsplit(site).netloc, public, gaps, homepage=site)


def _site_and_filters(address: str) -> tuple[str, dict[str, str]]:
    """A portal's root, and the arguments of the search that the address shows in a browser."""
    parts = urlsplit(address)
    page = _PAGE.search(parts.path)
    assert page, "the pattern matches any path's end"
    asked = parse_qsl(parts.query)
    facets = [(name, value) for name, value in asked if name in _FACETS]
    if page["kind"]:
        facets.append(({"group": "groups"}.get(page["kind"], page["kind"]), unquote(page["name"])))
    filters = {
        "q": dict(asked).get("q", ""),
        "fq": " ".join(f"+{name}:{json.dumps(value, ensure_ascii=False)}" for name, value in facets),
    }
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path[: page.start()]}"
    return site, {name: value for name, value in filters.items() if value}


def _search(site: str, filters: dict[str, str], start: int, downloader: Downloader) -> tuple[list[Any], int]:
    result = _action(site, "package_search", downloader, **filters, rows=PAGE_ROWS, start=start, sort="id asc")
    if not isinstance(result, dict):
        raise FileError("not-ckan", "The answer is not from CKAN's API.")
    if not isinstance(result.get("results"), list) or not isinstance(result.get("count"), int):
        raise FileError("not-ckan", "The answer is not a list of datasets.")
    return result["results"], result["count"]


def _about(site: str, downloader: Downloader) -> tuple[str, str]:
    try:
        status = dict(_action(site, "status_show", downloader))
    except (FileError, TypeError, ValueError):
        status = {}
    return field_text(status.get("site_title")) or urlsplit(site).netloc, field_text(status.get("site_description"))


def _action(site: str, name: str, downloader: Downloader, **arguments: object) -> Any:
    url = f"{site}/api/3/action/{name}?{urlencode(arguments)}"
    return _result(fetch_document(downloader, url, "application/json"))


def _result(document: Document) -> Any:
    try:
        return json.loads(document.body)["result"]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise FileError("not-ckan", "The answer is not from CKAN's API.") from error


def _dataset(package: dict[str, Any], site: str) -> Dataset:
    # Its id is its IRI, as in every other kind of source.
    dataset = dataset_of(package, site)
    return replace(dataset, id=f"{site}/dataset/{quote(dataset.id)}")
