"""From a file to its tables."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import compress
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from tagger.errors import FileError
from tagger.messages import Message
from tagger.primitives.arrays import to_numpy
from tagger.tables import kinds
from tagger.tables.budget import Budget, past_limit, size_in_words
from tagger.tables.decoding import as_utf8
from tagger.tables.limits import DEFAULT_LIMITS, Limits
from tagger.tables.scratch import no_room
from tagger.tables.source import Source
from tagger.tables.table import Table, Tables

LONGEST_NAME = 2000

# For each kind of file, a module of `formats` and its function. Each is imported when first needed.
READERS = {
    "delimited": ("wrapped", "read_text_tables"),
    "json": ("json_tables", "read_json"),
    "xml": ("xml_tables", "read_xml"),
    "html": ("saved_sheets", "read_html"),
    "px": ("px", "read_px"),
    "eurostat": ("cubes", "read_eurostat"),
    "workbook": ("native", "read_workbook"),
    "parquet": ("native", "read_parquet"),
    "shapefile": ("native", "read_shapefile"),
    "dbase": ("native", "read_dbase"),
    "geopackage": ("native", "read_geopackage"),
}


@contextmanager
def open_tables(
    path: Path | str,
    name: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    truncated: bool = False,
    headed: bool = False,
) -> Iterator[Tables]:
    """At least one table, or a FileError. They can be scanned until the block ends.

    A table with no name of its own takes the stem of `name`, or of the path. `truncated` says that this is only the
    start of a file, and `headed` that its columns are known to have names.
    """
    path = Path(path)
    with ExitStack() as cleanup:
        try:
            source = replace(Source.of(path, Budget(limits, cleanup)), truncated=truncated, headed=headed)
            found = _read(source, 0)
        except OSError as error:
            raise _file_error(error, path) from error
        stem = PurePosixPath((path.name if name is None else name).removesuffix(".gz")).stem
        tables = Tables(_timed(_named(table, stem), source.budget) for table in _without_notes(found, source))
        tables.skipped = tuple(replace(part, name=_storable(part.name)) for part in source.skipped)
        yield tables


def _file_error(error: OSError, path: Path) -> FileError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT) or error.filename not in (None, str(path)):
        return no_room(error)
    if error.errno in (errno.EAGAIN, errno.ENOMEM, errno.EMFILE):
        message = Message("This file cannot be read just now: {cause}.", cause=str(error.strerror))
        return FileError("unreadable", message, retry_after=600)
    if isinstance(error, FileNotFoundError):
        return FileError("not-found", Message("There is no such file."))
    if isinstance(error, IsADirectoryError):
        return kinds.not_a_table(Message("a folder"), "unreadable")
    return FileError("unreadable", Message("This file cannot be read: {cause}.", cause=str(error.strerror or error)))


def _read(source: Source, depth: int) -> list[Table]:
    kind = kinds.container_kind(source.read(kinds.HEAD_BYTES))
    if not kind:
        source = as_utf8(source)
        kind = kinds.text_kind(source.read(kinds.HEAD_BYTES).decode(errors="replace"))
    if source.truncated and kind != "delimited":
        most = size_in_words(source.budget.limits.download_bytes)
        raise past_limit(Message("This file is larger than {size}", size=most))
    if kind in ("zip", "gzip"):
        from tagger.tables.formats import archives

        if kind == "gzip" or not archives.is_workbook(source):
            if depth >= source.budget.limits.nesting:
                raise past_limit(Message("This file has archives more than {count} deep", count=depth))
            noted = len(source.skipped)
            members = archives.unzipped(source) if kind == "zip" else [archives.gunzipped(source)]
            return _read_members(members, source, depth, noted)
        kind = "workbook"
    module, function = READERS[kind]
    tables = getattr(import_module(f"tagger.tables.formats.{module}"), function)(source)
    if not tables:
        raise kinds.empty()
    if kind == "delimited" and not source.headed and _is_message(tables[0]):
        # Where it stands alone, it is most often a server's excuse.
        raise kinds.not_a_table(Message("a line of text"), "not-a-table" if depth else "message")
    return tables


def _read_members(members: list[Source], source: Source, depth: int, noted: int) -> list[Table]:
    """Archives hold documents and pictures beside their tables, so a member that is no table is passed over.

    `noted` is how many parts of the whole file had been skipped before this archive was opened.
    """
    tables = []
    for member in members:
        try:
            found = _read(member, depth + 1)
            if len(members) > 1 and not (found := [t for t in found if len(t.sample[0]) + any(t.headers) > 1]):
                raise FileError("empty", Message("This file has no rows."))
            tables += found
        except FileError as error:
            member.skip(member.name, error)
    if tables:
        return tables
    skipped, source.skipped[noted:] = source.skipped[noted:], []
    fault = next((part for part in skipped if part.kind in ("damaged", "encrypted")), None)
    if fault and fault.name != source.name:
        raise FileError(fault.kind, Message("{name}: {cause}", name=_storable(fault.name), cause=fault.message))
    if len(skipped) == 1:
        raise FileError(skipped[0].kind, skipped[0].message)
    raise FileError("not-a-table", Message("This archive holds no table."))


def _is_message(table: Table) -> bool:
    return len(table.headers) == 1 and len(table.sample[0]) + bool(table.headers[0]) <= 1


def _without_notes(tables: list[Table], source: Source) -> list[Table]:
    """A cover sheet or a read-me beside real tables is not one of them."""
    notes = [len(tables) > 1 and _is_note(table) for table in tables]
    if all(notes):
        return tables
    for table in compress(tables, notes):
        source.skip(table.name, kinds.not_a_table(Message("a page of notes")))
    return [table for table, note in zip(tables, notes, strict=True) if not note]


def _is_note(table: Table) -> bool:
    rows = len(table.sample[0])
    if rows and table.headers[-1] is None and table.sample[-1][0].as_py().startswith(("POINT (", "POLYGON ((")):
        return False
    lengths = [to_numpy(pc.utf8_length(column)) for column in table.sample]
    if sum(int((length > 0).sum()) for length in lengths) > 1.2 * rows and rows:
        return False
    return rows < 10 or sum(int(length.sum()) for length in lengths) > 40 * rows


def _storable(text: str) -> str:
    return text[:LONGEST_NAME].replace("\0", "")


def _timed(table: Table, budget: Budget) -> Table:
    """The limit on seconds counts what the caller does between batches too, which is most of it for a wide table."""

    def scan(positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
        for batch in table.scan(positions):
            budget.seconds_left()
            yield batch
        budget.seconds_left()

    return replace(table, scan=scan)


def _named(table: Table, stem: str) -> Table:
    # The second table in a file with no name is "(2)".
    unnamed = not table.name or (table.name[0] == "(" and table.name[1:-1].isdigit())
    name = f"{stem} {table.name}".strip() if unnamed else table.name
    return replace(table, name=_storable(name), headers=tuple(header and _storable(header) for header in table.headers))
