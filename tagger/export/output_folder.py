"""A harvest's folder, which belongs to one source and to one run at a time."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import filelock
import sqlalchemy as sa
from sqlalchemy.engine import Connection

from tagger.errors import AutotagError
from tagger.export.output_files import DATASETS, OUTPUTS
from tagger.export.report.parts import PARTS
from tagger.formats import parse_settings, settings_text, update_file
from tagger.store.schema import dataset
from tagger.tables.text_files import read_text

DATABASE = "autotag.db"
RECORD = "harvest.toml"
VERSION = 1


@dataclass(frozen=True)
class Record:
    source: str
    kind: str = ""
    # The `fingerprint` when the files were last written.
    written: str = ""


def read_record(folder: Path, source: str) -> Record:
    """What the last run left, or a blank record for a new folder. Refuses a folder that holds other work."""
    path = folder / RECORD
    if not path.exists():
        if taken := [name for name in OUTPUTS if (folder / name).exists()]:
            raise AutotagError(f"{folder / taken[0]} is not from a harvest, and would be overwritten.")
        return Record(source)
    record = parse_settings(read_text(path), str(path), Record, VERSION)
    if record.source != source:
        raise AutotagError(f"{folder} holds a harvest of {record.source}. Give another folder, or edit {RECORD}.")
    return record


def write_record(folder: Path, record: Record) -> None:
    update_file(folder / RECORD, settings_text(record, VERSION).encode())


def fingerprint(folder: Path, db: Connection, *choices: object) -> str:
    """Changes with the results, the choices of how to write them, the release, and the files as they lie."""
    digest = hashlib.sha256(repr((version("ckanext-autotag"), choices)).encode())
    for row in db.execute(sa.select(dataset.c.digest, dataset.c.published_digest, dataset.c.tagged_at).order_by("id")):
        digest.update(repr(tuple(row)).encode())
    for path in chain((folder / name for name in OUTPUTS), (folder / DATASETS).glob("*"), (folder / PARTS).glob("*")):
        if path.is_file():
            state = path.stat()
            digest.update(repr((path.name, state.st_size, state.st_mtime_ns)).encode())
    return digest.hexdigest()[:32]


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / ".lock", blocking=False).acquire()
    except filelock.Timeout as error:
        raise AutotagError(f"Another harvest is writing to {folder}.") from error
    with held:
        yield
