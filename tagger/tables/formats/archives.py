"""Unpacks zip and gzip files, within the limits."""

import errno
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BufferedIOBase
from pathlib import PurePosixPath
from typing import IO

from tagger.errors import FileError
from tagger.messages import Message
from tagger.tables.budget import past_limit
from tagger.tables.kinds import DOCUMENT, SLIDES, damaged, damaged_workbook, encrypted, not_a_table
from tagger.tables.limits import MEGABYTE
from tagger.tables.source import Source

# No real table of this size packs so well, so the rest need not be unpacked to know that it is past the limit.
BOMB_BYTES, BOMB_RATIO = 256 * MEGABYTE, 200
_DOCUMENTS = {"word/document.xml": DOCUMENT, "ppt/presentation.xml": SLIDES}
# The files of one shapefile: those that are read with it, and its indexes, styles and notes.
_COMPANIONS = (".dbf", ".shx", ".prj", ".cpg")
_EXTRAS = (".sbn", ".sbx", ".qix", ".fix", ".qpj", ".qmd", ".qml", ".cst", ".ain", ".aih", ".atx", ".shp.xml")
_DAMAGED_MEMBER = Message("This file is damaged, and cannot be unpacked.")
_GTFS = {"stops.txt", "routes.txt", "trips.txt"}


def gunzipped(source: Source) -> Source:
    with _opening(damaged("gzip")), gzip.open(source.path) as packed:
        return _unpacked(packed, source, source.name)


def is_workbook(source: Source) -> bool:
    """Office files are zips too. Those that are not spreadsheets are refused."""
    with _zip(source) as archive:
        names = {name.replace("\\", "/").lower() for name in archive.namelist()}
        for name, what in _DOCUMENTS.items():
            if name in names:
                raise not_a_table(what, "document")
        if {"mimetype", "content.xml"} <= names:
            with archive.open("mimetype") as member:
                kind = member.read(100)
            if b"spreadsheet" not in kind:
                raise not_a_table(SLIDES if b"presentation" in kind else DOCUMENT, "document")
        elif not names & {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}:
            return False
        _check_size(sum(member.file_size for member in archive.infolist()), source)
        return True


def unzipped(source: Source) -> list[Source]:
    """The members that could be unpacked. The others are noted as skipped."""
    with _zip(source) as archive:
        members = [member for member in archive.infolist() if not member.is_dir() and not _is_hidden(member.filename)]
        source.budget.open_members(len(members))
        _check_size(sum(member.file_size for member in members), source)
        if members and all(member.flag_bits & 1 for member in members):
            raise encrypted()
        parts = []
        for member in members:
            name = source.name_of(member.filename)
            try:
                if member.flag_bits & 1:
                    raise encrypted()
                with _opening(FileError("damaged", _DAMAGED_MEMBER)), archive.open(member) as packed:
                    parts.append(_unpacked(packed, source, name))
            except FileError as error:
                source.skip(name, error)
    if _GTFS.issubset(PurePosixPath(part.name).name for part in parts):
        return [replace(part, headed=True) for part in parts]
    return _with_companions(parts)


def _with_companions(members: list[Source]) -> list[Source]:
    by_name = {member.name.lower(): member for member in members}
    for main in (".shp", ".dbf"):
        for name in [name for name in by_name if name.endswith(main)]:
            stem = name.removesuffix(main)
            others = [end for end in (*_COMPANIONS, *_EXTRAS) if end != main and stem + end in by_name]
            by_name[name] = replace(by_name[name], companions={end: by_name.pop(stem + end) for end in others})
    # Names may differ in nothing but case, or not at all.
    last = {member.name.lower(): member.path for member in members}
    kept = (by_name.get(m.name.lower()) if last[m.name.lower()] == m.path else m for m in members)
    return [member for member in kept if member]


@contextmanager
def _zip(source: Source) -> Iterator[zipfile.ZipFile]:
    # zipfile reads the whole list of members at once, so its length is looked up first, in the zip's last record.
    tail = source.read(2**17, max(0, source.size - 2**17))
    record = tail[tail.rfind(b"PK\5\6") :]
    if record.startswith(b"PK\5\6") and (listed := int.from_bytes(record[12:16], "little")) > 2 * MEGABYTE:
        source.budget.open_members(listed // 500)
    # The list of members comes last, so a file that was cut off can be told only from its first ones.
    workbook = re.search(rb"(?s)PK\x03\x04.{26}xl/|opendocument\.spreadsheet", source.read(2**17))
    with _opening(damaged_workbook() if workbook else damaged("zip")), zipfile.ZipFile(source.path) as archive:
        yield archive


@contextmanager
def _opening(failure: FileError) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise FileError("damaged", Message("This file is packed by a method that cannot be read.")) from error
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
        raise failure from error
    except OSError as error:
        # A damaged zip may point outside itself. Other errors are the machine's.
        if error.errno not in (None, errno.EINVAL):
            raise
        raise failure from error


def _is_hidden(name: str) -> bool:
    return any(
        part == "__MACOSX" or (part.startswith((".", "~$")) and part != "..") for part in PurePosixPath(name).parts
    )


def _check_size(size: int, source: Source) -> None:
    if source.budget.unpacked + size > source.budget.limits.unpacked_bytes:
        raise source.budget.too_big()
    _check_ratio(size, source)


def _check_ratio(size: int, source: Source) -> None:
    if size > max(BOMB_BYTES, BOMB_RATIO * source.size):
        raise past_limit(Message("This file unpacks to more than {count} times its size", count=BOMB_RATIO))


def _unpacked(packed: IO[bytes] | BufferedIOBase, source: Source, name: str) -> Source:
    path = source.budget.scratch_file()
    with path.open("wb") as file:
        while chunk := packed.read(MEGABYTE):
            source.budget.seconds_left()
            source.budget.unpack(len(chunk))
            _check_ratio(file.tell(), source)
            file.write(chunk)
    return source.part(name, path)
