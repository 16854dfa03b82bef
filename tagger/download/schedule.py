"""Shares a few threads among many hosts."""

import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urlsplit

from tagger.download.outcomes import Downloaded, Outcome, Request
from tagger.download.settings import DownloadSettings
from tagger.errors import FileError

# A host that fails in these ways so many times running is left alone for now.
HOST_FAILURES = ("busy", "unreachable", "timeout")
HOST_PATIENCE = 5

Fetch = Callable[[Request, threading.Event], Outcome]


class Schedule:
    def __init__(
        self, requests: Iterable[Request], fetch: Fetch, settings: DownloadSettings, seconds: float | None
    ) -> None:
        self._fetch = fetch
        self._settings = settings
        self._stop_at = math.inf if seconds is None else time.monotonic() + seconds
        self._waiting: dict[str, deque[Request]] = {}
        for request in requests:
            self._waiting.setdefault(_host(request.url), deque()).append(request)
        self._running: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()
        self._finished: deque[tuple[Request, Outcome | Exception]] = deque()
        self._changed = threading.Condition()
        self._abandoned = threading.Event()

    def outcomes(self) -> Iterator[tuple[Request, Outcome]]:
        try:
            while finished := self._next_finished():
                request, outcome = finished
                if isinstance(outcome, Exception) and not isinstance(outcome, FileError):
                    raise outcome
                yield request, outcome
        finally:
            with self._changed:
                self._abandoned.set()
                self._waiting.clear()
                self._delete_finished()

    def _next_finished(self) -> tuple[Request, Outcome | Exception] | None:
        with self._changed:
            self._start_more()
            while not self._finished and self._running:
                left = self._stop_at - time.monotonic() if self._waiting else math.inf
                self._changed.wait(min(left, threading.TIMEOUT_MAX))
                self._start_more()
            return self._finished.popleft() if self._finished else None

    def _start_more(self) -> None:
        if time.monotonic() >= self._stop_at:
            for late in list(self._waiting):
                self._hand_back(late, FileError("deferred", "The download has not been started yet.", retry_after=1))
        while (host := self._next_host()) is not None:
            # The host goes to the back of the line.
            queue = self._waiting.pop(host)
            request = queue.popleft()
            if queue:
                self._waiting[host] = queue
            self._running[host] += 1
            threading.Thread(target=self._run, args=(host, request), daemon=True).start()

    def _next_host(self) -> str | None:
        running, total = self._running.total(), self._settings.total
        # Files that the caller has not taken yet fill the disk.
        if running >= total or running + len(self._finished) >= 2 * total:
            return None
        # Half the threads are kept for hosts that have none, so that a few slow hosts cannot take them all.
        most = self._settings.per_host if running < total / 2 else 1
        idle = next((host for host in self._waiting if host not in self._running), None)
        return idle or next((host for host in self._waiting if self._running[host] < most), None)

    def _run(self, host: str, request: Request) -> None:
        outcome: Outcome | Exception
        try:
            outcome = self._fetch(request, self._abandoned)
        except Exception as error:
            outcome = error
        with self._changed:
            self._running -= Counter([host])
            self._finished.append((request, outcome))
            if isinstance(outcome, FileError) and outcome.kind in HOST_FAILURES:
                self._failures[host] += 1
                if self._failures[host] >= HOST_PATIENCE:
                    self._hand_back(host, outcome)
            else:
                self._failures[host] = 0
            if self._abandoned.is_set():
                self._delete_finished()
            self._changed.notify()
            self._start_more()

    def _hand_back(self, host: str, reason: FileError) -> None:
        self._finished.extend((request, reason) for request in self._waiting.pop(host, ()))

    def _delete_finished(self) -> None:
        for _, outcome in self._finished:
            if isinstance(outcome, Downloaded):
                outcome.delete()
        self._finished.clear()


def _host(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        return f"{parts.hostname}:{parts.port}"
    except ValueError:
        return "invalid"
