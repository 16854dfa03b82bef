"""A temporary folder for each job, so that the downloads of one that was killed do not stay for ever."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = "autotag-job-"


@contextmanager
def scratch_folder() -> Iterator[None]:
    usual = tempfile.tempdir
    with ExitStack() as held:
        # Where no folder can be made, each download fails with that reason and is tried again later.
        with suppress(OSError):
            _remove_abandoned(Path(tempfile.gettempdir()))
            folder = held.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX))
            held.enter_context(_lock(Path(folder), fcntl.LOCK_EX))
            tempfile.tempdir = folder
        try:
            yield
        finally:
            tempfile.tempdir = usual


def _remove_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{_PREFIX}*"):
        # An empty one may be new, and about to be locked.
        with suppress(OSError):
            if any(folder.iterdir()):
                with _lock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(folder)


@contextmanager
def _lock(folder: Path, how: int) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, how)
        yield
    finally:
        os.close(handle)
