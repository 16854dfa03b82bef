"""A harvest's folder, which belongs to one source and to one run at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from tagger.errors import AutotagError
from tagger.export.folder import OUTPUTS
from tagger.tagging.settings import parse_settings, settings_text

DATABASE = "autotag.db"
RECORD = "harvest.toml"
VERSION = 1


@dataclass(frozen=True)
class Origin:
    source: str
    kind: str


def known_kind(folder: Path, source: str) -> str:
    """What the source was at the last run, or nothing for a new folder. Refuses a folder that holds other work."""
    path = folder / RECORD
    if not path.exists():
        if taken := [name for name in OUTPUTS if (folder / name).exists()]:
            raise AutotagError(f"{folder / taken[0]} is not from a harvest, and would be overwritten.")
        return ""
    origin = parse_settings(path.read_text(encoding="utf-8"), str(path), Origin, VERSION)
    if origin.source != source:
        raise AutotagError(f"{folder} holds a harvest of {origin.source}. Give another folder, or edit {RECORD}.")
    return origin.kind


@contextmanager
def occupied(folder: Path, origin: Origin) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise AutotagError(f"Another harvest is writing to {folder}.") from error
    try:
        if not known_kind(folder, origin.source):
            (folder / RECORD).write_text(settings_text(origin, VERSION), encoding="utf-8")
        yield
    finally:
        lock.release()
