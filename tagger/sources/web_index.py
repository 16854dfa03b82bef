"""A web server's listing of folders and files. Each folder that holds files is a dataset."""

import re
from collections import defaultdict
from contextlib import suppress
from html.parser import HTMLParser
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin, urlsplit

from tagger.download.downloader import Downloader, Request
from tagger.errors import FileError
from tagger.sources.documents import Document, received
from tagger.sources.folders import file_resource, folder_dataset, is_clutter
from tagger.sources.listing import Counter, Gap, Listing
from tagger.tagging.records import Dataset

MOST_FOLDERS = 200_000
DEEPEST = 16
_PAGE = re.compile(r"\.(s?html?|php|aspx?|jsp|cgi)$", re.I)
_NOT_DATA = re.compile(r"(\.(pdf|docx?|png|jpe?g|gif|svg)|(^|/)[^./]+)$", re.I)


def list_index(address: str, first: Document, downloader: Downloader, count: Counter) -> Listing:
    """Only links under the first page's folder are followed. Raises FileError where that page is no index."""
    crawl = _Crawl(_folder_of(first.url), _folder_of(address))
    waiting = crawl.read("", first)
    while waiting:
        requests = {Request(crawl.root + path, accept="text/html"): path for path in waiting}
        waiting = []
        for request, outcome in downloader.fetch_all(requests):
            try:
                waiting += crawl.read(requests[request], received(outcome))
            except FileError as error:
                crawl.gaps.append(Gap(crawl.identifier + requests[request], f"{request.url}: {error}"))
            count(len(crawl.files))
    title = unquote(crawl.root.partition("://")[2].rstrip("/"))
    return Listing("index", title, crawl.datasets(), crawl.gaps, homepage=crawl.root)


class _Crawl:
    """Paths are from the root and percent-encoded. A folder's ends with a slash."""

    def __init__(self, root: str, identifier: str) -> None:
        self.root = root
        # Ids follow the address as it was given, so that a new redirect does not replace every dataset.
        self.identifier = identifier
        self.files: dict[str, set[str]] = defaultdict(set)
        self.gaps: list[Gap] = []
        self._seen = {""}
        self._contents: dict[str, int] = {}

    def read(self, folder: str, page: Document) -> list[str]:
        """Note the page's files, and give the folders that are new."""
        here = _folder_of(page.url)
        if here != self.root + folder:
            raise FileError("moved", "The folder redirects elsewhere.")
        links = _Links(page.body.decode(errors="replace"))
        paths = {path for href in links.found if (path := self._path(here, href)) and not folder.startswith(path)}
        # A server that is down often answers with a page that says so, and may link to a notice.
        if not links.says_index and all(_NOT_DATA.search(path) for path in paths):
            raise FileError("not-an-index", "This is not a listing of files.")
        if self._repeats_a_parent(folder, paths):
            return []
        inner = []
        for path in sorted(paths - self._seen):
            parent, slash, name = path.rpartition("/")
            if name:
                self.files[parent + slash].add(name)
            elif len(self._seen) >= MOST_FOLDERS or path.count("/") > DEEPEST:
                reason = f"An index is followed to {MOST_FOLDERS} folders and {DEEPEST} levels."
                self.gaps.append(Gap(self.identifier + path, f"{self.root}{path}: {reason}"))
            else:
                self._seen.add(path)
                inner.append(path)
        return inner

    def datasets(self) -> list[Dataset]:
        top = unquote(self.root.rstrip("/").rpartition("/")[2])
        return [
            folder_dataset(
                self.identifier + folder,
                [unquote(part) for part in folder.split("/")[:-1]] or [top],
                (file_resource(self.root + folder + name, unquote(name)) for name in names),
                landing_page=self.root + folder,
            )
            for folder, names in sorted(self.files.items())
        ]

    def _path(self, here: str, href: str) -> str | None:
        with suppress(ValueError):
            url = urlsplit(urljoin(here, href.strip()))
            whole = f"{url.scheme}://{url.netloc.lower()}{_normal(url.path)}"
            path = whole.removeprefix(self.root)
            names = unquote(path).removesuffix("/").split("/")
            plain = all(name and not is_clutter(name) and "\\" not in name for name in names)
            # A query on a folder sorts it; on a file it is most often a flag that asks for a download.
            if whole.startswith(self.root) and plain and not _PAGE.search(path):
                return path
        return None

    def _repeats_a_parent(self, folder: str, paths: set[str]) -> bool:
        """A symbolic link to a folder above makes an index endless."""
        own = frozenset(path.removeprefix(folder) for path in paths if path.startswith(folder))
        self._contents[folder] = hash(own)
        parents = [folder[: slash.end()] for slash in re.finditer("^|/", folder)][:-1]
        return any(self._contents.get(parent) == hash(own) for parent in parents)


class _Links(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.found: list[str] = []
        self.says_index = bool(re.search(r"index of|directory listing|parent directory", page[:4096], re.I))
        try:
            self.feed(page)
        except AssertionError as error:
            # This is how the parser refuses a malformed declaration.
            raise FileError("not-an-index", "This is not valid HTML.") from error

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (href := dict(attrs).get("href")):
            self.found.append(href)


def _folder_of(address: str) -> str:
    url = urlsplit(address)
    path = _normal(url.path)
    folder = path.rpartition("/")[0] if _PAGE.search(path) else path.rstrip("/")
    return f"{url.scheme}://{url.netloc.lower().rpartition('@')[2]}{folder}/"


def _normal(path: str) -> str:
    """One spelling for each path, however the server chose to escape it."""
    return quote(unquote_to_bytes(path), safe="/!$&'()*+,;=:@")
