"""A web server's listing of folders and files. Each folder that holds files is a dataset."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from html.parser import HTMLParser
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin, urlsplit

from protego import Protego

from tagger.download.downloader import Downloader
from tagger.errors import FileError
from tagger.messages import Message
from tagger.sources.documents import Document, fetch_document, fetch_pages, received
from tagger.sources.folders import file_resource, folder_dataset, is_clutter
from tagger.sources.listing import Counter, Gap, Listing, at_address, unconfirmed
from tagger.tagging.records import Dataset

MOST_FOLDERS = 200_000
DEEPEST = 16
_PAGE = re.compile(r"\.(s?html?|php|aspx?|jsp|cgi)$", re.I)
_NOT_DATA = re.compile(r"(\.(pdf|docx?|png|jpe?g|gif|svg)|(^|/)[^./]+)$", re.I)


def list_index(address: str, first: Document, downloader: Downloader, count: Counter) -> Listing:
    """Only links under the first page's folder are followed. Raises FileError where that page is no index."""
    root = _folder_of(first.url)
    crawl = _Crawl(root, _folder_of(address), _robots_rules(root, downloader))
    if not crawl.allows(root):
        raise FileError("robots", "The server's robots.txt asks crawlers to keep out of this folder.")
    waiting = crawl.read("", first)
    while waiting:
        pages, waiting = {root + path: path for path in waiting}, []
        for url, page in fetch_pages(downloader, pages, "text/html"):
            try:
                waiting += crawl.read(pages[url], received(page))
            except FileError as error:
                crawl.gaps.append(Gap(crawl.identifier + pages[url], at_address(url, error.message)))
            count(len(crawl.files))
    title = unquote(crawl.root.partition("://")[2].rstrip("/"))
    return Listing(
        "index",
        title,
        crawl.datasets(),
        crawl.gaps,
        homepage=crawl.root,
        identifier=crawl.identifier,
        partial=crawl.partial,
    )


def moved_ids(known: Sequence[str], listing: Listing) -> dict[str, str]:
    """The id that each known folder has at the index's new address. Empty if the address is the same."""
    listed = {each.id for each in listing.datasets}
    if all(each.startswith(listing.identifier) for each in known) or listed.intersection(known):
        return {}
    # Where the old address ended is not on record, so take the end at which most folders agree.
    first, last = min(known), max(known)
    ends = [slash.end() for slash in re.finditer("/", first) if last.startswith(first[: slash.end()])][2:]
    moves = ({each: listing.identifier + each[end:] for each in known} for end in ends)
    return max(moves, key=lambda ids: len(listed.intersection(ids.values())), default={})


def says_index(page: Document) -> bool:
    return bool(re.search(r"index of|directory listing|parent directory", page.start, re.I))


def _robots_rules(root: str, downloader: Downloader) -> Callable[[str], bool]:
    """As RFC 9309 has it: a missing file allows everything, and a server that fails to send it allows nothing."""
    try:
        text = fetch_document(downloader, urljoin(root, "/robots.txt"), "text/plain").body.decode(
            "utf-8-sig", "replace"
        )
    except FileError as error:
        if error.retry_after is not None:
            message = Message("Its robots.txt could not be read. {why}", why=error.message)
            raise FileError(error.kind, message) from error
        text = ""
    rules = Protego.parse(text)
    return lambda url: rules.can_fetch(url, downloader.settings.user_agent)


class _Crawl:
    """Paths are from the root and percent-encoded. A folder's ends with a slash."""

    def __init__(self, root: str, identifier: str, allows: Callable[[str], bool]) -> None:
        self.root, self.allows = root, allows
        # Ids follow the address as it was given, so that a new redirect does not replace every dataset.
        self.identifier = identifier
        self.files: dict[str, set[str]] = defaultdict(set)
        self.gaps: list[Gap] = []
        self.partial: set[str] = set()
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
        if not says_index(page) and all(_NOT_DATA.search(path) for path in paths):
            raise FileError("not-an-index", "This is not a listing of files.")
        if page.maybe_cut and not re.search(rb"</(html|body)>\s*$", page.body[-200:], re.I):
            self.gaps.append(unconfirmed(self.identifier + folder, here))
            self.partial.add(self.identifier + folder)
        if self._repeats_a_parent(folder, paths):
            return []
        inner = []
        for path in sorted(paths - self._seen):
            parent, slash, name = path.rpartition("/")
            if not self.allows(self.root + path):
                reason = at_address(self.root + path, Message("Left out, as the server's robots.txt asks."))
                self.gaps.append(Gap(self.identifier + path, reason, failed=False))
            elif name:
                self.files[parent + slash].add(name)
            elif len(self._seen) >= MOST_FOLDERS or path.count("/") > DEEPEST:
                limits = {"folders": MOST_FOLDERS, "levels": DEEPEST}
                reason = Message("An index is followed to {folders} folders and {levels} levels.", **limits)
                self.gaps.append(Gap(self.identifier + path, at_address(self.root + path, reason)))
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
