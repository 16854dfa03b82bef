"""The public datasets of a CKAN portal, through its action API."""

import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from tagger.download.downloader import Downloader
from tagger.errors import FileError
from tagger.sources.ckan_package import dataset_of, field_text
from tagger.sources.documents import fetch_document
from tagger.sources.listing import Counter, Gap, Listing
from tagger.tagging.records import Dataset

# A portal with a lower ceiling sends fewer.
PAGE_ROWS = 500


def list_portal(address: str, downloader: Downloader, count: Counter) -> Listing:
    """Raises FileError where the address is not a portal's."""
    parts = urlsplit(address)
    path = re.sub(r"(/dataset|/api(/\d)?(/action(/\w+)?)?)?/*$", "", parts.path, count=1)
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
    datasets: dict[str, Dataset] = {}
    totals, start, gaps = set(), 0, []
    while True:
        try:
            packages, total = _search(site, start, downloader)
        except FileError as error:
            if not start:
                raise
            gaps.append(Gap("", f"The portal stopped answering after {start} datasets. {error}"))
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
        gaps.append(Gap("", f"The portal counts {max(totals)} datasets, but listed {len(datasets)}."))
    title, description = _about(site, downloader)
    return Listing("ckan", title, [each for each in datasets.values() if not each.private], gaps, description, site)


def _search(site: str, start: int, downloader: Downloader) -> tuple[list[Any], int]:
    result = _action(site, "package_search", downloader, rows=PAGE_ROWS, start=start, sort="id asc")
    if not isinstance(result.get("results"), list) or not isinstance(result.get("count"), int):
        raise FileError("not-ckan", "The answer is not a list of datasets.")
    return result["results"], result["count"]


def _about(site: str, downloader: Downloader) -> tuple[str, str]:
    try:
        status = _action(site, "status_show", downloader)
    except FileError:
        status = {}
    return field_text(status.get("site_title")) or urlsplit(site).netloc, field_text(status.get("site_description"))


def _action(site: str, name: str, downloader: Downloader, **arguments: object) -> dict[str, Any]:
    document = fetch_document(downloader, f"{site}/api/3/action/{name}?{urlencode(arguments)}", "application/json")
    try:
        return dict(json.loads(document.body)["result"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise FileError("not-ckan", "The answer is not from CKAN's API.") from error


def _dataset(package: dict[str, Any], site: str) -> Dataset:
    # Its id is its IRI, as in every other kind of source.
    dataset = dataset_of(package, site)
    return replace(dataset, id=f"{site}/dataset/{quote(dataset.id)}")
