"""Temporary files for downloads and for what is unpacked from them."""

import os
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from tagger.errors import FileError
from tagger.messages import Message

PREFIX = "autotag-scratch-"
ABANDONED_AFTER = 6 * 3600


def scratch_file() -> Path:
    """A new empty file that only this user can read. The caller deletes it."""
    _sweep(tempfile.gettempdir())
    descriptor, name = tempfile.mkstemp(prefix=PREFIX)
    os.close(descriptor)
    return Path(name)


def no_room(error: OSError) -> FileError:
    message = Message("The temporary folder cannot be written to: {cause}.", cause=str(error.strerror))
    return FileError("no-space", message, retry_after=600)


@cache
def _sweep(folder: str) -> None:
    """A process that was killed could not delete its files."""
    for path in Path(folder).glob(f"{PREFIX}*"):
        with suppress(OSError):
            if path.lstat().st_mtime < time.time() - ABANDONED_AFTER:
                path.unlink()
