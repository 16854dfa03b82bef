"""Shares a few threads among many hosts."""

import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlsplit

from tagger.download.outcomes import Downloaded, Outcome, Request
from tagger.download.settings import DownloadSettings
from tagger.errors import FileError
from tagger.messages import Message

# A host that fails in these ways so many times running is left alone for now.
HOST_FAILURES = ("unreachable", "timeout")
HOST_PATIENCE = 4

Fetch = Callable[[Request, threading.Event], Outcome]
Key = TypeVar("Key")


@dataclass(frozen=True)
class _Waiting(Generic[Key]):
    key: Key
    request: Request
    start_by: float


class Schedule(Generic[Key]):
    """Requests may be added at any time. Each ends in one outcome, which `take` gives with the request's key."""

    def __init__(self, fetch: Fetch, settings: DownloadSettings) -> None:
        self._fetch = fetch
        self._settings = settings
        self._waiting: dict[str, deque[_Waiting[Key]]] = {}
        self._running: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()
        # When each host with a download under way last ended one, or was first asked.
        self._heard: dict[str, float] = {}
        # Until when, in seconds since the epoch, each host has asked to be left alone.
        self._paused: dict[str, float] = {}
        self._finished: deque[tuple[Key, Outcome | Exception]] = deque()
        self._changed = threading.Condition()
        self._closed = threading.Event()

    def add(self, requests: dict[Key, Request], seconds: float = math.inf) -> None:
        """Those not started after `seconds` end with a FileError of kind `deferred`."""
        start_by = time.monotonic() + seconds
        with self._changed:
            for key, request in requests.items():
                self._waiting.setdefault(_host(request.url), deque()).append(_Waiting(key, request, start_by))
            self._start_more()

    def pause(self, url: str, until: float) -> None:
        """Ask nothing of this address's host before then. Its requests end with a FileError of kind `host-busy`."""
        with self._changed:
            self._paused[_host(url)] = max(until, self._paused.get(_host(url), 0))

    def take(self, seconds: float = math.inf, *, silence: float = math.inf) -> tuple[Key, Outcome] | None:
        """The next outcome. None if none is left, after `seconds`, or once all hosts have been quiet for `silence`."""
        until = time.monotonic() + seconds
        with self._changed:
            while True:
                self._defer_late()
                self._start_more()
                if self._finished:
                    key, outcome = self._finished.popleft()
                    if isinstance(outcome, Exception) and not isinstance(outcome, FileError):
                        raise outcome
                    return key, outcome
                if not self._running:
                    return None
                limit = min(until, max(self._heard[host] for host in self._running) + silence)
                if time.monotonic() >= limit:
                    return None
                wake = min([limit, *(queue[0].start_by for queue in self._waiting.values())])
                self._changed.wait(min(wake - time.monotonic(), threading.TIMEOUT_MAX))

    def close(self) -> None:
        """Stop every download, and delete the files that were not taken."""
        with self._changed:
            self._closed.set()
            self._waiting.clear()
            self._delete_finished()

    def _defer_late(self) -> None:
        now = time.monotonic()
        for host, queue in list(self._waiting.items()):
            while queue and queue[0].start_by <= now:
                late = FileError("deferred", Message("The download has not been started yet."), retry_after=1)
                self._finished.append((queue.popleft().key, late))
            if not queue:
                del self._waiting[host]

    def _start_more(self) -> None:
        for paused, until in list(self._paused.items()):
            if (left := until - time.time()) <= 0:
                del self._paused[paused]
            elif paused in self._waiting:
                self._hand_back(paused, FileError("host-busy", Message("The server asked for fewer requests."), left))
        while (host := self._next_host()) is not None:
            # The host goes to the back of the line.
            queue = self._waiting.pop(host)
            waiting = queue.popleft()
            if queue:
                self._waiting[host] = queue
            if host not in self._running:
                self._heard[host] = time.monotonic()
            self._running[host] += 1
            threading.Thread(target=self._run, args=(host, waiting), daemon=True).start()

    def _next_host(self) -> str | None:
        running, total = self._running.total(), self._settings.total
        # Files that the caller has not taken yet fill the disk.
        if running >= total or running + len(self._finished) >= 2 * total:
            return None
        # Half the threads are kept for hosts that have none, so that a few slow hosts cannot take them all.
        most = self._settings.per_host if running < total / 2 else 1
        idle = next((host for host in self._waiting if host not in self._running), None)
        roomy = (host for host in self._waiting if self._running[host] < most and not self._failures[host])
        return idle or next(roomy, None)

    def _run(self, host: str, waiting: _Waiting[Key]) -> None:
        outcome: Outcome | Exception
        try:
            outcome = self._fetch(waiting.request, self._closed)
        except Exception as error:
            outcome = error
        with self._changed:
            self._running -= Counter([host])
            self._heard[host] = time.monotonic()
            self._finished.append((waiting.key, outcome))
            if isinstance(outcome, FileError) and outcome.kind in HOST_FAILURES:
                self._failures[host] += 1
                if self._failures[host] >= HOST_PATIENCE:
                    self._hand_back(host, outcome)
            else:
                self._failures[host] = 0
            if isinstance(outcome, FileError) and outcome.kind == "busy":
                self.pause(waiting.request.url, time.time() + (outcome.retry_after or 0))
            if self._closed.is_set():
                self._delete_finished()
            self._changed.notify()
            self._start_more()

    def _hand_back(self, host: str, reason: FileError) -> None:
        self._finished.extend((waiting.key, reason) for waiting in self._waiting.pop(host, ()))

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
