"""Getting the files of a batch of datasets, and reading only those not seen before."""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from sqlalchemy.engine import Engine

from tagger.download.downloader import Downloaded, Outcome, Request
from tagger.errors import FileError
from tagger.evidence.observation import OBSERVER_VERSION
from tagger.messages import Message
from tagger.pipeline.catalogue import Catalogue
from tagger.store.backlog import Task
from tagger.store.files import Check, StoredFile, address_of, last_checks, load_files, save_files
from tagger.tables.limits import MEGABYTE
from tagger.tables.outcomes import READER_VERSION
from tagger.tagging.inspection import GROUP_BYTES, GROUP_FILES, Inspected, Inspector, LocalFile
from tagger.tagging.records import Dataset, Failure, Resource

_RELEASE = version("ckanext-autotag")
MOST_TRIES = 6
# A dataset whose worker has died is read a file at a time. A file that was being read at two more deaths is to blame.
SUSPECTED = Failure("suspected", Message("The tagger stopped while it was reading this file."))
CRASHED = Failure("crashed", Message("Reading this file stopped the tagger, so it is skipped."))
# Seconds before a link that has just broken is tried again.
_BROKEN_LINK_PAUSE = 60
# Begins the `observer` of a file that an earlier release read, with the time when this one first tagged it.
_INHERITED = "inherited "


@dataclass(frozen=True)
class Ready:
    """Datasets that wait for no download, with the last try at each address, and their files."""

    tasks: list[Task]
    datasets: list[Dataset]
    checks: Mapping[str, Check]
    changed: dict[str, StoredFile]
    # In the store already, and good as they are.
    reused: dict[str, StoredFile]
    # Those of which nothing is new, because none of their downloads got its turn.
    unstarted: list[Task]


class DownloadBatch:
    """Give it the outcome of each of its `requests`, and take the datasets from it as they become ready."""

    def __init__(
        self, engine: Engine, inspector: Inspector, tasks: Sequence[Task], datasets: Sequence[Dataset], began: float
    ) -> None:
        self._engine, self._inspector = engine, inspector
        # Checks bear the time before the datasets were listed, so that a change made since is not taken as seen.
        self._began = began
        self._suspect = any(task.attempts for task in tasks)
        self._tasks = {task.dataset_id: task for task in tasks}
        self._datasets = {each.id: each for each in datasets}
        self._addresses = {each.id: set(map(address_of, each.resources)) for each in datasets}
        listed = [(self._tasks[each.id], address_of(r), r) for each in datasets for r in each.resources]
        with engine.connect() as db:
            known = last_checks(db, {address for _, address, _ in listed})
            self._files = load_files(db, (check.content_hash for check in known.values()))
        self.checks = {address: known.get(address, Check()) for _, address, _ in listed}
        self._local = {address for _, address, resource in listed if resource.local_version is not None}
        self._asked = {address: task.check_after for task, address, _ in listed}
        self._due = {address: resource for task, address, resource in listed if self._is_due(address, task)}
        self._forced = {address for task, address, _ in listed if task.force}
        self._awaited = self._due.keys() - self._local
        self._deferred: set[str] = set()
        # The hashes of the files that this batch has read or tagged, and of those among them that are not saved yet.
        self._fresh: set[str] = set()
        self._unsaved: set[str] = set()
        self._arrived: dict[str, tuple[Check, LocalFile]] = {}
        self._arrived_bytes = 0
        self._held = ExitStack()

    def requests(self) -> dict[str, Request]:
        awaited = ((address, each) for address, each in self._due.items() if address in self._awaited)
        return {address: Request(each.url, *self._validators(address)) for address, each in awaited}

    def take_local_files(self, catalogue: Catalogue) -> None:
        for address, resource in self._due.items():
            if address in self._local:
                self._take_local(address, resource, catalogue)

    def receive(self, address: str, outcome: Outcome) -> None:
        self._awaited.remove(address)
        if isinstance(outcome, FileError):
            self._fail(address, outcome)
        elif isinstance(outcome, Downloaded):
            self._held.enter_context(outcome)
            check = Check(self._began, outcome.content_hash, outcome.etag, outcome.last_modified, origin=outcome.origin)
            self._take(address, check, LocalFile(outcome.path, truncated=outcome.truncated))
        else:
            self._settle(address, self.checks[address])

    def take_ready(self) -> Ready:
        self._read_arrived()
        tasks, unstarted = list[Task](), list[Task]()
        for dataset_id in list(self._tasks):
            due = self._addresses.get(dataset_id, set()) & self._due.keys()
            if not due & self._awaited:
                (unstarted if due and due <= self._deferred else tasks).append(self._tasks.pop(dataset_id))
        datasets = [self._datasets[task.dataset_id] for task in tasks if task.dataset_id in self._datasets]
        hashes = {self.checks[address].content_hash for each in datasets for address in self._addresses[each.id]}
        wanted = [content_hash for content_hash in self._files if content_hash in hashes]
        self._retag_outdated(wanted)
        changed = {each: self._files[each] for each in wanted if each in self._unsaved}
        self._unsaved -= changed.keys()
        reused = {each: self._files[each] for each in wanted if each not in changed}
        return Ready(tasks, datasets, self.checks, changed, reused, unstarted)

    def close(self) -> None:
        self._held.close()

    def _is_due(self, address: str, task: Task) -> bool:
        check = self.checks[address]
        if check.retry_at is not None:
            # A host that asked for a pause still gets it, from the schedule.
            return check.retry_at <= time.time() or check.checked_at < task.check_after
        lost = check.content_hash and not check.failure and not self._serves(address)
        return bool(lost) or check.checked_at <= task.check_after

    def _serves(self, address: str) -> bool:
        """Whether the stored observation will do, so long as the file has not changed.

        One from an earlier release does for the first retag, so that an upgrade downloads nothing. The next check
        reads the file afresh.
        """
        content_hash = self.checks[address].content_hash
        if self._is_current(content_hash):
            return True
        stored = self._files.get(content_hash or "")
        # Of several tables, one may be a hidden sheet, which must go at once.
        if not stored or address in self._local or len(stored.observed) != 1 or stored.observed[0].truncated:
            return False
        inherited = stored.observer.startswith(_INHERITED)
        return not inherited or self._asked[address] <= float(stored.observer.removeprefix(_INHERITED))

    def _is_current(self, content_hash: str | None) -> bool:
        stored = self._files.get(content_hash or "")
        return stored is not None and stored.observer in (self._observer(limited=False), self._observer(limited=True))

    def _observer(self, *, limited: bool) -> str:
        """What an observation depends on. The release and its limits count only where a file was not read whole."""
        versions = f"{OBSERVER_VERSION}.{READER_VERSION}"
        return f"{versions} {_RELEASE} {self._inspector.limits}" if limited else versions

    def _validators(self, address: str) -> tuple[str | None, str | None, str | None]:
        check = self.checks[address]
        trusted = address not in self._forced and self._serves(address)
        return (check.etag, check.last_modified, check.origin) if trusted else (None, None, None)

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
        self._arrived[address] = check, file
        self._arrived_bytes += file.path.stat().st_size
        if len(self._arrived) >= GROUP_FILES or self._arrived_bytes >= GROUP_BYTES:
            self._read_arrived()

    def _unread(self) -> dict[str, LocalFile]:
        """Those of the files that have arrived of which the store holds no observation that will do."""
        if unknown := {check.content_hash for check, _ in self._arrived.values()} - self._files.keys():
            with self._engine.connect() as db:
                self._files |= load_files(db, unknown)
        unread = {}
        for address, (check, file) in self._arrived.items():
            content_hash = check.content_hash or ""
            blamed = self._suspect and self._files.get(content_hash, StoredFile("")).failure == CRASHED
            again = address in self._forced and content_hash not in self._fresh and not blamed
            if again or not self._is_current(content_hash):
                unread[content_hash] = file
        return unread

    def _read_arrived(self) -> None:
        failed = {}
        for content_hash, outcome in self._inspect(self._unread()):
            if isinstance(outcome, FileError) and outcome.retry_after is not None:
                failed[content_hash] = outcome
            else:
                self._keep(content_hash, outcome)
        for address, (check, _) in self._arrived.items():
            if check.content_hash in failed:
                self._fail(address, failed[check.content_hash])
            else:
                self._settle(address, check)
        self._arrived, self._arrived_bytes = {}, 0
        self._held.close()

    def _inspect(self, unread: Mapping[str, LocalFile]) -> Iterator[tuple[str, Inspected | FileError]]:
        if not self._suspect:
            yield from zip(unread, self._inspector.files(unread.values()), strict=True)
            return
        for content_hash, file in unread.items():
            # If this process dies on the file, the next worker finds that already recorded.
            before = self._files.get(content_hash, StoredFile(""))
            blamed = StoredFile(self._observer(limited=True), failure=CRASHED)
            self._save_now(content_hash, blamed if before.failure == SUSPECTED else StoredFile("", failure=SUSPECTED))
            try:
                outcome = next(self._inspector.files([file]))
            except (KeyboardInterrupt, SystemExit):
                self._save_now(content_hash, before)
                raise
            self._save_now(content_hash, StoredFile("") if before.failure == SUSPECTED else before)
            yield content_hash, outcome

    def _save_now(self, content_hash: str, stored: StoredFile) -> None:
        with self._engine.begin() as db:
            save_files(db, {content_hash: stored})

    def _keep(self, content_hash: str, outcome: Inspected | FileError) -> None:
        self._files[content_hash] = self._stored(outcome)
        self._fresh.add(content_hash)
        self._unsaved.add(content_hash)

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
            now, tries = self._began, self.checks[address].tries + 1 if failure else 0
            self.checks[address] = replace(
                check, checked_at=now, read_at=now, failure=failure, tries=tries, retry_at=None
            )

    def _fail(self, address: str, error: FileError) -> None:
        earlier, now, failure = self.checks[address], time.time(), Failure(error.kind, error.message)
        pause = error.retry_after
        if error.kind == "not-found" and earlier.content_hash and address not in self._local:
            # A file that was there before is often only being replaced.
            pause = _BROKEN_LINK_PAUSE
        if pause is None:
            self.checks[address] = Check(self._began, failure=failure, tries=earlier.tries + 1)
        elif error.kind == "deferred":
            self._deferred.add(address)
            self.checks[address] = replace(earlier, retry_at=now + pause)
        elif error.kind == "host-busy":
            # It was not asked for, so this is no try. A request for a pause that it got itself stays on record.
            asked = earlier.failure if earlier.failure and earlier.failure.kind == "busy" else failure
            self.checks[address] = replace(earlier, checked_at=self._began, failure=asked, retry_at=now + pause)
        else:
            # Once it has been given up, the next request for it starts a new round of tries.
            in_round = earlier.tries % MOST_TRIES
            retry_at = now + max(pause, 16**in_round) if in_round + 1 < MOST_TRIES else None
            self.checks[address] = replace(
                earlier, checked_at=self._began, failure=failure, tries=earlier.tries + 1, retry_at=retry_at
            )

    def _retag_outdated(self, hashes: Sequence[str]) -> None:
        for content_hash in hashes:
            stored = self._files[content_hash]
            observer = stored.observer
            if not self._is_current(content_hash) and not observer.startswith(_INHERITED):
                observer = f"{_INHERITED}{time.time()}"
            if stored.observed and (stored.model, stored.observer) != (self._inspector.model.id, observer):
                self._keep(content_hash, replace(self._inspector.again(stored.observed), skipped=stored.skipped))
                self._files[content_hash] = replace(self._files[content_hash], observer=observer)


def _hash_of(path: Path) -> str:
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while chunk := file.read(MEGABYTE):
                digest.update(chunk)
    except OSError as error:
        raise FileError("not-found", Message("The file could not be opened: {cause}.", cause=error.strerror)) from error
    return digest.hexdigest()
