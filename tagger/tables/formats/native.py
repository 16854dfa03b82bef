"""Formats that native code reads. They are converted in another process, and then read as text."""

import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tagger.messages import Message
from tagger.tables.decoding import SAMPLE_BYTES, encoding_of
from tagger.tables.delimited.dialect import Dialect
from tagger.tables.formats.delimited import read_delimited
from tagger.tables.isolated.parent import convert
from tagger.tables.kinds import damaged, empty_part, hidden_sheet, not_a_table
from tagger.tables.limits import MEGABYTE
from tagger.tables.sampling import Stretch, table_of_stretches
from tagger.tables.source import Source
from tagger.tables.spool import spooled
from tagger.tables.table import Table

# The code pages that a dBASE header may name. Its mark for Windows' own says nothing of which that was.
_CODE_PAGES = {0x02: "850", 0x13: "932", 0x26: "866", 0x4D: "936", 0x64: "852", 0x65: "866", 0xC8: "1250", 0xC9: "1251"}


def read_workbook(source: Source) -> list[Table]:
    return read_sheets(source, *convert("workbooks", source))


def read_sheets(source: Source, path: Path, sheets: Iterable[tuple[str | None, int, int]]) -> list[Table]:
    """Each sheet has a name, which is None if it is hidden, and a start and an end in a file of CSV."""
    tables = []
    for name, start, end in sheets:
        if name is None:
            source.skip(source.name, hidden_sheet())
        elif found := read_delimited(source.part(source.name_of(name), path, start, end), Dialect()):
            tables += found
        else:
            source.skip(source.name_of(name), empty_part())
    return tables


def read_parquet(source: Source) -> list[Table]:
    path, (headers, rows) = convert("parquet", source)
    return [table_of_stretches(source.name, headers, rows, lambda: spooled(path, source.budget))] if headers else []


def read_shapefile(source: Source) -> list[Table]:
    if not source.companions.keys() >= {".shx", ".dbf"}:
        if ".dbf" not in source.companions:
            raise not_a_table(Message("the shapes of a shapefile"))
        return read_dbase(replace(source.companions[".dbf"], companions=source.companions))
    # GDAL would give what there is of a file that was cut off, without a word.
    if 2 * int.from_bytes(source.read(4, 24), "big") > source.size:
        raise damaged("Shapefile")
    parts = {".shp": source, ".shx": source.companions[".shx"], ".dbf": source.companions[".dbf"]}
    if ".prj" in source.companions:
        # pyogrio fails on a system whose name is not UTF-8.
        (path := source.budget.scratch_file()).write_text(
            source.companions[".prj"].read(MEGABYTE).decode("ascii", "ignore")
        )
        parts[".prj"] = source.part(source.name, path)
    return read_layers(source, "Shapefile", parts, encoding=_dbase_encoding(source.companions[".dbf"], source))


def read_dbase(source: Source) -> list[Table]:
    return read_layers(source, "dBASE", {".dbf": source}, encoding=_dbase_encoding(source, source))


def read_geopackage(source: Source) -> list[Table]:
    return read_layers(source, "GeoPackage", {".gpkg": source})


def _dbase_encoding(table: Source, owner: Source) -> str:
    head = table.read(32).ljust(32, b"\0")
    rows, start, row_bytes = struct.unpack_from("<IHH", head, 4)
    if start + rows * row_bytes > table.size:
        raise damaged("dBASE")
    fields = table.read(start)
    texts = [fields[at : at + 11].partition(b"\0")[0] for at in range(32, start - 31, 32)]
    chunks = replace(table, start=table.start + start).chunks(MEGABYTE)
    texts += re.split(rb"  +|\0+", next((chunk for chunk in chunks if not chunk.isascii()), b""))
    sample = b"\n".join(text for text in texts if not text.isascii())[:SAMPLE_BYTES]
    stated = owner.companions[".cpg"].read(40).decode(errors="ignore").strip() if ".cpg" in owner.companions else ""
    return encoding_of(sample, stated or _CODE_PAGES.get(head[29], ""))


def read_layers(source: Source, format_name: str, parts: dict[str, Source], encoding: str | None = None) -> list[Table]:
    """GDAL gets the parts, by their suffixes, under a name of ours, so it finds nothing else beside them."""
    stem = source.budget.scratch_file()
    # It keeps what it learns of a GML file's layers in a .gfs file.
    source.budget.temporary(Path(f"{stem}.gfs"))
    links = [source.budget.temporary(Path(f"{stem}{suffix}")) for suffix in parts]
    for link, part in zip(links, parts.values(), strict=True):
        link.symlink_to(part.path.absolute())
    path, layers = convert("layers", replace(source, path=links[0]), format_name=format_name, encoding=encoding)
    tables = []
    for name, columns, rows, start, end in layers:
        name = source.name if name == stem.name else source.name_of(name)
        if rows and columns:
            tables.append(_layer(name, dict(columns), rows, source.part(name, path, start, end)))
        elif format_name != "GPX" and len(layers) > 1:
            source.skip(name, empty_part())
    return tables


def _layer(name: str, headers: dict[int, str | None], rows: int, written: Source) -> Table:
    def stretches() -> Iterator[Stretch]:
        return (
            each.select(list(headers)) for each in spooled(written.path, written.budget, written.start, written.end)
        )

    return table_of_stretches(name, list(headers.values()), rows, stretches)
