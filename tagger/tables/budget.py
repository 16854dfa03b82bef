"""What is left of one resource's limits while it is read."""

import time
from contextlib import ExitStack
from pathlib import Path

from tagger.errors import FileError
from tagger.messages import Message
from tagger.tables.limits import MEGABYTE, Limits
from tagger.tables.scratch import scratch_file

# However many tables a resource has, no more than this of their text is kept in memory.
HELD_BYTES = 64 * MEGABYTE


class Budget:
    def __init__(self, limits: Limits, cleanup: ExitStack) -> None:
        self.limits = limits
        self.cleanup = cleanup
        self.unpacked = 0
        self._members = 0
        self._held = 0
        self._kept = 0
        self._deadline = time.monotonic() + limits.seconds

    def scratch_file(self) -> Path:
        return self.temporary(scratch_file())

    def temporary(self, path: Path) -> Path:
        self.cleanup.callback(path.unlink, missing_ok=True)
        return path

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise self.too_slow()
        return left

    def too_slow(self) -> FileError:
        return past_limit(Message("Reading this file takes more than {count:,} seconds", count=self.limits.seconds))

    def too_big(self) -> FileError:
        return past_limit(
            Message("This file unpacks to more than {size}", size=size_in_words(self.limits.unpacked_bytes))
        )

    def unpack(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > self.limits.unpacked_bytes:
            raise self.too_big()

    def open_members(self, count: int) -> None:
        self._members += count
        if self._members > self.limits.members:
            raise past_limit(Message("This archive holds more than {count:,} files", count=self.limits.members))

    def open_list(self) -> None:
        self._members += 1
        if self._members > self.limits.members:
            raise past_limit(Message("This file holds more than {count:,} lists of records", count=self.limits.members))

    def check_sheets(self, count: int) -> None:
        if count > self.limits.sheets:
            raise past_limit(Message("This file has more than {count:,} sheets or layers", count=self.limits.sheets))

    def check_cells(self, count: int) -> None:
        """Even an empty cell takes four bytes, and a few bytes of a file can stand for billions of them."""
        if 4 * count > self.limits.unpacked_bytes:
            raise self.too_big()

    def check_columns(self, count: int) -> None:
        if count > self.limits.columns:
            raise past_limit(Message("This table has more than {count:,} columns", count=self.limits.columns))

    def check_line(self, size: int) -> None:
        if size > self.limits.line_bytes:
            most = size_in_words(self.limits.line_bytes)
            raise past_limit(Message("This file has a line or record of more than {size}", size=most))

    def keep(self, size: int) -> None:
        """JSON that is not a list of records stays in memory, so all of it together counts as one record."""
        self._kept += size
        self.check_line(self._kept)

    def may_hold(self, size: int) -> bool:
        self._held += size
        return self._held <= HELD_BYTES


def past_limit(what: Message) -> FileError:
    return FileError("too-large", Message("{what}, which is past the limit.", what=what))


def size_in_words(size: int) -> Message:
    if size < MEGABYTE:
        return Message("{count:,} bytes", count=size)
    return Message("{count:,} MB", count=round(size / MEGABYTE))
