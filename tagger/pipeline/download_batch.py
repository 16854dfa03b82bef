"""Getting the files of a batch of datasets, and reading only those not seen before."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from sqlalchemy.engine import Engine

from tagger.download.downloader import Downloaded, Downloader, Request
from tagger.errors import FileError
from tagger.evidence.observation import OBSERVER_VERSION
from tagger.pipeline.catalogue import Catalogue
from tagger.store.backlog import Task
from tagger.store.files import Check, StoredFile, address_of, last_checks, load_files, save_files
from tagger.tables.outcomes import READER_VERSION
from tagger.tagging.inspection import GROUP_BYTES, GROUP_FILES, Inspected, Inspector, LocalFile
from tagger.tagging.records import Dataset, Failure, Resource

_RELEASE = version("ckanext-autotag")
MOST_TRIES = 6
# A batch that has died this often is read a file at a time, to find the one to blame.
SUSPECT_ATTEMPTS = 2
CRASHED = Failure("crashed", "Reading this file stopped the tagger, so it is skipped.")


class DownloadBatch:
    """One batch's work. Afterwards `checks` has the last try at each address, and `changed` the files to save."""

    def __init__(
        self, engine: Engine, inspector: Inspector, tasks: Sequence[Task], datasets: Sequence[Dataset], began: float
    ) -> None:
        self._engine, self._inspector = engine, inspector
        # Checks bear the time before the datasets were listed, so that a change made since is not taken as seen.
        self._began = began
        self._suspect = any(task.attempts >= SUSPECT_ATTEMPTS for task in tasks)
        by_id = {task.dataset_id: task for task in tasks}
        listed = [(by_id[each.id], address_of(r), r) for each in datasets for r in each.resources]
        with engine.connect() as db:
            known = last_checks(db, {address for _, address, _ in listed})
            self._files = load_files(db, (check.content_hash for check in known.values()))
        self.checks = {address: known.get(address, Check()) for _, address, _ in listed}
        self.changed: dict[str, StoredFile] = {}
        self._local = {address for _, address, resource in listed if resource.local_version is not None}
        self._due = {address: resource for task, address, resource in listed if self._is_due(address, task)}
        self._forced = {address for task, address, _ in listed if task.force}
        self._unread: dict[str, LocalFile] = {}
        self._arrived: dict[str, Check] = {}
        self._held = ExitStack()

    def run(self, catalogue: Catalogue, downloader: Downloader, seconds: float) -> None:
        with self._held:
            requests = {}
            for address, resource in self._due.items():
                if resource.local_version is None:
                    requests[Request(resource.url, *self._validators(address))] = address
                else:
                    self._take_local(address, resource, catalogue)
            for request, outcome in downloader.fetch_all(requests, seconds):
                address = requests[request]
                if isinstance(outcome, FileError):
                    self._fail(address, outcome)
                elif isinstance(outcome, Downloaded):
                    self._held.enter_context(outcome)
                    check = Check(self._began, outcome.content_hash, outcome.etag, outcome.last_modified)
                    self._take(address, check, LocalFile(outcome.path, truncated=outcome.truncated))
                else:
                    self._settle(address, self.checks[address])
            self._read_unread()
        self._retag_outdated()

    def reused(self) -> dict[str, StoredFile]:
        """The files that were in the store already, and serve as they are."""
        wanted = {check.content_hash for check in self.checks.values()} - self.changed.keys()
        return {content_hash: stored for content_hash, stored in self._files.items() if content_hash in wanted}

    def _is_due(self, address: str, task: Task) -> bool:
        check = self.checks[address]
        if check.retry_at is not None:
            # Queuing a dataset again does not cut short the wait that a server asked for.
            at_once = task.force or address in self._local
            return check.retry_at <= time.time() or (at_once and check.checked_at < task.check_after)
        lost = check.content_hash and not check.failure and not self._is_current(check.content_hash)
        return bool(lost) or check.checked_at <= task.check_after

    def _is_current(self, content_hash: str | None) -> bool:
        stored = self._files.get(content_hash or "")
        return stored is not None and stored.observer in (self._observer(limited=False), self._observer(limited=True))

    def _observer(self, *, limited: bool) -> str:
        """What an observation depends on. The release and its limits count only where a file was not read whole."""
        versions = f"{OBSERVER_VERSION}.{READER_VERSION}"
        return f"{versions} {_RELEASE} {self._inspector.limits}" if limited else versions

    def _validators(self, address: str) -> tuple[str | None, str | None]:
        check = self.checks[address]
        trusted = address not in self._forced and self._is_current(check.content_hash)
        return (check.etag, check.last_modified) if trusted else (None, None)

    def _take_local(self, address: str, resource: Resource, catalogue: Catalogue) -> None:
        if resource.local_version == self._validators(address)[0]:
            self._settle(address, self.checks[address])
            return
        try:
            path = self._held.enter_context(catalogue.local_file(resource))
            content_hash = _hash_of(path)
        except FileError as error:
            self._fail(address, error)
        else:
            self._take(address, Check(self._began, content_hash, resource.local_version), LocalFile(path))

    def _take(self, address: str, check: Check, file: LocalFile) -> None:
        content_hash = check.content_hash or ""
        if content_hash not in self._files:
            with self._engine.connect() as db:
                self._files |= load_files(db, [content_hash])
        blamed = self._suspect and self._files.get(content_hash, StoredFile("")).failure == CRASHED
        again = address in self._forced and content_hash not in self.changed and not blamed
        if again or not self._is_current(content_hash):
            self._unread[content_hash] = file
        self._arrived[address] = check
        waiting = sum(each.path.stat().st_size for each in self._unread.values())
        if not self._unread or len(self._unread) >= GROUP_FILES or waiting >= GROUP_BYTES:
            self._read_unread()

    def _read_unread(self) -> None:
        failed = {}
        for content_hash, outcome in self._inspect():
            if isinstance(outcome, FileError) and outcome.retry_after is not None:
                failed[content_hash] = outcome
            else:
                self._files[content_hash] = self.changed[content_hash] = self._stored(outcome)
        for address, check in self._arrived.items():
            if check.content_hash in failed:
                self._fail(address, failed[check.content_hash])
            else:
                self._settle(address, check)
        self._unread, self._arrived = {}, {}
        self._held.close()

    def _inspect(self) -> Iterator[tuple[str, Inspected | FileError]]:
        if not self._suspect:
            yield from zip(self._unread, self._inspector.files(self._unread.values()), strict=True)
            return
        for content_hash, file in self._unread.items():
            # If this process dies on the file, the next worker finds the blame already recorded.
            self._save_now(content_hash, StoredFile(self._observer(limited=True), failure=CRASHED))
            yield content_hash, next(self._inspector.files([file]))
            self._save_now(content_hash, self._files.get(content_hash, StoredFile("")))

    def _save_now(self, content_hash: str, stored: StoredFile) -> None:
        with self._engine.begin() as db:
            save_files(db, {content_hash: stored})

    def _stored(self, outcome: Inspected | FileError) -> StoredFile:
        if isinstance(outcome, FileError):
            return StoredFile(self._observer(limited=True), failure=Failure(outcome.kind, outcome.message))
        observer = self._observer(limited=any(table.truncated for table in outcome.observed))
        return StoredFile(observer, outcome.observed, self._inspector.model.id, outcome.tagged, skipped=outcome.skipped)

    def _settle(self, address: str, check: Check) -> None:
        failure = self._files[check.content_hash or ""].failure
        earlier = self._files.get(self.checks[address].content_hash or "")
        if failure and failure.kind == "web-page" and earlier and earlier.observed and address not in self._local:
            # A server that is down often answers with a page that says so.
            self._fail(address, FileError(failure.kind, failure.message, retry_after=0))
        else:
            self.checks[address] = replace(check, checked_at=self._began, failure=failure, tries=0, retry_at=None)

    def _fail(self, address: str, error: FileError) -> None:
        earlier, now, failure = self.checks[address], time.time(), Failure(error.kind, error.message)
        if error.retry_after is None:
            self.checks[address] = Check(self._began, failure=failure)
        elif error.kind == "deferred":
            self.checks[address] = replace(earlier, retry_at=now + error.retry_after)
        else:
            tries = earlier.tries + 1
            retry_at = now + max(error.retry_after, 16**earlier.tries) if tries < MOST_TRIES else None
            self.checks[address] = replace(
                earlier, checked_at=self._began, failure=failure, tries=tries % MOST_TRIES, retry_at=retry_at
            )

    def _retag_outdated(self) -> None:
        for content_hash in {check.content_hash or "" for check in self.checks.values()}:
            stored = self._files.get(content_hash)
            if stored and stored.model not in ("", self._inspector.model.id) and self._is_current(content_hash):
                self.changed[content_hash] = self._stored(
                    replace(self._inspector.again(stored.observed), skipped=stored.skipped)
                )


def _hash_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise FileError("not-found", f"The file could not be opened: {error.strerror}.") from error
