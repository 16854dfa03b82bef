"""Ends a transfer that takes too long. A socket's own timeout cannot: each byte of a slow drip resets it."""

import http.client
import io
import threading
import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from tagger.errors import FileError
from tagger.messages import Message

SLOWEST_BYTES_A_SECOND = 1024


@dataclass
class Pace:
    seconds: float
    # How far a server may fall behind the slowest rate.
    grace: float
    abandoned: threading.Event
    started: float = field(default_factory=time.monotonic)
    received: int = 0

    def check(self) -> None:
        allowed = min(self.seconds, self.grace + self.received / SLOWEST_BYTES_A_SECOND)
        elapsed = time.monotonic() - self.started
        if elapsed > allowed or self.abandoned.is_set():
            message = Message(
                "The server was too slow: the download was stopped after {seconds} seconds.", seconds=round(elapsed)
            )
            raise FileError("timeout", message, retry_after=3600)


# Connections are pooled, so the pace belongs to the thread that is using one.
current_pace: ContextVar[Pace] = ContextVar("pace")


class _PacedStream(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._pace = current_pace.get()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._pace.check()
        count = self._stream.readinto(buffer)
        self._pace.received += count
        return count

    def close(self) -> None:
        self._stream.close()
        super().close()


class PacedResponse(http.client.HTTPResponse):
    """Checks the pace at each read from the socket, so headers and chunk sizes are covered as well as the body."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fp = io.BufferedReader(_PacedStream(self.fp.detach()))
